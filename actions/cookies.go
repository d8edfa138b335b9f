package actions

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/profile"
)

// Cookie is a cookie as storageState spells it. Expires is in Unix seconds, or -1 where it has no date.
type Cookie = profile.Cookie

// CookiesInput is the input of Cookies.
type CookiesInput struct {
	URL  string `json:"url,omitempty" arg:"URL" help:"only the cookies of this page's host"`
	Name string `json:"name,omitempty" help:"only the cookies of this name"`
	Common
}

// CookiesResult lists cookies. Their values are masked unless Reveal is set.
type CookiesResult struct {
	Cookies []Cookie `json:"cookies"`
	Report
}

func (r CookiesResult) String() string {
	lines := make([]string, len(r.Cookies))
	for i, cookie := range r.Cookies {
		lines[i] = cookie.String()
	}
	return cmp.Or(strings.Join(lines, "\n"), "no cookies")
}

// Cookies lists the session's cookies.
func (s *Session) Cookies(ctx context.Context, in CookiesInput) (CookiesResult, error) {
	return cookiesOp().call(ctx, s, in)
}

func cookiesOp() declaration[CookiesInput, CookiesResult] {
	return declaration[CookiesInput, CookiesResult]{
		Spec: Spec{
			Name: "cookies", Aliases: []string{"cookies list", "cookies get"}, Group: "Observe", Timeout: actTimeout, ReadOnly: true,
			Summary: "List the session's cookies; values are masked unless --reveal", Examples: []string{"cookies", "cookies localhost:5173 --name sid"},
		},
		handle: func(ctx context.Context, c *call, in *CookiesInput) (CookiesResult, error) {
			browser, filter, err := c.cookieFilter(ctx, in)
			if err != nil {
				return CookiesResult{}, err
			}
			cookies, err := filter.find(ctx, browser)
			return c.showCookies(cookies), err
		},
	}
}

func (c *call) showCookies(cookies []Cookie) CookiesResult {
	for i := range cookies {
		cookies[i].Value = c.mask.Secret(cookies[i].Value)
	}
	return CookiesResult{Cookies: cookies}
}

// cookieFilter picks cookies by host and name. Its zero value picks all.
type cookieFilter struct{ host, name string }

func (c *call) cookieFilter(ctx context.Context, in *CookiesInput) (*page.Context, cookieFilter, error) {
	filter := cookieFilter{name: in.Name}
	if in.URL != "" {
		site, err := c.cookieURL(in.URL)
		if err != nil {
			return nil, filter, err
		}
		filter.host = site.Hostname()
	}
	browser, err := c.running(ctx)
	return browser, filter, err
}

func (f cookieFilter) matches(cookie Cookie) bool {
	return (f.name == "" || cookie.Name == f.name) && (f.host == "" || cookie.VisibleTo(f.host))
}

func (f cookieFilter) find(ctx context.Context, browser *page.Context) ([]Cookie, error) {
	cookies, err := profile.Cookies(ctx, browser)
	return slices.DeleteFunc(cookies, func(cookie Cookie) bool { return !f.matches(cookie) }), err
}

// cookieURL returns the scheme and host of a page that can have cookies.
func (c *call) cookieURL(text string) (*url.URL, error) {
	to, err := c.address(text)
	if err != nil {
		return nil, err
	}
	scheme, rest, _ := strings.Cut(to.URL, "://")
	if scheme != "http" && scheme != "https" {
		return nil, fault.New(fault.Usage, "%.80q has no cookies", text).WithHint("give --url, such as localhost:5173")
	}
	host, _, _ := strings.Cut(rest, "/")
	return &url.URL{Scheme: scheme, Host: host}, nil
}

// SetCookieInput is the input of SetCookie.
type SetCookieInput struct {
	Name         string   `json:"name" arg:"NAME" help:"the cookie's name"`
	Value        string   `json:"value" arg:"VALUE" stdin:"dash" help:"its value; - reads standard input"`
	URL          string   `json:"url,omitempty" help:"the page whose host gets it; by default the current tab's"`
	Domain       string   `json:"domain,omitempty" help:"the host that gets it; with a leading dot, its subdomains too"`
	Path         string   `json:"path,omitempty" help:"the path under which it is sent (default /)"`
	Expires      float64  `json:"expires,omitempty" help:"when it ends, in Unix seconds; by default it has no date"`
	MaxAge       Duration `json:"maxAge,omitempty" help:"how long it lasts, such as 24h"`
	HTTPOnly     bool     `json:"httpOnly,omitempty" help:"hide it from scripts"`
	Secure       bool     `json:"secure,omitempty" help:"send it over https alone, which an https URL implies"`
	SameSite     string   `json:"sameSite,omitempty" enum:"Lax,Strict,None" help:"whether other sites' requests carry it (default Lax)"`
	PartitionKey string   `json:"partitionKey,omitempty" help:"make it a partitioned cookie of frames under this top-level site, such as https://example.com"`
	Common
}

// SetCookie sets one cookie and returns it.
func (s *Session) SetCookie(ctx context.Context, in SetCookieInput) (CookiesResult, error) {
	return cookiesSetOp().call(ctx, s, in)
}

func cookiesSetOp() declaration[SetCookieInput, CookiesResult] {
	return declaration[SetCookieInput, CookiesResult]{
		Spec: Spec{
			Name: "cookies set", Group: "Session", Scope: StartsSession, Timeout: loadTimeout,
			Summary: "Set a cookie", Examples: []string{"cookies set theme dark --url localhost:5173"},
		},
		handle: setCookie,
	}
}

func setCookie(ctx context.Context, c *call, in *SetCookieInput) (CookiesResult, error) {
	cookie, err := c.describedCookie(ctx, in)
	if err != nil {
		return CookiesResult{}, err
	}
	browser, err := c.started(ctx)
	if err != nil {
		return CookiesResult{}, err
	}
	refused, err := profile.SetCookies(ctx, browser, []Cookie{cookie})
	if len(refused) > 0 {
		err = fault.New(fault.NoEffect, "the browser refused the cookie %.80q for %s", cookie.Name, cookie.Domain).
			WithHint("a name and value have at most 4,096 bytes and no semicolon, control character or outer space; " +
				"--same-site none, --partition-key and the prefixes __Secure- and __Host- need --secure")
	}
	return c.showCookies([]Cookie{cookie}), err
}

func (c *call) describedCookie(ctx context.Context, in *SetCookieInput) (Cookie, error) {
	cookie := Cookie{
		Name: in.Name, Value: in.Value, Domain: in.Domain, Path: in.Path, Expires: in.Expires,
		HTTPOnly: in.HTTPOnly, Secure: in.Secure, SameSite: in.SameSite, PartitionKey: strings.TrimSuffix(in.PartitionKey, "/"),
	}
	if in.MaxAge != 0 {
		cookie.Expires = float64(time.Now().Add(in.MaxAge.or(0)).UnixMilli()) / 1000
	}
	pageURL := in.URL
	if pageURL == "" && in.Domain == "" {
		tab, err := c.pickTab(ctx)
		if fault.Is(err, fault.NoSession) || c.Tab == "" && fault.Is(err, fault.NoTab) {
			err = fault.From(err).WithHint("give --url, or `open URL` first")
		}
		if err != nil {
			return cookie, err
		}
		pageURL = tab.URL()
	}
	if pageURL != "" {
		site, err := c.cookieURL(pageURL)
		if err != nil {
			return cookie, err
		}
		cookie.URL = site.String()
	}
	cookie, err := cookie.Normalize()
	switch {
	case err != nil:
		return cookie, cookiesSetOp().operation().misused("%w", err)
	case cookie.Expired():
		return cookie, fault.New(fault.Usage, "the cookie would have expired already").
			WithHint("--expires is a time in Unix seconds and --max-age a span such as 24h; `cookies clear --name` removes a cookie")
	}
	return cookie, nil
}

// ClearCookiesInput is the input of ClearCookies.
type ClearCookiesInput CookiesInput

// ClearCookiesResult says how many cookies were removed.
type ClearCookiesResult struct {
	Cleared int `json:"cleared"`
	Report
}

func (r ClearCookiesResult) String() string { return fmt.Sprintf("cookies cleared: %d", r.Cleared) }

// ClearCookies removes the session's cookies: all, or those of a host or a name.
func (s *Session) ClearCookies(ctx context.Context, in ClearCookiesInput) (ClearCookiesResult, error) {
	return cookiesClearOp().call(ctx, s, in)
}

func cookiesClearOp() declaration[ClearCookiesInput, ClearCookiesResult] {
	return declaration[ClearCookiesInput, ClearCookiesResult]{
		Spec: Spec{
			Name: "cookies clear", Group: "Session", Timeout: actTimeout,
			Summary: "Remove all cookies, or those of a host or a name", Examples: []string{"cookies clear", "cookies clear --name sid"},
		},
		handle: clearCookies,
	}
}

func clearCookies(ctx context.Context, c *call, in *ClearCookiesInput) (ClearCookiesResult, error) {
	browser, filter, err := c.cookieFilter(ctx, (*CookiesInput)(in))
	if err != nil {
		return ClearCookiesResult{}, err
	}
	refused := profile.ForgetRefused(browser, filter.matches)
	if filter == (cookieFilter{}) {
		cleared, err := profile.ClearCookies(ctx, browser)
		return ClearCookiesResult{Cleared: cleared + refused}, err
	}
	cookies, err := filter.find(ctx, browser)
	if len(cookies) > 0 {
		err = profile.DeleteCookies(ctx, browser, cookies)
	} else if err == nil && refused == 0 {
		err = fault.New(fault.NotFound, "no cookie matches").WithHint("`cookies` lists them; --name picks one by name")
	}
	return ClearCookiesResult{Cleared: len(cookies) + refused}, err
}
