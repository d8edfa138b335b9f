package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// serveHere holds a session in this process, under a folder whose path is too long for a socket.
func serveHere(t *testing.T, idleFor time.Duration) (place Place, ended <-chan error) {
	t.Helper()
	place, err := Locate(filepath.Join(t.TempDir(), strings.Repeat("long", 30)), "test")
	if err = errors.Join(err, place.makeFolders()); err != nil {
		t.Fatal(err)
	}
	ready, done := make(chan struct{}), make(chan error, 1)
	go func() { done <- serve(t.Context(), place, nil, func() { close(ready) }, idleFor); close(done) }()
	<-ready
	t.Cleanup(func() { <-done })
	return place, done
}

func request(t *testing.T, operation string, input any) Request {
	data, _ := json.Marshal(input)
	return Request{Operation: operation, Input: data, Env: actions.Config{BrowserURL: browsertest.URL(t)}}
}

func send(t *testing.T, place Place, request Request) string {
	t.Helper()
	reply, err := place.Send(t.Context(), request, false)
	if err != nil || reply.Err != nil {
		t.Fatal(err, reply.Err)
	}
	return string(reply.Body)
}

func TestIdleSessionEndsAndItsSocketIsPrivate(t *testing.T) {
	place, ended := serveHere(t, 200*time.Millisecond)
	for path, want := range map[string]os.FileMode{place.socket(): 0o600, filepath.Dir(place.socket()): 0o700} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	send(t, place, request(t, "open", actions.OpenInput{URL: "about:blank"}))
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	if _, err := place.Send(t.Context(), request(t, "tabs", nil), false); !errors.Is(err, ErrNotRunning) {
		t.Errorf("after its idle time the session gave %v", err)
	}
}

func TestCallersDeathCancelsItsCommand(t *testing.T) {
	place, _ := serveHere(t, time.Minute)
	site := browsertest.NewSite(t)
	send(t, place, request(t, "open", actions.OpenInput{URL: site.Page("/", "Page")}))
	ctx, die := context.WithCancel(t.Context())
	site.Handle("/running", func(http.ResponseWriter, *http.Request) { die() })
	forever := actions.EvalInput{Script: "window.kept = new Promise(() => fetch('/running'))", Common: actions.Common{Timeout: actions.None}}
	if _, err := place.Send(ctx, request(t, "eval", forever), false); err == nil {
		t.Fatal("the endless command succeeded")
	}
	if got := send(t, place, request(t, "eval", actions.EvalInput{Script: "1 + 1"})); got != "2" {
		t.Errorf("the next command gave %s", got)
	}
}

func TestAnUnchangedVariableDoesNotUndoAFlag(t *testing.T) {
	place, _ := serveHere(t, time.Minute)
	rulesAfter := func(env, flag []string) string {
		call := request(t, "open", actions.OpenInput{URL: "about:blank"})
		call.Env.Deny, call.Flags.Deny = env, flag
		send(t, place, call)
		_, rules, _ := strings.Cut(send(t, place, request(t, "status", nil)), "deny: ")
		return strings.Fields(rules + " none")[0]
	}
	a, b, c := []string{"a.test"}, []string{"b.test"}, []string{"c.test"}
	if got := strings.Join([]string{rulesAfter(a, nil), rulesAfter(a, b), rulesAfter(a, nil), rulesAfter(c, nil), rulesAfter(c, []string{})}, " "); got != "a.test b.test b.test c.test none" {
		t.Errorf("the rules were, in turn: %s", got)
	}
}
