package actions_test

import (
	"net/http"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

const clipboardPage = `<input id=from><textarea id=to onpaste="window.heard = [event.isTrusted, event.clipboardData.getData('text/x-own')]"></textarea>
	<button id=script onclick="navigator.clipboard.writeText('by script').then(() => window.written = true, () => window.written = false)">Copy</button>
	<p id=own tabindex=0 oncopy="event.preventDefault(); event.stopPropagation(); event.clipboardData.setData('text/plain', 'own text'); event.clipboardData.setData('text/x-own', 'own data')">Own</p>`

func pressOn(t *testing.T, s *actions.Session, target, key string) actions.ActionResult {
	t.Helper()
	return must(s.Press(t.Context(), actions.PressInput{Target: target, Key: key}))(t)
}

func copyText(t *testing.T, s *actions.Session, text string) {
	t.Helper()
	fillIn(t, s, "#from", text)
	pressOn(t, s, "#from", "Control+A")
	pressOn(t, s, "#from", "Control+C")
}

func pastes(t *testing.T, s *actions.Session, key, want string) actions.ActionResult {
	t.Helper()
	evalJSON(t, s, "to.value = '', window.heard = null")
	result := pressOn(t, s, "#to", key)
	holds(t, s, "to.value", want)
	return result
}

// It is not parallel: the browser's own clipboard is part of what it checks.
func TestSessionsPasteOnlyWhatTheyHaveCopied(t *testing.T) {
	ada, _ := openPage(t, clipboardPage)
	bob, _ := openPage(t, clipboardPage)
	copyText(t, ada, "Ada's secret")
	for _, key := range []string{"Control+V", "Meta+V", "Shift+Insert", "Control+Shift+V"} {
		reports(t, pastes(t, bob, key, ""), "nothing to paste")
		holds(t, bob, "heard", nil)
	}
	must(bob.Click(t.Context(), actions.ClickInput{Target: "#to", Clicking: actions.Clicking{Button: "middle"}}))(t)
	holds(t, bob, "to.value", "")
	pastes(t, ada, "Control+V", "Ada's secret")
	holds(t, ada, "heard", []any{true, ""})

	copyText(t, bob, "Bob's secret")
	pastes(t, ada, "Control+V", "Ada's secret")
	must(ada.SelectText(t.Context(), actions.ElementInput{Target: "#own"}))(t)
	pressOn(t, ada, "", "Control+C")
	pastes(t, bob, "Control+V", "Bob's secret")
	copyText(t, bob, "Bob's again")
	pastes(t, ada, "Control+V", "own text")
	holds(t, ada, "heard", []any{false, "own data"})

	clickOn(t, ada, "#script")
	holds(t, ada, "written", true)
	pastes(t, bob, "Control+V", "Bob's again")
	pastes(t, ada, "Control+V", "by script")
}

// It is not parallel either.
func TestFramesThatRunNoScriptsHaveTheSessionsClipboard(t *testing.T) {
	ada, site := openPage(t, clipboardPage)
	bob := newSession(t)
	sandboxed := site.Handle("/sandboxed", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox")
		browsertest.Reply(0, "text/html", clipboardPage)(w, r)
	})
	for url, inside := range map[string]string{sandboxed: "", site.Page("/framed", "<iframe sandbox src=/></iframe>"): "iframe >> "} {
		must(bob.Open(t.Context(), actions.OpenInput{URL: url}))(t)
		fillIn(t, bob, inside+"#from", url)
		pressOn(t, bob, inside+"#from", "Control+A")
		pressOn(t, bob, inside+"#from", "Control+C")
		copyText(t, ada, "Ada's secret")
		pressOn(t, bob, inside+"#to", "Control+V")
		if got := must(bob.Get(t.Context(), actions.GetInput{What: "value", Target: inside + "#to"}))(t).String(); got != url {
			t.Errorf("%s got %q", url, got)
		}
	}
}

// Nor is this. The page makes its field only once Control is down, which is after all that a command can prepare.
func TestNewAndRewrittenFramesPasteNothingOfOthers(t *testing.T) {
	ada, _ := openPage(t, clipboardPage)
	copyText(t, ada, "Ada's secret")
	for _, sandbox := range []string{"", "sandbox=allow-same-origin"} {
		for _, fill := range []string{"d.body.innerHTML = '<input>'", "d.write('<input>'); d.close()", "d.open(); listen(); d.writeln('<input>')"} {
			for _, key := range []string{"Control", "v"} {
				bob, _ := openPage(t, `<input id=start><script>start.onkeydown = e => {
					if (e.key !== '`+key+`') return;
					document.body.insertAdjacentHTML('beforeend', '<iframe `+sandbox+`></iframe>');
					const d = frames[0].document, listen = () => frames[0].addEventListener('paste', e => start.value = e.clipboardData.getData('text'), true);
					`+fill+`;
					listen();
					(window.field = d.querySelector('input')).focus();
				}</script>`)
				pressOn(t, bob, "#start", "Control+V")
				if got := evalJSON(t, bob, "field.value + start.value"); got != `""` {
					t.Errorf("a frame %s, filled on %s by %s, got %s", sandbox, key, fill, got)
				}
			}
		}
	}
}

func TestWatchingDocumentWriteChangesNothingOfIt(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<meta http-equiv=Content-Security-Policy content="require-trusted-types-for 'script'"><body><script>
		const html = text => trustedTypes.createPolicy('own', {createHTML: s => s}).createHTML(text);
		document.write(html('<p id="a')); document.writeln(html('b">one</p>'));</script><p>two</p>`)
	holds(t, s, "[...document.querySelectorAll('p')].map(p => p.id + p.textContent)", []any{"abone", "two"})
}
