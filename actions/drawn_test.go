package actions_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// drawnList is a combobox whose options call choose(label), which the test's own script defines.
func drawnList(shown, options string) string {
	return `<button id=box role=combobox aria-label=Fruit aria-expanded=false>` + shown + `</button><script>
		const shut = () => { box.ariaExpanded = false; window.list?.remove() };
		onkeydown = e => e.key == 'Escape' && shut();
		box.onclick = () => {
			box.ariaExpanded = true;
			document.body.insertAdjacentHTML('beforeend', '<ul id=list role=listbox>` + options + `</ul>');
			list.onclick = e => { choose(e.target.textContent); shut() };
		}</script>`
}

var fruitList = drawnList("Apple", "<li role=option>Apple<li role=option>Apple pie<li role=option>Pear")

func TestChoosingTheChosenOptionKeepsIt(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, fruitList+`<script>choose = label => box.textContent = box.textContent == label ? 'Pick one' : label</script>`)
	selectIn(t, s, "#box", "Apple")
	holds(t, s, "box.textContent", "Apple")
}

func TestAnotherOptionIsNoShortFormOfTheChoice(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, fruitList+`<script>choose = () => box.textContent = 'Apple pie'</script>`)
	for _, label := range []string{"Pear", "Apple"} {
		_, err := chooseIn(t, s, "#box", label)
		failsWith(t, err, fault.NoEffect, `it shows "Apple pie"`)
	}
}

func TestAPromptIsNoOption(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, drawnList("Pick one", "<li role=option>Apple"))
	_, err := chooseIn(t, s, "#box", "Pick one")
	failsWith(t, err, fault.NotFound, `no option "Pick one"`)
}

func TestListsOfFieldsWithoutTheRightRole(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=wrong role=listbox aria-label=City><input id=none><ul id=list role=listbox hidden style="position:fixed;top:40px"><li role=option>Oslo<li role=option>Rome</ul>
		<script>for (const field of [wrong, none]) field.onfocus = () => { list.hidden = false; list.onclick = e => { field.value = e.target.textContent; list.hidden = true } }</script>`)
	selectIn(t, s, "#wrong", "Rome")
	clickOn(t, s, "#none")
	selectIn(t, s, "#none", "Oslo")
	holds(t, s, "[wrong.value, none.value]", []string{"Rome", "Oslo"})
}

func TestAFieldThatTakesItsHighlightWhenLeft(t *testing.T) {
	t.Parallel()
	const tags = `<p id=face style="border:1px solid"><input id=field role=combobox aria-controls=list aria-activedescendant=last></p>
		<ul id=list role=listbox aria-multiselectable=true hidden onmousedown="return false"><li role=option>Red<li role=option id=last>Blue</ul><script>
		const add = option => field.insertAdjacentHTML('beforebegin', '<b class=tag>' + option.textContent + '</b>');
		field.onclick = () => list.hidden = false; list.onclick = e => add(e.target);
		field.onkeydown = () => list.hidden = true; field.onblur = () => { if (!list.hidden) add(last); list.hidden = true }</script>`
	s, _ := openPage(t, tags)
	selectIn(t, s, "#field", "Red")
	holds(t, s, "face.textContent", "Red")
	s, _ = openPage(t, `<div role=dialog>`+tags)
	_, err := chooseIn(t, s, "#field", "Red")
	failsWith(t, err, fault.NoEffect, `keeps "Blue" chosen`)
	// A count that changes does not make a list that says nothing of itself one for a single choice.
	s, _ = openPage(t, tags+`<script>list.ariaMultiSelectable = null; field.onblur = null;
		face.insertAdjacentHTML('afterbegin', '<i id=count>1 tag</i><b class=tag>Green</b>'); onclick = e => e.target.role == 'option' && (count.textContent = '2 tags')</script>`)
	_, err = chooseIn(t, s, "#field", "Red")
	failsWith(t, err, fault.NoEffect, `keeps "Green" chosen`)
}

func TestAListNamedByItsWrapper(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div id=wrapper>`+drawnList("Apple <input inert>", `<li role=option aria-label="Pear not selected">Pear`)+`<ul role=listbox hidden></ul></div>
		<script>box.role = null; box.ariaHasPopup = 'listbox'; choose = label => box.textContent = label</script>`)
	selectIn(t, s, "#wrapper", "Pear")
	holds(t, s, "box.textContent", "Pear")
}

func TestAPickerThatOutlastsTheFocus(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=day aria-expanded=false oninput="ariaExpanded = true">
		<script>onkeydown = e => { if (e.key == 'Escape') { day.ariaExpanded = false; day.value = '' } }</script>`)
	_, err := s.Form(t.Context(), formOf("#day", "2031-03-09"))
	failsWith(t, err, fault.NoEffect, "refused the text")
}

func TestBackingFieldsAreWorkedThroughTheirWidgets(t *testing.T) {
	t.Parallel()
	const unseen = `tabindex=-1 style="position:absolute;width:1px;height:1px;padding:0;border:0;clip-path:inset(50%)"`
	s, _ := openPage(t, `<div><select id=native `+unseen+`><option value=a>Apple<option value=p>Pear</select>`+fruitList+`</div>
		<div><span id=tags contenteditable>old</span><input id=backing `+unseen+`></div>
		<div><input id=trap `+unseen+`></div><script>choose = label => box.textContent = label</script>`)
	if outline := must(s.Snapshot(t.Context(), actions.SnapshotInput{}))(t).String(); strings.Count(outline, "[ref=") != 2 {
		t.Errorf("the snapshot has other controls than the two widgets:\n%s", outline)
	}
	selectIn(t, s, "#native", "p")
	fillIn(t, s, "#backing", "new")
	_, err := s.Fill(t.Context(), actions.FillInput{Target: "#trap", Text: "x", Common: impatient})
	failsWith(t, err, fault.NotActionable, "out of sight")
	holds(t, s, "[box.textContent, tags.textContent, backing.value, trap.value]", []string{"Pear", "new", "", ""})
}

func TestTogglesThatHideBehindTheirLooks(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=cancels type=checkbox role=switch aria-checked=false onclick="event.preventDefault(); ariaChecked = ariaChecked != 'true'">
		<input id=stale type=checkbox role=switch aria-checked=false>
		<button id=speck role=switch aria-checked=false style="position:absolute;width:1px;height:1px;padding:0;border:0;clip-path:inset(50%)" onclick="ariaChecked = true"></button><label for=speck>Dark</label>
		<div id=plan role=radiogroup><button role=radio aria-checked=true>Free</button><button id=pro role=radio aria-checked=false>Pro</button>
		<input type=radio checked aria-hidden=true tabindex=-1 style="opacity:0;pointer-events:none"></div>
		<script>pro.onclick = () => { plan.firstChild.ariaChecked = false; pro.ariaChecked = true }</script>`)
	for _, id := range []string{"#cancels", "#stale", "#speck", "#cancels"} {
		must(s.Check(t.Context(), actions.CheckInput{Target: id}))(t)
	}
	selectIn(t, s, "#plan", "Pro")
	holds(t, s, "[cancels.ariaChecked, String(stale.checked), speck.ariaChecked, pro.ariaChecked]", []string{"true", "true", "true", "true"})
}

func TestATapOnWhatOpensAtThePress(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<meta name=viewport content="width=device-width"><button aria-haspopup=menu onmousedown="cover.hidden = false; opened++">Open</button>
		<div id=cover hidden style="position:fixed;inset:0"></div><script>opened = 0</script>`)
	must(s.Emulate(t.Context(), actions.EmulateInput{Emulation: actions.Emulation{Viewport: actions.List{"pixel-7"}}}))(t)
	reports(t, clickOn(t, s, "button"), "tapped")
	holds(t, s, "opened", 1)
}

func TestToastsAndQuestionsOfManyMakes(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<button id=go onclick="place.innerHTML = next">Go</button><ol id=place style="position:fixed;top:50px"></ol>`)
	for html, line := range map[string]string{
		`<div role=alert>Saved<div class=toast-timer><div role=progressbar aria-label=timer style="height:4px"></div></div></div>`: `message: "Saved"`,
		`<div role=alert>Sent<input hidden></div>`:                                        `message: "Sent"`,
		`<div role=alertdialog aria-modal=false>Kept</div>`:                               `message: "Kept"`,
		`<div class=snackbar>Draft saved. <a class=snackbar-action href=#>View</a></div>`: `message: "Draft saved. View"`,
		`<li>Copied</li>`: `message: "Copied"`,
		`<div role=tooltip>Sure? <button>Yes</button></div>`: `"Sure? Yes"`,
	} {
		evalJSON(t, s, fmt.Sprintf("next = %q", html))
		reports(t, clickOn(t, s, "#go"), line)
	}
	evalJSON(t, s, `next = '<div style="width:1px;height:1px;overflow:hidden"><p role=log aria-live=polite>4 options</div><p role=status>' + '<button>Ln 1</button>'.repeat(5)`)
	if said := clickOn(t, s, "#go").String(); strings.Contains(said, "message") {
		t.Errorf("words for screen readers, or a status bar, pass for a message: %s", said)
	}
}

func TestWhatThePageUndoesIsNoSuccess(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=passes onfocus="setTimeout(() => clings.focus(), 20)"><input id=clings onblur="setTimeout(() => focus())">
		<div style="height:100px;overflow:auto" onscroll="scrollTop = 0"><p id=far style="margin-top:800px">Far</div>`)
	reports(t, must(s.Focus(t.Context(), actions.ElementInput{Target: "#passes"}))(t), "moved the focus elsewhere")
	_, err := s.Blur(t.Context(), actions.ElementInput{Target: "#clings"})
	failsWith(t, err, fault.NoEffect, "taken the focus back")
	_, err = s.Scroll(t.Context(), actions.ScrollInput{Target: "#far"})
	failsWith(t, err, fault.NoEffect, "scrolled away")
}

func TestFieldsThatMoveWhatIsTyped(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=late onfocus="setTimeout(() => setSelectionRange(0, 0), 30)"><input id=jumpy oninput="setSelectionRange(0, 0)">
		<input id=day type=date><input id=pass type=password oninput="value = value.toLowerCase()"><textarea id=pairs oninput="value += ')'"></textarea><p id=code><input><input><input><input></p>
		<div id=slow role=slider tabindex=0 aria-valuenow=1 onkeydown="requestAnimationFrame(() => ariaValueNow++)">o</div>
		<script>code.oninput = e => [...e.target.value].forEach((digit, i) => code.children[i].value = digit)</script>`)
	must(s.Type(t.Context(), actions.TypeInput{Target: "#late", Text: "1234", Delay: actions.Duration(20 * time.Millisecond)}))(t)
	_, err := s.Type(t.Context(), actions.TypeInput{Target: "#jumpy", Text: "1234"})
	failsWith(t, err, fault.NoEffect, "dropped or moved", "4321")
	_, err = s.Type(t.Context(), actions.TypeInput{Target: "#day", Text: "2031-03-09"})
	failsWith(t, err, fault.NoEffect, "dropped or moved")
	_, err = s.Fill(t.Context(), actions.FillInput{Target: "#pairs", Text: "f("})
	failsWith(t, err, fault.NoEffect, `it holds "f()"`)
	_, err = s.Fill(t.Context(), actions.FillInput{Target: "#pass", Text: "Dummy-Words"})
	failsWith(t, err, fault.NoEffect, "changed the value")
	reports(t, fillIn(t, s, "#code input >> nth=0", "5678"), `"5678"`)
	fillIn(t, s, "#slow", "6")
	holds(t, s, "[late.value, code.lastChild.value, slow.ariaValueNow]", []string{"1234", "8", "6"})
}
