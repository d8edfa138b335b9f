package actions_test

import (
	"testing"

	"github.com/vera-browser/vera-browser/actions"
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
