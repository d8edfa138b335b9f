package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/daemon"
)

// scripts runs the tests with the shared browser around them.
type scripts struct{ *testing.M }

func (s scripts) Run() int { return browsertest.Main(s.M) }

func TestMain(m *testing.M) { testscript.Main(scripts{m}, map[string]func(){"vera-browser": main}) }

// scriptParams gives each script a browser, a home, and $SITE, which serves its folder "site".
func scriptParams(t *testing.T) testscript.Params {
	return testscript.Params{
		Setup: func(env *testscript.Env) error {
			site := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(env.WorkDir, "site"))))
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("SITE", "localhost:"+site.URL[len("http://127.0.0.1:"):])
			env.Setenv("VERA_BROWSER_URL", browsertest.URL(t))
			env.Setenv("VERA_BROWSER_HOME", home)
			env.Defer(func() {
				for _, place := range daemon.List(home) {
					closing := exec.Command("vera-browser", "close", "--session", place.Name)
					closing.Env = env.Vars
					_ = closing.Run()
				}
				_ = site.Config.Close()
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "killsession": killSession},
	}
}

// exits STATUS ARG... runs vera-browser and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if failure, ok := ts.Exec("vera-browser", args[1:]...).(*exec.ExitError); ok { //nolint:errorlint // Exec does not wrap
		got = strconv.Itoa(failure.ExitCode())
	}
	if got != args[0] {
		ts.Fatalf("exit status %s, want %s", got, args[0])
	}
}

// killSession kills the process that `status --json` has just named.
func killSession(ts *testscript.TestScript, _ bool, _ []string) {
	pid := int(gjson.Get(ts.ReadFile("stdout"), "value.pid").Int())
	if pid <= 0 {
		ts.Check(fmt.Errorf("no process in %s", ts.ReadFile("stdout")))
	}
	ts.Check(syscall.Kill(pid, syscall.SIGKILL))
}

func TestScripts(t *testing.T) {
	params := scriptParams(t)
	params.Dir = "testdata"
	testscript.Run(t, params)
}
