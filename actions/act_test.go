package actions_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestActionReportsWhatThePageAnswered(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, `<p role=status>Old news</p><p id=later role=alert hidden>Try again</p><dialog id=sure aria-label=Sure>Really erase?</dialog><div id=host></div>
		<button id=quiet onclick="textContent = 'Done'">Quiet</button>
		<button id=save onclick="fetch('/save?token=dummy-token', {method: 'POST'}); fetch('/gone?1'); fetch('/gone?2'); fetch('/'); later.hidden = false; missing()">Save</button>
		<button id=flash onclick="const p = document.createElement('p'); p.role = 'status'; p.append('Copied'); document.body.append(p); setTimeout(() => p.remove(), 100)">Copy</button>
		<button id=shade onclick="host.shadowRoot.innerHTML = '<p role=alert>In the shade'">Shade</button>
		<button id=bare onclick="document.body.insertAdjacentHTML('beforeend', '<p style=position:fixed;bottom:0>Link sent</p><p>Plain</p>')">Bare</button>
		<button id=more onclick="menu.hidden = false">More</button><ul id=menu role=menu hidden><li role=menuitem>Cut<li role=menuitem>Paste</ul>
		<form><input aria-label=Mail required><button id=send>Send</button></form><input id=file type=file><a id=get href=/file download=notes.txt>Get</a>
		<button id=ask onclick="sure.showModal()">Ask</button><script>host.attachShadow({mode: 'open'})</script>`)
	site.Page("/save", "")
	site.Handle("/file", browsertest.Reply(0, "text/plain", "notes"))
	if quiet := clickOn(t, s, "#quiet").String(); strings.Contains(quiet, "\n") {
		t.Errorf("an action that set nothing off printed:\n%s", quiet)
	}
	saved := clickOn(t, s, "#save")
	reports(t, saved, `message: "Try again"`, "POST 200", "token=***", "GET 404", "(2 times)", "page error:", "missing is not defined")
	if len(saved.Requests) != 2 || len(saved.Notices) != 1 {
		t.Errorf("it reports too much:\n%s", saved)
	}
	if bare := clickOn(t, s, "#bare"); len(bare.Notices) != 1 || bare.Notices[0].Text != "Link sent" {
		t.Errorf("a toast with no role gives:\n%s", bare)
	}
	reports(t, clickOn(t, s, "#more"), "menu: menu [ref=", `"Cut, Paste"`)
	reports(t, clickOn(t, s, "#flash"), "Copied")
	reports(t, clickOn(t, s, "#shade"), "In the shade")
	reports(t, clickOn(t, s, "#send"), `invalid: textbox "Mail"`, "fill out")
	reports(t, clickOn(t, s, "#file"), "upload FILE")
	got := clickOn(t, s, "#get")
	if reports(t, got, "downloaded notes"); len(got.Downloads) == 1 {
		_ = os.Remove(got.Downloads[0].Path)
	}
	reports(t, clickOn(t, s, "#ask"), `modal: dialog "Sure"`, "Really erase?")
}

func TestActionReportsWhereItLed(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, `<a id=pop href=/popup target=_blank>Pop</a><a id=slow href=/slow>Slow</a><button id=route onclick="history.pushState(0, '', '/orders')">Route</button>`)
	site.Page("/popup", `<title>Popup</title><button onclick="window.close()">Close</button>`)
	site.Handle("/slow", browsertest.Reply(300*time.Millisecond, "text/html", `<title>Slow</title><p role=alert>Wrong password</p><form action=/missing><input name=q></form>`))
	reports(t, clickOn(t, s, "#pop"), "new tab: t2", "/popup")
	reports(t, must(s.Click(t.Context(), actions.ClickInput{Target: "button", Common: actions.Common{Tab: "t2"}}))(t), "closed its tab")
	reports(t, clickOn(t, s, "#route"), "navigated: "+site.URL+"/orders")
	reports(t, clickOn(t, s, "#slow"), `/slow "Slow"`, "Wrong password")
	reports(t, must(s.Fill(t.Context(), actions.FillInput{Target: "input", Text: "tea", Submit: true}))(t), "pressed Enter", "/missing?q=tea", "HTTP 404")
	site.Page("/blank", "<div id=root></div>")
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", "<a href=/blank>Go</a>")}))(t)
	reports(t, clickOn(t, s, "a"), "the page is blank")
}

func TestClickOnALinkThatNeverAnswersStillReturns(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, `<a href=/never>Go</a>`)
	site.Handle("/never", http.HandlerFunc(browsertest.Never))
	in := actions.ClickInput{Target: "a", Common: actions.Common{Settle: actions.Duration(500 * time.Millisecond)}}
	reports(t, must(s.Click(t.Context(), in))(t), "clicked", "/never", "still open")
}

func TestDeltaAndOwnRenaming(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<p>Steady</p><section><button onclick="textContent = textContent == 'Play' ? 'Pause' : 'Play'">Play</button></section>`)
	first := must(s.Click(t.Context(), actions.ClickInput{Target: "button", Acting: actions.Acting{Delta: true}}))(t)
	if !strings.HasPrefix(first.Delta, "changes (") || !strings.Contains(first.Delta, `"Pause"`) || strings.Contains(first.Delta, "Steady") {
		t.Errorf("the delta is:\n%s", first.Delta)
	}
	reports(t, clickOn(t, s, first.Ref), `"Pause"`)
}

func TestDialogsOfActions(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<button onclick="answers.push(confirm('Erase?'))">Erase</button><select onchange="answers.push(confirm('Change?'))"><option>a<option>b</select>
		<a onclick="answers.push(prompt('Name?', 'Bob'), confirm('Sure?')); setTimeout(() => out.textContent = 'Thanks', 100)">Ask</a><p id=out role=status></p><script>answers = []</script>`)
	ctx, manual := t.Context(), actions.Common{Dialog: "manual"}
	reports(t, clickOn(t, s, "button"), `"Erase?" was dismissed`, "--dialog accept")
	reports(t, must(s.Click(ctx, actions.ClickInput{Target: "button", Common: actions.Common{Dialog: "accept"}}))(t), "was accepted")
	reports(t, must(s.Click(ctx, actions.ClickInput{Target: "a", Common: manual}))(t), `"Name?" is open`)
	_, err := s.Click(ctx, actions.ClickInput{Target: "button"})
	failsWith(t, err, fault.DialogOpen, "Name?")
	reports(t, must(s.AcceptDialog(ctx, actions.AcceptDialogInput{Text: new("Ada")}))(t), "accepted the prompt", `"Sure?" is open`)
	reports(t, must(s.DismissDialog(ctx, actions.DismissDialogInput{}))(t), "Thanks")
	reports(t, must(s.Select(ctx, actions.SelectInput{Target: "select", Values: actions.List{"b"}, Common: manual}))(t), `"Change?" is open`)
	must(s.AcceptDialog(ctx, actions.AcceptDialogInput{}))(t)
	clickOn(t, s, "button")
	holds(t, s, "answers", []any{false, true, "Ada", false, true, false})
	_, err = s.DismissDialog(ctx, actions.DismissDialogInput{})
	failsWith(t, err, fault.NotFound, "no dialog is open")
}

func TestWait(t *testing.T) {
	t.Parallel()
	s, site := openPage(t, `<p class=spin>Loading</p><p class=spin>…</p><button disabled>Go</button><p id=shy hidden>Ghost</p><div id=host></div><iframe srcdoc="<p>"></iframe>`)
	site.Page("/orders/7", "<h1>Order</h1>")
	for _, c := range []struct {
		change, then string
		in           actions.WaitInput
	}{
		{"host.attachShadow({mode: 'open'}).innerHTML = '<p>All <b>done'", "!!host.shadowRoot", actions.WaitInput{Text: "all  done"}},
		{"frames[0].document.body.append('Framed')", "frames[0].document.body.innerText != ''", actions.WaitInput{Text: "Framed"}},
		{"document.querySelector('button').disabled = false", "!document.querySelector(':disabled')", actions.WaitInput{Target: "button", State: "enabled"}},
		{"document.querySelectorAll('.spin').forEach(p => p.hidden = true)", "document.querySelector('.spin').hidden", actions.WaitInput{Target: ".spin", State: "hidden", TextGone: "Loading"}},
		{"window.app = {ready: document.body}", "'app' in window", actions.WaitInput{Fn: "() => app.ready"}},
		{"window.passed = true", "passed", actions.WaitInput{MS: actions.Duration(time.Second)}},
		{"location = '/orders/7'", "document.body.innerText == 'Order'", actions.WaitInput{URL: "**/orders/*", Target: "h1"}},
	} {
		if c.in.URL != "" {
			_, err := s.Wait(t.Context(), actions.WaitInput{Text: "Ghost", Common: impatient})
			failsWith(t, err, fault.Timeout, `"Ghost" does not show`)
		}
		evalJSON(t, s, "setTimeout(() => {"+c.change+"}, 200)")
		must(s.Wait(t.Context(), c.in))(t)
		holds(t, s, c.then, true)
	}
	_, err := s.Wait(t.Context(), actions.WaitInput{Fn: "app.("})
	failsWith(t, err, fault.Script, "does not parse")
}

func TestEachKindOfInputWaitsForWhatItStarts(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<body style=height:3000px><input id=a><input id=b><select id=pick><option>x<option>y</select><button id=far style=margin:200px>Far</button>
		<script>heard = []; for (const type of ['pointermove', 'pointerdown', 'pointerup', 'keydown', 'keyup', 'input', 'change', 'focusout', 'scroll']) {
			addEventListener(type, e => setTimeout(() => heard.push(type + (e.key ?? '')), 80));
		}</script>`)
	ctx := t.Context()
	ends := func(last string) func(actions.ActionResult, error) {
		return func(_ actions.ActionResult, err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
			holds(t, s, "heard.splice(0).at(-1)", last)
		}
	}
	ends("pointermove")(s.Hover(ctx, actions.HoverInput{Target: "#far"}))
	ends("pointermove")(s.MouseMove(ctx, actions.MouseMoveInput{X: 900, Y: 9}))
	ends("pointerdown")(s.MouseDown(ctx, actions.MouseButtonInput{}))
	ends("pointerup")(s.MouseUp(ctx, actions.MouseButtonInput{}))
	ends("pointerup")(s.MouseClick(ctx, actions.MouseClickInput{X: 900, Y: 20}))
	ends("keydownShift")(s.KeyDown(ctx, actions.KeyInput{Key: "Shift"}))
	ends("keyupShift")(s.KeyUp(ctx, actions.KeyInput{Key: "Shift"}))
	ends("keyupz")(s.Type(ctx, actions.TypeInput{Target: "#a", Text: "xéyz", Delay: actions.Duration(20 * time.Millisecond)}))
	ends("input")(s.KeyboardInsert(ctx, actions.KeyboardInsertInput{Text: "你好"}))
	ends("keyupEnter")(s.Type(ctx, actions.TypeInput{Target: "#a", Text: "x", Submit: true}))
	ends("change")(s.Select(ctx, actions.SelectInput{Target: "#pick", Values: actions.List{"y"}}))
	ends("focusout")(s.Form(ctx, actions.FormInput{Fields: actions.FormFields{{Target: "#a", Value: actions.List{"1"}}, {Target: "#b", Value: actions.List{"2"}}}}))
	ends("scroll")(s.Scroll(ctx, actions.ScrollInput{To: "bottom"}))
	ends("scroll")(s.MouseWheel(ctx, actions.MouseWheelInput{Y: -300}))
}

// Settling is sent ahead of the input, and must still begin after the page's own listeners.
func TestActionWaitsForWhatItsLastEventStarts(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<p role=status id=said></p><script>
		const hops = (left, then) => { const { port1, port2 } = new MessageChannel(); port1.onmessage = () => left ? hops(left - 1, then) : then(); port2.postMessage(0) };
		const later = text => hops(5, () => setTimeout(() => { said.textContent = text; field.value = field.value.toUpperCase() }, 60));
		const dawdle = () => { for (const end = performance.now() + 120; performance.now() < end;); };
		</script><button id=quick onclick="later('Clicked')">Quick</button><button id=slow onmousedown="dawdle()" onclick="later('Slowly clicked')">Slow</button>
		<input id=field aria-label=Field oninput="later('Filled')" onkeyup="event.key == 'Escape' && later('Let go')"><input id=search onkeyup="later('Searched')">`)
	reports(t, clickOn(t, s, "#quick"), "Clicked")
	reports(t, clickOn(t, s, "#slow"), "Slowly clicked")
	reports(t, fillIn(t, s, "#field", "ada"), "Filled", `"ADA" (reformatted`)
	reports(t, pressOn(t, s, "", "Escape"), "Let go")
	reports(t, fillIn(t, s, "#search", "tea"), "Searched")
	reports(t, pressOn(t, s, "#quick", "Space"), "Clicked")
	holds(t, s, `(document.open(), document.write('<p role=status id=said></p><button onclick="later(id)" id=Rewritten>Go</button>'), document.close(), 1)`, 1)
	reports(t, clickOn(t, s, "button"), `message: "Rewritten"`)
}

func TestAPopoverIsReported(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<button id=share popovertarget=ways>Share</button><div id=ways popover>By mail <button>Send</button></div>`)
	reports(t, clickOn(t, s, "#share"), "modal: ", "By mail Send")
}
