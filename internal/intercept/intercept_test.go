package intercept

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestGlobs(t *testing.T) {
	const address = "http://a.test/api/v1/caf%C3%A9.png?x=1"
	for glob, want := range map[string]bool{
		"/api/": true, "**/api/**": true, "*.png": true, "**/*.{jpg,png}": true, "**/api/**/v1/*": true, "café": true, "*?x=1": true,
		"http://a.test/*": true, "*": true, "a.test/api": true,
		"*.jpg": false, "**/v1": false, "https://a.test/*": false, "a?test": false, "/apis": false,
	} {
		if matcher, err := CompileGlob(glob); err != nil || matcher.MatchString(address) != want {
			t.Errorf("%s: want %v (%v)", glob, want, err)
		}
	}
}

func FuzzCompileGlob(f *testing.F) {
	f.Add("**/a.{b,c}?(")
	f.Fuzz(func(t *testing.T, glob string) {
		plain := glob != "" && !strings.ContainsFunc(glob, func(r rune) bool { return r <= ' ' || r > '~' || r == '*' || r == '{' })
		if matcher, err := CompileGlob(glob); plain && (err != nil || !matcher.MatchString(glob)) {
			t.Errorf("%q does not match itself (%v)", glob, err)
		}
	})
}

// asChromeReads is how an older Chrome reports a blob.
func asChromeReads(blob []byte) string {
	if utf8.Valid(blob) {
		return string(blob)
	}
	runes := make([]rune, len(blob))
	for i, b := range blob {
		runes[i] = rune(b)
	}
	return string(runes)
}

func TestBodiesAreRecoveredExactlyOrNotAtAll(t *testing.T) {
	form := func(file string) string {
		return "--b\r\nContent-Disposition: form-data; name=\"é\"\r\n\r\ncafé\r\n--b\r\nContent-Disposition: form-data; name=\"f\"; filename=\"é\"\r\n\r\n" + file + "\r\n--b--\r\n"
	}
	random := rand.NewChaCha8([32]byte{})
	blobs := [][]byte{nil, []byte("plain"), []byte("日本 café"), []byte("cafÃ©")}
	for range 200 {
		blobs = append(blobs, make([]byte, 200))
		_, _ = random.Read(blobs[len(blobs)-1])
	}
	for _, blob := range blobs {
		if got, exact := undecodeBody("multipart/form-data; boundary=b", form(asChromeReads(blob))); !exact || !bytes.Equal(got, []byte(form(string(blob)))) {
			t.Fatalf("%q came back as %q", blob, got)
		}
	}
	if _, exact := undecodeBody("text/csv", "café"); exact {
		t.Error("a body that may be UTF-8 or Latin-1 was taken as exact")
	}
}
