// Package testapps gives tests real pages: apps made of widgets from npm, and Python's manual.
// Each file in apps/ is one app, which draws itself into #root.
package testapps

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/gofrs/flock"
)

// DocsDir is where Debian's python3.11-doc puts the manual.
const DocsDir = "/usr/share/doc/python3.11/html"

const shell = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1"><title>%s</title>
<link rel="icon" href="data:,"><link rel="stylesheet" href="/app.css">
<div id="root"></div><script type="module" src="/app.js"></script></html>`

// Serve serves the app in apps/NAME.jsx on loopback until the test ends, and returns its URL.
func Serve(t testing.TB, name string) string {
	t.Helper()
	built, err := build(name)
	if err != nil {
		t.Fatalf("building the %s app: %v", name, err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(built)))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintf(w, shell, name) })
	return serve(t, mux)
}

// ServeDocs serves Python's manual, and returns the URL to which "/library/os.html" is added.
func ServeDocs(t testing.TB) string {
	t.Helper()
	if _, err := os.Stat(DocsDir); err != nil {
		t.Fatalf("install Debian's python3.11-doc: %v", err)
	}
	return serve(t, http.FileServer(http.Dir(DocsDir)))
}

func serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// Root returns the repository's folder, which holds node_modules.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// build returns the folder of the built app. It is named for all that goes into the build, so
// test processes share it.
func build(name string) (string, error) {
	here := filepath.Join(Root(), "internal", "testapps")
	source, builder := filepath.Join(here, "apps", name+".jsx"), filepath.Join(here, "build.mjs")
	digest, err := hashFiles(source, builder, filepath.Join(Root(), "package-lock.json"))
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	built := filepath.Join(cache, "vera-browser-testapps", name+"-"+digest)
	if err := os.MkdirAll(filepath.Dir(built), 0o700); err != nil {
		return "", err
	}
	lock := flock.New(built + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(built); !errors.Is(err, os.ErrNotExist) {
		return built, err
	}
	if output, err := exec.Command("node", builder, source, built+".part").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w (has npm ci run?)\n%s", err, output)
	}
	return built, os.Rename(built+".part", built)
}

func hashFiles(paths ...string) (string, error) {
	hash := sha256.New()
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		hash.Write(data)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil)), nil
}
