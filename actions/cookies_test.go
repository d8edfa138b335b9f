package actions_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

func cookiesAre(t *testing.T, s *actions.Session, in actions.CookiesInput, want ...string) {
	t.Helper()
	in.Reveal = true
	if got := must(s.Cookies(t.Context(), in))(t).String(); got != strings.Join(want, "\n") {
		t.Errorf("the cookies are\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestCookiesAreSetListedAndCleared(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, "<title>App</title>")
	for _, in := range []actions.SetCookieInput{
		{Name: "theme", Value: "dark"},
		{Name: "sid", Value: "s3cret", HTTPOnly: true, SameSite: "strict"},
		{Name: "sid", Value: "wide", Domain: ".Shop.test", Path: "/app"},
		{Name: "chip", Value: "p", URL: "https://www.shop.test/a/b", SameSite: "none", PartitionKey: "https://top.test"},
	} {
		must(s.SetCookie(t.Context(), in))(t)
	}
	holds(t, s, "document.cookie", "theme=dark")
	const (
		sid   = "sid=s3cret; Domain=localhost; Path=/; HttpOnly; SameSite=Strict"
		theme = "theme=dark; Domain=localhost; Path=/"
		wide  = "sid=wide; Domain=.shop.test; Path=/app"
		chip  = "chip=p; Domain=www.shop.test; Path=/; Secure; SameSite=None; Partitioned=https://top.test"
	)
	cookiesAre(t, s, actions.CookiesInput{}, sid, theme, wide, chip)
	cookiesAre(t, s, actions.CookiesInput{URL: "shop.test"}, wide)
	cookiesAre(t, s, actions.CookiesInput{URL: "myshop.test"}, "no cookies")
	cookiesAre(t, s, actions.CookiesInput{Name: "sid"}, sid, wide)

	must(s.ClearCookies(t.Context(), actions.ClearCookiesInput{URL: "www.shop.test"}))(t)
	cookiesAre(t, s, actions.CookiesInput{}, sid, theme)
	_, err := s.ClearCookies(t.Context(), actions.ClearCookiesInput{Name: "absent"})
	failsWith(t, err, fault.NotFound, "no cookie")
	if cleared := must(s.ClearCookies(t.Context(), actions.ClearCookiesInput{}))(t).Cleared; cleared != 2 {
		t.Errorf("cleared %d cookies, want 2", cleared)
	}
	cookiesAre(t, s, actions.CookiesInput{}, "no cookies")
}

func TestCookieValuesAreMasked(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	set := must(s.SetCookie(t.Context(), actions.SetCookieInput{Name: "sid", Value: "s3cret", URL: "shop.test", MaxAge: actions.Duration(time.Hour)}))(t)
	for _, result := range []actions.CookiesResult{set, must(s.Cookies(t.Context(), actions.CookiesInput{}))(t)} {
		if shown := result.String() + string(must(json.Marshal(result))(t)); strings.Contains(shown, "s3cret") || !strings.Contains(shown, "sid=") {
			t.Errorf("shown: %s", shown)
		}
		if left := time.Until(time.Unix(int64(result.Cookies[0].Expires), 0)); left < 55*time.Minute || left > time.Hour {
			t.Errorf("the cookie has %s left, want an hour", left)
		}
	}
}

func TestCookieThatIsNotSetIsAFailure(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	_, err := s.SetCookie(t.Context(), actions.SetCookieInput{Name: "a", Value: "1"})
	failsWith(t, err, fault.NoSession, "--url")
	for code, inputs := range map[actions.Code][]actions.SetCookieInput{
		fault.NoEffect: {
			{Name: "a", Value: "1;2", URL: "shop.test"},
			{Name: "a", Value: strings.Repeat("1", 5000), URL: "shop.test"},
			{Name: "a", Value: "1", URL: "shop.test", SameSite: "None"},
			{Name: "__Host-a", Value: "1", URL: "shop.test"},
		},
		fault.Usage: {
			{Name: "a", Value: "1", URL: "about:blank"},
			{Name: "a", Value: "1", URL: "shop.test", Path: "app"},
			{Name: "a", Value: "1", URL: "shop.test", Expires: 3600},
			{Name: "a", Value: "1", URL: "shop.test", MaxAge: actions.None},
		},
	} {
		for _, in := range inputs {
			_, err := s.SetCookie(t.Context(), in)
			failsWith(t, err, code)
		}
	}
	cookiesAre(t, s, actions.CookiesInput{}, "no cookies")
}
