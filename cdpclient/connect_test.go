package cdpclient_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/target"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func connect(t *testing.T, cfg cdpclient.Config) *cdpclient.Conn {
	t.Helper()
	conn, err := cdpclient.Connect(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func newPage(t *testing.T, conn *cdpclient.Conn) (*cdpclient.Session, target.ID) {
	t.Helper()
	browser := conn.Browser().CDP()
	created, err := browser.Target.CreateTarget(t.Context(), target.NewCreateTargetArgs("about:blank"))
	if err != nil {
		t.Fatal(err)
	}
	attached, err := browser.Target.AttachToTarget(t.Context(), target.NewAttachToTargetArgs(created.TargetID).SetFlatten(true))
	if err != nil {
		t.Fatal(err)
	}
	return conn.Session(string(attached.SessionID)), created.TargetID
}

func TestTypedClientsShareOneSocket(t *testing.T) {
	conn := connect(t, cdpclient.Config{URL: browsertest.URL(t)})
	for _, letter := range []string{"a", "b"} {
		session, _ := newPage(t, conn)
		text := strings.Repeat(letter, 2_000_000)
		reply, err := session.CDP().Runtime.Evaluate(t.Context(), runtime.NewEvaluateArgs(`"`+text+`"`))
		if err != nil || string(reply.Result.Value) != `"`+text+`"` {
			t.Fatalf("the text did not come back whole: %v", err)
		}
	}
}

func TestCancelledCallIsNeverSent(t *testing.T) {
	session, _ := newPage(t, connect(t, cdpclient.Config{URL: browsertest.URL(t)}))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	session.Go(cancelled, "Runtime.evaluate", runtime.NewEvaluateArgs("ran = true"))
	reply, err := session.CDP().Runtime.Evaluate(t.Context(), runtime.NewEvaluateArgs("typeof ran"))
	if err != nil || string(reply.Result.Value) != `"undefined"` {
		t.Fatalf("got %v, %v", reply, err)
	}
}

func TestOpenCallsFailWithTheirTarget(t *testing.T) {
	conn := connect(t, cdpclient.Config{URL: browsertest.URL(t)})
	session, id := newPage(t, conn)
	waiting := session.Go(t.Context(), "Runtime.evaluate", runtime.NewEvaluateArgs("window.kept = new Promise(() => {})").SetAwaitPromise(true))
	conn.Browser().Go(t.Context(), "Target.closeTarget", target.NewCloseTargetArgs(id))
	if err := waiting.Wait(t.Context(), nil); err == nil {
		t.Error("the open call succeeded")
	}
	<-session.Done()
	if _, err := session.CDP().Runtime.Evaluate(t.Context(), runtime.NewEvaluateArgs("1")); !errors.Is(err, cdpclient.ErrDetached) {
		t.Errorf("a later call gave %v", err)
	}
}

func TestGatewayGetsItsHeaderAndToken(t *testing.T) {
	upstream, _ := url.Parse(strings.Replace(browsertest.URL(t), "ws:", "http:", 1))
	var refused atomic.Int32
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "k" || r.URL.Query().Get("token") != "hush" {
			refused.Add(1)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.URL.RawQuery = ""
		httputil.NewSingleHostReverseProxy(upstream).ServeHTTP(w, r)
	}))
	defer gateway.Close()
	_, err := cdpclient.Connect(t.Context(), cdpclient.Config{URL: gateway.URL + "?token=hush"})
	if err == nil || !strings.Contains(err.Error(), "401") || strings.Contains(err.Error(), "hush") || refused.Load() != 1 {
		t.Errorf("without the header: %v, after %d requests", err, refused.Load())
	}
	conn := connect(t, cdpclient.Config{URL: gateway.URL + "?token=hush", Headers: []string{"X-Key: k"}})
	if err := errors.Join(conn.Ping(t.Context()), conn.Close()); err != nil {
		t.Error(err)
	}
}

func TestConnectionsSpreadOverTheHealthyBrowsers(t *testing.T) {
	second, dead := browsertest.Own(t, "0"), browsertest.Own(t, "0")
	dead.Kill()
	used := map[string]bool{}
	for i := 0; i < 60 && len(used) < 2; i++ {
		used["ws://"+connect(t, cdpclient.Config{URL: browsertest.URL(t) + "," + second.URL + "," + dead.URL}).Link().Name] = true
	}
	if !used[browsertest.URL(t)] || !used[second.URL] {
		t.Errorf("used %v", used)
	}
	second.Freeze()
	for range 3 {
		if got := connect(t, cdpclient.Config{URL: second.URL + "," + browsertest.URL(t)}).Link().Name; "ws://"+got != browsertest.URL(t) {
			t.Errorf("connected to %s, which is frozen", got)
		}
	}
}

func TestLocalChromeLeavesNothing(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	if err := os.MkdirAll(filepath.Join(temp, "vera-chrome-abandoned", "profile"), 0o700); err != nil {
		t.Fatal(err)
	}
	first := connect(t, cdpclient.Config{Chrome: os.Getenv("CHROME")})
	second := connect(t, cdpclient.Config{Chrome: os.Getenv("CHROME")})
	folders := func() []string { found, _ := filepath.Glob(filepath.Join(temp, "vera-chrome-*")); return found }
	if len(folders()) != 2 || first.Ping(t.Context()) != nil {
		t.Errorf("two running browsers have the folders %v", folders())
	}
	if err := errors.Join(first.Close(), second.Close()); err != nil || folders() != nil {
		t.Errorf("left %v, %v", folders(), err)
	}
}

func TestLocalChromeFailuresNameTheWayOut(t *testing.T) {
	script := filepath.Join(t.TempDir(), "chrome")
	if err := os.WriteFile(script, []byte("#!/bin/sh\necho 'FATAL: No usable sandbox!' >&2\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for chrome, word := range map[string]string{script: "--no-sandbox", script + ".absent": "apt install"} {
		_, err := cdpclient.Connect(t.Context(), cdpclient.Config{Chrome: chrome})
		if err == nil || !strings.Contains(fault.From(err).Hint, word) || !strings.Contains(fault.From(err).Hint, "sidecar") {
			t.Errorf("%s gave %+v", chrome, err)
		}
	}
}
