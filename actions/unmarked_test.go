package actions_test

import (
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// unmarkedSelect has no roles. Its list hangs below it, and a bar with links above.
func unmarkedSelect(inside string) string {
	return `<ul style="position:fixed;top:0;left:0;margin:0;height:60px;width:100%"><li><a href=#pear>Pear</a></ul>
		<div id=wrapper style="margin-top:64px"><div id=box class=x-select style="width:200px;height:30px;border:1px solid"><span id=shown>Apple</span>` + inside + `</div></div>
		<div id=list hidden style="position:absolute;width:200px;background:white">
		<p class="x-option is-selected">Apple<p class=x-option>Pear<p class="x-option is-disabled">Plum</div><script>
		box.onclick = () => list.hidden = false; onkeydown = e => { if (e.key == 'Escape') list.hidden = true };
		list.onclick = e => { shown.textContent = e.target.textContent; list.hidden = true }</script>`
}

func TestSelectsWithNoRoles(t *testing.T) {
	t.Parallel()
	for _, inside := range []string{"", "<input size=3>", "<input readonly style='width:0;padding:0;border:0'>"} {
		s, _ := openPage(t, unmarkedSelect(inside))
		selectIn(t, s, "#wrapper", "Pear")
		holds(t, s, "[shown.textContent, location.hash]", []string{"Pear", ""})
		must(s.Form(t.Context(), formOf("#shown", "Apple")))(t)
		_, err := s.Form(t.Context(), formOf("#box", "Mango"))
		failsWith(t, err, fault.NotFound, `no option "Mango"`)
		_, err = chooseIn(t, s, "#box", "Plum")
		failsWith(t, err, fault.NotActionable, "disabled")
		holds(t, s, "[shown.textContent, list.hidden]", []any{"Apple", true})
	}
}

func TestOnlyASelectIsTakenForOne(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div class=date-select><input id=day></div><div id=plain class="no-select select-none" onclick="clicks++">Text</div>
		<div id=card><a href=#>Open</a><button aria-haspopup=dialog onclick="clicks++">Share</button></div><script>clicks = 0</script>`)
	must(s.Form(t.Context(), formOf("#day", "Monday")))(t)
	for _, target := range []string{"#plain", "#card"} {
		_, err := chooseIn(t, s, target, "Text")
		failsWith(t, err, fault.NotActionable, "is no select")
	}
	holds(t, s, "[day.value, clicks]", []any{"Monday", 0})
}

func TestAListboxThatDropsDown(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div id=box role=listbox aria-expanded=false tabindex=0 style="position:relative;width:200px"><div id=shown aria-live=polite>Apple</div>
		<div id=menu hidden style="position:absolute;width:100%"><p role=option aria-checked=true aria-selected=false><i role=img aria-label=tick></i> Apple
		<p role=option aria-checked=false aria-selected=true><i role=img aria-label=tick></i> Pear</div></div><script>
		box.onclick = e => { if (e.target.role == 'option') shown.textContent = e.target.textContent.trim(); menu.hidden = !menu.hidden; box.ariaExpanded = !menu.hidden }</script>`)
	selectIn(t, s, "#box", "Pear")
	holds(t, s, "shown.textContent", "Pear")
	selectIn(t, s, "#box", "tick Apple")
	holds(t, s, "shown.textContent", "Apple")
}

func TestFormIsNotTakenInByADraft(t *testing.T) {
	t.Parallel()
	const popup = `<div id=popup hidden style="position:absolute;width:200px;height:200px"></div>`
	const dropsDraft = `<script>onmousedown = e => { if (e.target != day && !popup.hidden) { popup.hidden = true; day.value = '' } }</script>`
	for page, why := range map[string]string{
		`<input id=day oninput="popup.hidden = false">` + popup + dropsDraft:                                                            "refused the text",
		`<div class=x-picker><input id=day onclick="popup.hidden = false"></div>` + popup + dropsDraft:                                  "refused the text",
		`<div role=combobox aria-haspopup=dialog oninput="popup.hidden = false; this.ariaExpanded = true"><input id=day></div>` + popup: "stays open",
		`<div class=x-tagInput><input id=day></div>`:                                                                                    "no tag",
	} {
		s, _ := openPage(t, `<div id=field>`+page+`</div>`)
		_, err := s.Form(t.Context(), formOf("#field", "2031-03-09"))
		failsWith(t, err, fault.NoEffect, why)
	}
}

func TestFieldsThatAreReadAtAKey(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=search onkeyup="heard.push(value)" onkeydown="heard.push('a shortcut')">
		<div class=x-picker><input id=day onkeydown="event.key == 'Tab' && heard.push(value)"></div><input onfocus="heard.push('the next')"><script>heard = []</script>`)
	fillIn(t, s, "#search", "tea")
	must(s.Form(t.Context(), formOf("#day", "2031-03-09")))(t)
	holds(t, s, "heard", []string{"tea", "2031-03-09"})
}

func TestOptionsThatHoldRadioButtons(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div id=box role=listbox><label role=option><input type=radio name=n checked>Apple</label><label role=option><input id=pear type=radio name=n>Pear</label></div>`)
	selectIn(t, s, "#box", "Pear")
	holds(t, s, "pear.checked", true)
}

func TestAHiddenSelectStandsForItsWidget(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, unmarkedSelect("")+`<script>box.className = 'chosen-container'; box.insertAdjacentHTML('beforebegin', '<select hidden></select>')</script>`)
	selectIn(t, s, "select", "Pear")
	holds(t, s, "shown.textContent", "Pear")
}

func TestLeavingAFieldSparesWhatHoldsIt(t *testing.T) {
	t.Parallel()
	const field = `<input id=day><p style="position:absolute;margin:0;height:90px">A hint for the day</p>`
	for _, page := range []string{
		`<dialog id=box style="padding:99px" onmousedown="event.target == this && this.remove()">` + field + `</dialog><script>box.showModal()</script>`,
		`<div id=box style="position:absolute">` + field + `</div><script>onmousedown = e => box.contains(e.target) || box.remove()</script>`,
	} {
		s, _ := openPage(t, page)
		must(s.Form(t.Context(), formOf("#day", "Monday")))(t)
		holds(t, s, "document.querySelector('#day')?.value", "Monday")
	}
}

func TestATextThatBecomesATag(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<p class=x-tags style="border:1px solid"><b class=tag>red</b><input id=field onblur="this.before(Object.assign(document.createElement('b'), {textContent: value})); value = ''"></p>`)
	reports(t, must(s.Form(t.Context(), formOf("#field", "blue")))(t), `"red blue" (reformatted`)
}

func TestTogglesWithNoLabelOrNoState(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<p onclick="flat.checked = !flat.checked"><input id=flat type=checkbox style="position:absolute;width:0;height:0;opacity:0"><span>Dark</span></p>
		<button id=mute role=switch class="x-switch x-is-checked" onclick="classList.toggle('x-is-checked')">Mute</button>`)
	if outline := must(s.Snapshot(t.Context(), actions.SnapshotInput{}))(t).String(); !strings.Contains(outline, `switch "Mute" [checked]`) {
		t.Errorf("the switch is not shown as checked:\n%s", outline)
	}
	must(s.Check(t.Context(), actions.CheckInput{Target: "#flat"}))(t)
	must(s.Uncheck(t.Context(), actions.CheckInput{Target: "#mute"}))(t)
	holds(t, s, "[flat.checked, mute.className]", []any{true, "x-switch"})
}
