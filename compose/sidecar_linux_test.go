package compose

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// startVite serves a copy of the React app with Vite's defaults, and returns its folder and address.
func startVite(t *testing.T) (app, address string) {
	app = t.TempDir()
	modules := must(filepath.Abs("../node_modules"))(t)
	if err := os.CopyFS(app, os.DirFS("testdata/vite")); err != nil {
		t.Fatal(err)
	}
	// Vite writes its cache to node_modules, so the app gets a folder of its own with links in it.
	run(t, "sh", "-ec", `mkdir "$0/node_modules"; ln -s "$1/react" "$1/react-dom" "$1/@vitejs" "$0/node_modules"`, app, modules)
	log := background(t, app, append(os.Environ(), "NO_COLOR=1"), filepath.Join(modules, ".bin/vite"))
	await(t, log, func() bool {
		address = regexp.MustCompile(`localhost:\d+`).FindString(log())
		return address != ""
	})
	return app, address
}

func TestDevServerThroughTheSidecars(t *testing.T) {
	withHosts(t, func(h hosts) {
		t.Setenv("VERA_BROWSER_URL", h.startSidecars(t, load(t, nil, stackFile).Services["chrome"]))
		t.Setenv("VERA_BROWSER_HOME", t.TempDir())
		t.Setenv("TMPDIR", t.TempDir())
		app, address := startVite(t)

		t.Run("health reports each", func(t *testing.T) {
			equal(t, "browsers", len(regexp.MustCompile(`Chrome/\d+`).FindAllString(run(t, h.binary, "health", "--wait", "30s"), -1)), 2)
		})
		t.Run("screenshot", func(t *testing.T) {
			path := run(t, h.binary, "screenshot", address, "--viewport", "iphone-se", "--settle", "25s")
			equal(t, "folder, which the stack shares with the host", filepath.Dir(path), filepath.Join(os.TempDir(), "vera-browser"))
			file := must(os.Open(path))(t)
			defer file.Close()
			picture := must(png.Decode(file))(t)
			equal(t, "size", picture.Bounds().Size(), image.Pt(750, 2000))
			equal[color.Color](t, "colour", color.RGBAModel.Convert(picture.At(700, 1900)), color.RGBA{0, 120, 200, 255})
		})
		t.Run("hot reload keeps the page's state", func(t *testing.T) {
			t.Cleanup(func() { _ = exec.Command(h.binary, "close").Run() })
			run(t, h.binary, "open", address, "--wait-for", "button")
			run(t, h.binary, "click", "button")
			source := filepath.Join(app, "src/App.jsx")
			write(t, source, strings.Replace(string(must(os.ReadFile(source))(t)), "Before", "After", 1))
			run(t, h.binary, "wait", "--text", "After 1", "--timeout", "30s")
		})
	})
}
