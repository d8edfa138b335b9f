package actions_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/testapps"
)

// startVite runs the real dev server, with its default settings, and returns its URL.
func startVite(t *testing.T, folder string) string {
	t.Helper()
	vite := exec.CommandContext(t.Context(), "node", filepath.Join(testapps.Root(), "node_modules/vite/bin/vite.js"))
	vite.Dir, vite.Env, vite.Stderr = folder, append(os.Environ(), "NO_COLOR=1"), t.Output()
	output := must(vite.StdoutPipe())(t)
	if err := vite.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = vite.Wait() })
	announced := regexp.MustCompile(`http://localhost:\d+/`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if url := announced.FindString(lines.Text()); url != "" {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return url
		}
	}
	t.Fatal("vite did not start")
	return ""
}

func TestViteHotReloadReachesThePage(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("package.json", "{}")
	write("index.html", "<!doctype html><h1></h1><script type=module src=/main.js></script>")
	module := func(text string) {
		write("main.js", "document.querySelector('h1').textContent = '"+text+"'; import.meta.hot.accept()")
	}
	module("first")
	url := startVite(t, folder)

	fallback := newWorld(t, actions.Config{Network: "browser"})
	fallback.open(url)
	holds(t, fallback.s, "document.body.innerText", "first")

	w := newWorld(t, actions.Config{Network: "agent"})
	w.open(url)
	holds(t, w.s, "self.sameDocument = true, document.body.innerText", "first")
	browsertest.Eventually(t, "Vite's socket", func() bool { return w.console(actions.ConsoleInput{Filter: "[vite] connected"}) != "" })
	module("second")
	browsertest.Eventually(t, "the update", func() bool { return evalJSON(t, w.s, "document.body.innerText") == `"second"` })
	holds(t, w.s, "self.sameDocument", true)
}
