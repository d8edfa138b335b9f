package address_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestURLsAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"example.com":                   "https://example.com/",
		"example.com/docs/index.html":   "https://example.com/docs/index.html",
		" localhost:3000/x?a=b@c#d ":    "http://localhost:3000/x?a=b@c#d",
		"localhost":                     "http://localhost/",
		":5173":                         "http://localhost:5173/",
		"app.localhost":                 "http://app.localhost/",
		"web:8080":                      "http://web:8080/",
		"192.0.2.1/a":                   "http://192.0.2.1/a",
		"[::1]:80":                      "http://[::1]:80/",
		"example.com:443":               "https://example.com:443/",
		"HTTP://Example.COM?Q":          "http://example.com/?Q",
		"//example.com/a":               "https://example.com/a",
		"https://bücher.example/ü 100%": "https://xn--bcher-kva.example/ü 100%",
		`http://good.test\@evil.test/`:  "http://good.test/@evil.test/",
		"About:Blank":                   "about:blank",
		"data:text/html,a@b":            "data:text/html,a@b",
	} {
		if got, err := address.Parse(typed, t.TempDir()); err != nil || got.URL != want {
			t.Errorf("%q gave %+v, %v; want %s", typed, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for typed, code := range map[string]fault.Code{
		"": fault.Usage, "http://": fault.Usage, "two words": fault.Usage, "host:99999": fault.Usage,
		"http://ada:hush@example.com": fault.Usage, "ada:hush@example.com": fault.Usage,
		"file:///etc/hosts": fault.Blocked, "JavaScript:1": fault.Blocked, "java\tscript:alert(1)": fault.Blocked,
		"chrome://version": fault.Blocked, "view-source:http://a.test": fault.Blocked, "about:version": fault.Blocked,
		"./absent.html": fault.File, "index.html": fault.File,
	} {
		if got, err := address.Parse(typed, t.TempDir()); !fault.Is(err, code) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gave %+v, %v; want %s", typed, got, err, code)
		}
	}
}

func TestLocalFiles(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "my page.html")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for typed, suffix := range map[string]string{"my page.html": "", "./my page.html?a#b": "?a#b", path: ""} {
		if got, err := address.Parse(typed, dir); err != nil || got != (address.Address{File: path, Suffix: suffix}) {
			t.Errorf("%q gave %+v, %v", typed, got, err)
		}
	}
}

// checkParse holds that a result is one of the allowed kinds, and means the same when typed again.
func checkParse(t *testing.T, typed string) {
	t.Helper()
	got, err := address.Parse(typed, "/nonexistent")
	if err != nil || got.File != "" {
		return
	}
	scheme, _, _ := strings.Cut(got.URL, ":")
	again, err := address.Parse(got.URL, "/nonexistent")
	if err != nil || again != got || !slices.Contains([]string{"http", "https", "data", "about"}, scheme) {
		t.Fatalf("%q gave %q, and that gave %q, %v", typed, got.URL, again.URL, err)
	}
}

func TestParsingIsStable(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := strings.Fields(`http HTTPS file javascript : :// / \ . @ ? # % [ ] ::1 80 localhost a é -`)
	for range 20_000 {
		var typed strings.Builder
		for range 1 + random.IntN(6) {
			typed.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkParse(t, typed.String())
	}
}

func FuzzParse(f *testing.F) {
	f.Add("localhost:3000/a?b#c")
	f.Fuzz(checkParse)
}
