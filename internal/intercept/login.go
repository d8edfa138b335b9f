package intercept

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Login is the extra headers and the HTTP credentials for one origin.
type Login struct {
	Header      http.Header
	Credentials *url.Userinfo
}

// ParseLogin reads --header and --credentials.
func ParseLogin(headers []string, credentials string) (login Login, err error) {
	if login.Header, err = cdpclient.ParseHeaders(headers); err != nil {
		return Login{}, err
	}
	for name := range login.Header {
		managed := []string{"Host", "Content-Length", "Connection", "Keep-Alive", "Transfer-Encoding", "Te", "Trailer", "Upgrade", "Cookie2"}
		if slices.Contains(managed, name) || strings.HasPrefix(name, "Proxy-") {
			return Login{}, fault.New(fault.Usage, "cannot use --header %s: the browser sets that header itself", name).WithHint("leave it out")
		}
	}
	if credentials != "" {
		user, password, ok := strings.Cut(credentials, ":")
		if !ok {
			return Login{}, fault.New(fault.Usage, "cannot read --credentials: it has no colon").WithHint("write it as USER:PASSWORD")
		}
		login.Credentials = url.UserPassword(user, password)
	}
	return login, nil
}

// IsZero reports whether there is nothing to send.
func (l Login) IsZero() bool { return len(l.Header) == 0 && l.Credentials == nil }

// with returns l with the parts that newer has in place of its own.
func (l Login) with(newer Login) Login {
	if len(newer.Header) > 0 {
		l.Header = newer.Header
	}
	if newer.Credentials != nil {
		l.Credentials = newer.Credentials
	}
	return l
}

type logins struct {
	mu       sync.Mutex // guards byOrigin
	byOrigin map[string]Login
}

func (l *logins) set(origin string, login Login) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byOrigin == nil {
		l.byOrigin = map[string]Login{}
	}
	l.byOrigin[origin] = l.byOrigin[origin].with(login)
}

// SetLogin sends a login to the origin of a URL, and to no other. One for a listed tab
// holds for the session; one for a passing tab ends with it.
func (r *Reach) SetLogin(tab *page.Tab, pageURL string, login Login) error {
	if login.IsZero() {
		return nil
	}
	origin := address.Origin(pageURL)
	if origin == "" {
		return fault.New(fault.Usage, "--header and --credentials go to the opened origin, and this page has none").
			WithHint("give them with `open URL`")
	}
	origins := []string{origin}
	if host, _ := egress.HostOf(origin); host.Port == 80 && strings.HasPrefix(origin, "http:") {
		origins = append(origins, "https"+origin[len("http"):]) // The same site, once it has redirected to TLS.
	}
	kept := &r.logins
	if tab.Kind() != page.Listed {
		kept = &page.State[tabState](tab).logins
	}
	for _, origin := range origins {
		kept.set(origin, login)
	}
	r.refresh()
	return nil
}

// eachLogins visits the session's logins, then those of the tab's openers, then its own.
func (r *Reach) eachLogins(tab *page.Tab, visit func(map[string]Login)) {
	kept := &r.logins
	if tab != nil {
		r.eachLogins(tab.Opener(), visit)
		kept = &page.State[tabState](tab).logins
	}
	kept.mu.Lock()
	defer kept.mu.Unlock()
	visit(kept.byOrigin)
}

func (r *Reach) loginFor(tab *page.Tab, pageURL string) (login Login) {
	origin := address.Origin(pageURL)
	r.eachLogins(tab, func(byOrigin map[string]Login) { login = login.with(byOrigin[origin]) })
	return login
}

func (r *Reach) loginOrigins(tab *page.Tab) (origins []string) {
	r.eachLogins(tab, func(byOrigin map[string]Login) { origins = append(origins, slices.Sorted(maps.Keys(byOrigin))...) })
	return origins
}
