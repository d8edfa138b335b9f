package actions_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestAModelsFiles(t *testing.T) {
	top := t.TempDir()
	at := func(path string) string { return filepath.Join(top, path) }
	for _, file := range []string{
		"work/a.js", "work/.env", "work/.git/config", "work/home/profiles/p/state.json", "work/clients/other/a.js", "work-too/a.js", ".root/a.js", "outside/a.js",
	} {
		must(0, cmp.Or(os.MkdirAll(filepath.Dir(at(file)), 0o700), os.WriteFile(at(file), []byte("1"), 0o600)))(t)
	}
	for link, to := range map[string]string{
		"work/out": "outside", "work/out.js": "outside/a.js", "work/dangling.har": "outside/new.har", "work/env.js": "work/.env",
		"work/in.js": "work/a.js", "work/loop": "work/loop", "linked": "work",
	} {
		must(0, os.Symlink(at(to), at(link)))(t)
	}
	caller := actions.Caller{
		Model: true, Dir: at("linked"), Roots: []string{at(".root")}, TempDir: at("work/clients/own"), Private: []string{at("work/clients")},
		Env: map[string]string{"VERA_BROWSER_HOME": at("work/home")},
	}
	// With no page open, a call whose path is allowed gets as far as saying so.
	s := actions.New(actions.Config{})
	read := func(path string) actions.Code {
		return actions.Lookup("eval").Run(t.Context(), s, caller, &actions.EvalInput{ScriptFile: path}).Err.Code
	}
	write := func(path string) actions.Code {
		return actions.Lookup("network").Run(t.Context(), s, caller, &actions.NetworkInput{HAR: path}).Err.Code
	}
	for _, path := range []string{"a.js", "in.js", at("work/a.js"), at(".root/a.js"), "../work/a.js"} {
		if code := read(path); code != fault.NoSession {
			t.Errorf("reading %s gives %s", path, code)
		}
	}
	for _, path := range []string{"new/deep/a.har", filepath.Join(caller.OutputDir(), "a.har")} {
		if code := write(path); code != fault.NoSession {
			t.Errorf("writing %s gives %s", path, code)
		}
	}
	for _, path := range []string{
		"../outside/a.js", at("work-too/a.js"), "out.js", "out/a.js", "out/new/a.har", "dangling.har", "loop/a", ".env", "env.js", ".git/config", ".mcp.json",
		"home/profiles/p/state.json", "clients/other/a.js", "clients/own/home/a.js",
	} {
		if reading, writing := read(path), write(path); reading != fault.Blocked || writing != fault.Blocked {
			t.Errorf("%s gives %s and %s", path, reading, writing)
		}
	}
	caller.Dir = string(filepath.Separator)
	if code := read(at("outside/a.js")); code != fault.Blocked {
		t.Errorf("working in / gives %s", code)
	}
	if code := write("a.har"); code != fault.NoSession {
		t.Errorf("a relative path, working in /, gives %s", code)
	}
}
