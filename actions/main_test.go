package actions_test

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// newSession returns a session on the shared browser, which ends with the test.
func newSession(t *testing.T, cfg ...actions.Config) *actions.Session {
	t.Helper()
	base := actions.Config{BrowserURL: browsertest.URL(t), Home: t.TempDir()}
	for _, more := range cfg {
		base = base.With(more)
	}
	s := actions.New(base)
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Errorf("closing the session: %v", err)
		}
	})
	return s
}

// openPage returns a session that shows html, and the site that serves it at /.
func openPage(t *testing.T, html string) (*actions.Session, *browsertest.Site) {
	t.Helper()
	s, site := newSession(t), browsertest.NewSite(t)
	must(s.Open(t.Context(), actions.OpenInput{URL: site.Page("/", html)}))(t)
	return s, site
}

// must(call())(t) is the call's result, and fails the test for its error.
func must[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

// evalJSON is the JSON that a script gives in the current tab.
func evalJSON(t *testing.T, s *actions.Session, script string) string {
	t.Helper()
	return must(s.Eval(t.Context(), actions.EvalInput{Script: script}))(t).String()
}

// holds checks that a script gives want in the current tab.
func holds(t *testing.T, s *actions.Session, script string, want any) {
	t.Helper()
	var got any
	if err := json.Unmarshal([]byte(evalJSON(t, s, script)), &got); err != nil {
		t.Fatal(err)
	}
	if gotJSON, wantJSON := must(json.Marshal(got))(t), must(json.Marshal(want))(t); string(gotJSON) != string(wantJSON) {
		t.Errorf("%s is %s, want %s", script, gotJSON, wantJSON)
	}
}

// failsWith checks an error's code, and that its message or hint has each of the words.
func failsWith(t *testing.T, err error, code actions.Code, words ...string) {
	t.Helper()
	failure, ok := errors.AsType[*actions.Error](err)
	if !ok || failure.Code != code {
		t.Fatalf("got %v (%+v), want a failure with code %s", err, failure, code)
	}
	for _, word := range words {
		if !strings.Contains(failure.Message+"\n"+failure.Hint, word) {
			t.Errorf("%q is missing from: %s\nhint: %s", word, failure.Message, failure.Hint)
		}
	}
}
