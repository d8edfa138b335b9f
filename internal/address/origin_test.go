package address

import "testing"

func TestOriginIsSpeltAsThePageSpellsIt(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://Bücher.test:443/100%": "https://xn--bcher-kva.test",
		"http://ada:pw@a.test.:443?x":  "http://a.test.:443",
		"http://[0::1]:80#x":           "http://[::1]",
		"about:blank":                  "",
		"file:///etc":                  "",
		"http://":                      "",
		"a.test":                       "",
	} {
		if got := Origin(text); got != want {
			t.Errorf("the origin of %q is %q, want %q", text, got, want)
		}
	}
}
