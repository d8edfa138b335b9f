package actions_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// clickLog keeps the id of each click's element in `clicks`, from the earliest place that a page can listen.
const clickLog = `<script>clicks = []; addEventListener('click', e => clicks.push(e.composedPath()[0].id), true)</script>`

// impatient bounds an action that is meant to wait in vain.
var impatient = actions.Common{Timeout: actions.Duration(2 * time.Second)}

func clickOn(t *testing.T, s *actions.Session, target string) actions.ActionResult {
	t.Helper()
	return must(s.Click(t.Context(), actions.ClickInput{Target: target}))(t)
}

// reports checks that a result's text has each of the phrases.
func reports(t *testing.T, result actions.ActionResult, phrases ...string) {
	t.Helper()
	text := result.String() + "\n" + strings.Join(result.Notes, "\n")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%s", phrase, text)
		}
	}
}

func TestClickSaysWhatItWaitedFor(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, html, why string }{
		{"covered", `<button id=go>Go</button><div role=dialog aria-label=Cookies style="position:fixed;inset:0"><p>We use them</div>`, `is covered by dialog "Cookies"`},
		{"disabled", `<fieldset disabled><button><b id=go>Go</b></button></fieldset>`, "is disabled"},
		{"hidden", `<button id=go hidden>Go</button>`, "is not visible"},
		{"parked", `<button id=go style="position:fixed;left:-200px">Go</button>`, "outside the viewport"},
		{"covered on hover", `<style>i { display: none; position: fixed; inset: 0 }</style><button id=go onpointerover="veil.style.display = 'block'">Go</button><i id=veil></i>`, "is covered by"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s, _ := openPage(t, clickLog+c.html)
			_, err := s.Click(t.Context(), actions.ClickInput{Target: "#go", Common: impatient})
			failsWith(t, err, fault.NotActionable, c.why, "gave up after waiting")
			holds(t, s, "clicks", []string{})
		})
	}
}

func TestClickLandsOnceOnAPageThatChanges(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, html, start string }{
		{"overlay goes", `<button id=go>Go</button><div id=veil style="position:fixed;inset:0"></div>`, "setTimeout(() => veil.remove(), 700)"},
		{"enabled late", `<button id=go disabled>Go</button>`, "setTimeout(() => go.disabled = false, 700)"},
		{"moved by a script", `<button id=go style="position:absolute;width:40px">Go</button>`,
			"(function move(end, x) { go.style.left = x % 1100 + 'px'; Date.now() < end && requestAnimationFrame(() => move(end, x + 70)) })(Date.now() + 1000, 0)"},
		{"moved by an animation", `<button id=go>Go</button>`, "go.animate({translate: ['0', '900px']}, {duration: 900, fill: 'forwards'})"},
		{"pulsing for ever", `<button id=go>Go</button>`, "go.animate({scale: [1, 1.2]}, {duration: 300, iterations: Infinity})"},
		{"redrawn", `<div id=app></div>`, "(function draw(end) { app.innerHTML = '<button id=go>Go</button>'; Date.now() < end && setTimeout(draw, 4, end) })(Date.now() + 1000)"},
		{"swapped as the mouse arrives", `<div id=list><button id=go style="display:block">Go</button></div>`,
			`addEventListener('pointerover', () => list.insertAdjacentHTML('afterbegin', '<button id=delete style="display:block">Go</button>'), {once: true})`},
		{"pushed down by the press", `<input id=mail onblur="hint.hidden = false"><p id=hint hidden style="height:80px">Wrong</p><div><button id=go>Go</button></div>`, "mail.focus()"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s, _ := openPage(t, clickLog+c.html)
			evalJSON(t, s, "void ("+c.start+")")
			clickOn(t, s, "#go")
			holds(t, s, "clicks", []string{"go"})
		})
	}
}

func TestClickReachesAwkwardPlaces(t *testing.T) {
	t.Parallel()
	bar := `<div style="position:sticky;%s;height:%dpx;background:gray"></div>`
	rows := strings.Repeat(`<p style="height:30px;margin:0"></p>`, 30)
	s, _ := openPage(t, clickLog+`
		<div style="height:300px;overflow:auto">`+fmt.Sprintf(bar, "top:0", 170)+rows+`<button id=between>x</button>`+rows+fmt.Sprintf(bar, "bottom:0", 50)+`</div>
		<p style="width:200px;line-height:40px">A long way of saying it <a id=wrapped href="#">in two lines</a></p>
		<div style="position:relative"><button id=half style="width:200px">x</button><b style="position:absolute;inset:0;width:130px"></b></div>
		<div style="transform:rotate(40deg) scale(.6);width:200px;margin:60px"><button id=turned>x</button></div>
		<div style="zoom:1.7;margin-left:300px"><button id=zoomed>x</button></div>
		<img usemap=#map width=90 height=90 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=map><area id=area coords=60,0,70,10 href=#></map>
		<x-button id=host>Slotted</x-button>
		<button id=parent><i id=icon style="pointer-events:none">x</i></button>
		<div style="height:3000px"></div><button id=far>x</button>
		<script>host.attachShadow({mode: 'open'}).innerHTML = '<button id=inner><slot id=slot></slot></button>'</script>`)
	for _, id := range []string{"between", "wrapped", "half", "turned", "zoomed", "area", "far", "icon", "inner"} {
		clickOn(t, s, "#"+id)
	}
	holds(t, s, "clicks.map(id => id.replace(/slot|host/, 'inner'))", []string{"between", "wrapped", "half", "turned", "zoomed", "area", "far", "parent", "inner"})
}

func TestActionsReachIntoFrames(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	site.Page("/form", `<div style="height:400px"></div><input id=name><button style="margin-left:90px" onclick="top.postMessage(document.all.name.value, '*')">Send</button>`)
	frames := map[string]string{"plain": "", "scaled": "transform:scale(.5);border:9px solid;padding:7px", "turned": "rotate:150deg;margin:90px", "zoomed": "zoom:1.5"}
	html := []string{`<script>sent = []; onmessage = e => sent.push(e.data)</script>`}
	var wanted []string
	for name, style := range frames {
		for origin, base := range map[string]string{"own": site.URL, "far": site.Other} {
			html = append(html, fmt.Sprintf(`<div style="height:500px"></div><iframe id=%s%s src=%s/form style=%q></iframe>`, origin, name, base, style))
			wanted = append(wanted, origin+name)
		}
	}
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", strings.Join(html, ""))}))(t)
	for _, id := range wanted {
		must(s.Fill(t.Context(), actions.FillInput{Target: "#" + id + " >> input", Text: id}))(t)
	}
	for _, id := range wanted {
		clickOn(t, s, "#"+id+" >> button")
	}
	holds(t, s, "sent", wanted)
	reports(t, must(s.Press(t.Context(), actions.PressInput{Key: "a"}))(t), `pressed a on button "Send"`)

	evalJSON(t, s, `void document.body.insertAdjacentHTML('beforeend', '<div style="position:fixed;inset:0">Paywall</div>')`)
	_, err := s.Click(t.Context(), actions.ClickInput{Target: "#farplain >> button", Common: impatient})
	failsWith(t, err, fault.NotActionable, "is covered by", "Paywall")
}

func TestActionsWorkInAFrameThatRunsNoScripts(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<iframe sandbox srcdoc="<div style='height:400px'></div><input id=name><input id=box type=checkbox>"></iframe>`)
	reports(t, must(s.Check(t.Context(), actions.CheckInput{Target: "iframe >> #box"}))(t), "checked")
	reports(t, must(s.Fill(t.Context(), actions.FillInput{Target: "iframe >> #name", Text: "Ada"}))(t), `"Ada"`)
}

func TestClickOptions(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div id=pad style="width:200px;height:100px;border:5px solid"></div><button id=off aria-disabled=true>Off</button><script>heard = [];
		for (const type of ['click', 'dblclick', 'contextmenu', 'auxclick']) addEventListener(type, e => {
			if (type != 'auxclick' || e.button == 1) heard.push([type, e.shiftKey && 'shift', e.ctrlKey && 'control', e.offsetX < 20 && e.target == pad && e.offsetX + ',' + e.offsetY].filter(Boolean).join(' '))
		})</script>`)
	for _, c := range []struct {
		in   actions.ClickInput
		want []string
	}{
		{actions.ClickInput{Clicking: actions.Clicking{Double: true}}, []string{"click", "click", "dblclick"}},
		{actions.ClickInput{Clicking: actions.Clicking{Button: "Right"}}, []string{"contextmenu"}},
		{actions.ClickInput{Clicking: actions.Clicking{Button: "middle"}}, []string{"auxclick"}},
		{actions.ClickInput{Aiming: actions.Aiming{Checks: actions.Checks{Modifiers: actions.List{"shift", "Ctrl"}}}}, []string{"click shift control"}},
		{actions.ClickInput{Aiming: actions.Aiming{Position: &actions.Point{X: 10, Y: 7}}}, []string{"click 10,7"}},
		{actions.ClickInput{Aiming: actions.Aiming{Checks: actions.Checks{Trial: true}}}, []string{}},
		{actions.ClickInput{Clicking: actions.Clicking{Delay: actions.Duration(50 * time.Millisecond)}}, []string{"click"}},
		{actions.ClickInput{Target: "#off", Aiming: actions.Aiming{Checks: actions.Checks{Force: true}}}, []string{"click"}},
	} {
		if c.in.Target == "" {
			c.in.Target = "#pad"
		}
		must(s.Click(t.Context(), c.in))(t)
		holds(t, s, "heard.splice(0)", c.want)
	}
}

func TestForcedClickSaysWhatWasInTheWay(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, clickLog+`<button>Buy</button><div id=veil style="position:fixed;inset:0">Veil</div>`)
	forced := actions.ClickInput{Target: "button", Aiming: actions.Aiming{Checks: actions.Checks{Force: true}}}
	reports(t, must(s.Click(t.Context(), forced))(t), `clicked the spot where button "Buy"`, `covered by generic "Veil"`)
	holds(t, s, "clicks", []string{"veil"})
}

func TestSecondClickDoesNotHitWhatTheFirstOpened(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, clickLog+`<button id=go onclick="erase.hidden = false">Go</button><button id=erase hidden style="position:fixed;inset:0;width:100%;height:100%">Erase</button>`)
	_, err := s.Click(t.Context(), actions.ClickInput{Target: "#go", Clicking: actions.Clicking{Double: true}})
	failsWith(t, err, fault.NoEffect, "only 1 of 2 clicks")
	holds(t, s, "clicks", []string{"go"})
}

func TestPressWithoutAClickIsNoClick(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, clickLog+`<p id=hint onmousedown="this.remove()">Suggestion</p><div onmousedown="innerHTML += ''"><button id=twin>Twin</button></div>
		<button id=menu aria-haspopup=true onmousedown="veil.hidden = false">Menu</button><button id=buy onmousedown="veil.hidden = false">Buy</button>
		<div id=veil hidden style="position:fixed;inset:0"></div>`)
	reports(t, clickOn(t, s, "#hint"), "no click event followed")
	clickOn(t, s, "#menu")
	for _, target := range []string{"#twin", "#buy"} {
		evalJSON(t, s, "veil.hidden = true")
		_, err := s.Click(t.Context(), actions.ClickInput{Target: target})
		failsWith(t, err, fault.NoEffect, "got no click")
	}
	holds(t, s, "clicks", []string{})
}

func TestBusyPageGetsNoInputAfterTheTimeout(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, clickLog+`<button id=go>Go</button><select id=list><option>a<option>b</select><input id=day type=date>
		<button id=other style="position:fixed;left:0;top:200px;height:50px">Other</button>`)
	halted, resume := make(chan struct{}), make(chan struct{})
	site.Handle("/halt", func(http.ResponseWriter, *http.Request) { close(halted); <-resume })
	evalJSON(t, s, "setTimeout(() => { const halt = new XMLHttpRequest; halt.open('GET', '/halt', false); halt.send() }, 300)")
	<-halted
	brief := actions.Common{Timeout: actions.Duration(500 * time.Millisecond)}
	_, selecting := s.Select(t.Context(), actions.SelectInput{Target: "#list", Values: actions.List{"b"}, Common: brief})
	_, filling := s.Fill(t.Context(), actions.FillInput{Target: "#day", Text: "2031-03-09", Common: brief})
	_, clicking := s.Click(t.Context(), actions.ClickInput{Target: "#go", Common: brief})
	if close(resume); selecting == nil || filling == nil || clicking == nil {
		t.Fatalf("an action succeeded on a halted page: %v, %v, %v", selecting, filling, clicking)
	}
	must(s.MouseClick(t.Context(), actions.MouseClickInput{X: 10, Y: 220}))(t)
	holds(t, s, "[list.value, day.value, clicks]", []any{"a", "", []string{"other"}})
}

func TestTimeoutLetsEverythingGoAndSendsNothingLate(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, clickLog+`<button id=go>Go</button><button id=late disabled>Late</button><script>held = new Set;
		onkeydown = e => held.add(e.key); onkeyup = e => held.delete(e.key); onmousedown = () => held.add('mouse'); onmouseup = () => held.delete('mouse')</script>`)
	_, err := s.Click(t.Context(), actions.ClickInput{
		Target: "#go", Clicking: actions.Clicking{Delay: actions.Duration(time.Minute)},
		Aiming: actions.Aiming{Checks: actions.Checks{Modifiers: actions.List{"Shift"}}}, Common: impatient,
	})
	failsWith(t, err, fault.Timeout, "may have happened")
	must(s.Wait(t.Context(), actions.WaitInput{Fn: "held.size == 0 && clicks.length"}))(t)

	_, err = s.Click(t.Context(), actions.ClickInput{Target: "#late", Common: impatient})
	failsWith(t, err, fault.NotActionable, "is disabled")
	holds(t, s, "late.disabled = false, await new Promise(done => setTimeout(done, 300)), clicks", []string{"go"})
}

func TestClickIsATapOnAPhone(t *testing.T) {
	t.Parallel()
	s, site := newSession(t), browsertest.NewSite(t)
	grid := clickLog + `<script>touches = 0; ontouchstart = () => touches++</script><div style="height:1500px;width:1400px"></div>
		<p id=own style="margin:200px 0" ontouchend="event.preventDefault(); clicks.push('touch')">Own</p><div id=near>Near</div>
		<script>for (let i = 0; i < 200; i++) document.write('<button id=b' + i + ' style="width:30px;height:24px;padding:0">' + i + '</button>')</script>`
	for _, url := range []string{site.Page("/", grid), site.Handle("/wide", browsertest.Reply(0, "text/html", "<!doctype html>"+grid))} {
		must(s.Open(t.Context(), actions.OpenInput{URL: url, Emulation: actions.Emulation{Viewport: actions.List{"pixel-7"}}}))(t)
		reports(t, clickOn(t, s, "#b153"), "tapped")
		clickOn(t, s, "#b153")
		clickOn(t, s, "#own")
		holds(t, s, "[clicks, touches]", []any{[]string{"b153", "b153", "touch"}, 3})
		clickOn(t, s, "#near")
		holds(t, s, "clicks.slice(3)", []string{"near"})
	}
}

func TestHoverLastsAndATooltipMakesWay(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, clickLog+`<style>#menu:not(:hover) button, #help:not(:hover) + i { display: none } i { position: absolute; inset: 0 }</style>
		<div id=menu style="margin:50px"><p id=head>Account</p><button id=out>Out</button></div>
		<div style="position:relative"><b id=help>?</b><i role=tooltip style="left:20px">Help</i><button id=next style="margin-left:30px">Next</button></div>`)
	must(s.Hover(t.Context(), actions.HoverInput{Target: "#head"}))(t)
	clickOn(t, s, "#out")
	must(s.Hover(t.Context(), actions.HoverInput{Target: "#help"}))(t)
	clickOn(t, s, "#next")
	holds(t, s, "clicks", []string{"out", "next"})
}

func TestDrag(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<script>drops = []</script>
		<p id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</p><p id=wall>Wall</p>
		<p id=knob onpointerdown="event.preventDefault(); held = true">Knob</p><div id=ghost style="position:fixed;width:60px;height:60px;left:-99px"></div>
		<div id=bin style="margin-top:2000px;height:80px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); drops.push(event.dataTransfer.getData('text/plain'))">Bin</div>
		<script>held = false;
		onpointermove = e => { if (held && e.buttons) Object.assign(ghost.style, {left: e.x - 30 + 'px', top: e.y - 30 + 'px'}) };
		onpointerup = e => { ghost.hidden = held; if (held) drops.push('knob on ' + document.elementFromPoint(e.x, e.y).id); held = false }</script>`)
	_, err := s.Drag(t.Context(), actions.DragInput{From: "#card", To: "#wall"})
	failsWith(t, err, fault.NoEffect, "did not accept the drop")
	must(s.Drag(t.Context(), actions.DragInput{From: "#card", To: "#bin"}))(t)
	reports(t, must(s.Drag(t.Context(), actions.DragInput{From: "#wall", To: "#knob"}))(t), "did not change")
	reports(t, must(s.Drag(t.Context(), actions.DragInput{From: "#knob", To: "#bin"}))(t), "dragged", "Knob", "Bin")
	holds(t, s, "drops", []string{"card", "knob on bin"})
}

// Like SortableJS, the list takes a moment to start, and after each swap is deaf for another.
func TestDragReachesItsGoalInAListThatReorders(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<div id=list><p id=a>a<p id=b>b<p id=c>c<p id=d>d<p id=e>e</div><script>
		let held, deaf;
		const deafen = () => { deaf = true; setTimeout(() => deaf = false, 30) };
		for (const row of list.children) row.draggable = true;
		ondragstart = e => { held = e.target; deafen() };
		ondragover = e => { e.preventDefault(); if (!deaf && e.target != held && e.target.draggable) { e.target.after(held); deafen() } };
		</script>`)
	must(s.Drag(t.Context(), actions.DragInput{From: "#a", To: "#d"}))(t)
	holds(t, s, "list.textContent", "bcdae")
}

func TestScroll(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, `<style>html { scroll-behavior: smooth } body { margin: 0 }</style><div id=pane style="height:100px;overflow:auto"><div style="height:600px"></div></div>
		<div style="height:2900px"></div><script>onscroll = () => { if (scrollY == 2200) document.body.style.height = '4000px' }</script>`)
	scroll := func(in actions.ScrollInput) actions.ActionResult { return must(s.Scroll(t.Context(), in))(t) }
	reports(t, scroll(actions.ScrollInput{By: &actions.Point{Y: 300}}), "scrolled the page to y 300 of 2200")
	reports(t, scroll(actions.ScrollInput{To: "bottom"}), "y 2200 of 3200")
	reports(t, scroll(actions.ScrollInput{Target: "#pane"}), "into view")
	reports(t, scroll(actions.ScrollInput{Target: "#pane", To: "bottom"}), "y 500 of 500")
	reports(t, scroll(actions.ScrollInput{Target: "#pane", By: &actions.Point{Y: 10}}), "did not move")
	must(s.MouseMove(t.Context(), actions.MouseMoveInput{X: 50, Y: 400}))(t)
	must(s.MouseWheel(t.Context(), actions.MouseWheelInput{Y: 250}))(t)
	holds(t, s, "scrollY", 250)

	shell := site.Page("/shell", `<body style="margin:0;overflow:hidden"><main style="height:100vh;overflow:auto"><div style="height:3000px"></div></main>`)
	must(s.Open(t.Context(), actions.OpenInput{URL: shell}))(t)
	reports(t, scroll(actions.ScrollInput{By: &actions.Point{Y: 300}}), "scrolled main")
	holds(t, s, "document.querySelector('main').scrollTop", 300)
}

func TestMouseAndKeyboardKeepTheirStateBetweenCommands(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<input id=a style="position:fixed;left:0;top:0;height:40px"><script>heard = [];
		onmouseup = e => heard.push([e.x, e.y, e.shiftKey].join()); onmousemove = e => dragged = e.buttons</script>`)
	ctx := t.Context()
	must(s.KeyDown(ctx, actions.KeyInput{Key: "shift"}))(t)
	must(s.MouseMove(ctx, actions.MouseMoveInput{X: 300, Y: 200}))(t)
	must(s.MouseDown(ctx, actions.MouseButtonInput{}))(t)
	must(s.MouseMove(ctx, actions.MouseMoveInput{X: 400, Y: 250, Steps: 2}))(t)
	must(s.MouseUp(ctx, actions.MouseButtonInput{}))(t)
	must(s.KeyUp(ctx, actions.KeyInput{Key: "Shift"}))(t)
	holds(t, s, "dragged", 1)
	_, err := s.KeyboardInsert(ctx, actions.KeyboardInsertInput{Text: "x"})
	failsWith(t, err, fault.NotActionable, "no field has the focus")
	reports(t, must(s.MouseClick(ctx, actions.MouseClickInput{X: 20, Y: 20}))(t), "textbox")
	must(s.KeyboardType(ctx, actions.KeyboardTypeInput{Text: "Ab!"}))(t)
	must(s.KeyboardInsert(ctx, actions.KeyboardInsertInput{Text: "你好"}))(t)
	holds(t, s, "[heard, a.value]", []any{[]string{"400,250,true", "20,20,false"}, "Ab!你好"})
	_, err = s.MouseUp(ctx, actions.MouseButtonInput{})
	failsWith(t, err, fault.NoEffect, "is not down")
	_, err = s.MouseClick(ctx, actions.MouseClickInput{X: 20, Y: 5000})
	failsWith(t, err, fault.NotActionable, "outside the viewport")
}
