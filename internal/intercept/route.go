package intercept

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Route answers or aborts the requests that match its pattern, which then reach no server.
type Route struct {
	Pattern string
	// Method is empty for any.
	Method      string
	Abort       bool
	Status      int
	ContentType string
	Body        []byte

	matcher *regexp.Regexp
}

func (r Route) String() string {
	answer := fmt.Sprintf("%d, %d bytes of %s", r.Status, len(r.Body), r.ContentType)
	if r.Abort {
		answer = "abort"
	}
	return strings.TrimSpace(r.Method + " " + r.Pattern + " -> " + answer)
}

// CompileGlob reads a pattern. Without a star it is any part of the URL. With one it must reach the
// URL's end, or the end of its path. A star is any text, and {a,b} is either.
func CompileGlob(glob string) (*regexp.Regexp, error) {
	var source strings.Builder
	depth := 0
	for _, r := range strings.ReplaceAll(glob, "/**/", "/\x00") {
		switch {
		case r == '*':
			source.WriteString(".*")
		case r == 0:
			source.WriteString("(?:.*/)?")
		case r == '{':
			depth++
			source.WriteString("(?:")
		case r == '}' && depth > 0:
			depth--
			source.WriteString(")")
		case r == ',' && depth > 0:
			source.WriteString("|")
		case r == ' ' || r > '~': // As the browser spells it in a URL.
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&source, "%%%02X", b)
			}
		default:
			source.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	expression := source.String()
	if strings.Contains(glob, "*") {
		expression += `(?:\?.*)?$`
	}
	if strings.HasPrefix(glob, "http://") || strings.HasPrefix(glob, "https://") {
		expression = "^" + expression
	}
	matcher, err := regexp.Compile(expression)
	if err != nil || glob == "" {
		return nil, fault.New(fault.Usage, "cannot read the pattern %q: it is empty, or a brace is left open", glob).
			WithHint("write a part of the URL (/api/users) or a glob ('**/*.{png,jpg}')")
	}
	return matcher, nil
}

// NewRoute checks a route and gives it its defaults.
func NewRoute(route Route) (_ *Route, err error) {
	if route.matcher, err = CompileGlob(route.Pattern); err != nil {
		return nil, err
	}
	route.Method, route.Status = strings.ToUpper(route.Method), cmp.Or(route.Status, http.StatusOK)
	if route.Status < 200 || route.Status > 599 || route.Status == http.StatusProxyAuthRequired {
		return nil, fault.New(fault.Usage, "cannot answer with status %d", route.Status).WithHint("give one from 200 to 599, other than 407")
	}
	if route.ContentType = cmp.Or(route.ContentType, guessType(route)); !httpguts.ValidHeaderFieldValue(route.ContentType) {
		return nil, fault.New(fault.Usage, "the content type is not one line of text").WithHint("give one such as application/json")
	}
	return &route, nil
}

// AddRoute puts a route from NewRoute ahead of the others, in place of one with its pattern and method.
func (r *Reach) AddRoute(route *Route) {
	r.mu.Lock()
	others := slices.DeleteFunc(slices.Clone(r.routes), func(old *Route) bool { return old.Pattern == route.Pattern && old.Method == route.Method })
	r.routes = append([]*Route{route}, others...)
	r.mu.Unlock()
	r.refresh()
}

// guessType goes by the pattern for what browsers refuse under another type, and else by the body.
func guessType(route Route) string {
	switch {
	case strings.HasSuffix(route.Pattern, ".css"):
		return "text/css; charset=utf-8"
	case strings.HasSuffix(route.Pattern, ".js"), strings.HasSuffix(route.Pattern, ".mjs"):
		return "text/javascript; charset=utf-8"
	case json.Valid(bytes.TrimPrefix(route.Body, []byte("\ufeff"))):
		return "application/json"
	}
	return http.DetectContentType(route.Body)
}

// RemoveRoutes removes those with a pattern, or all for none, and returns how many there were.
func (r *Reach) RemoveRoutes(pattern string) int {
	r.mu.Lock()
	before := len(r.routes)
	r.routes = slices.DeleteFunc(slices.Clone(r.routes), func(route *Route) bool { return pattern == "" || route.Pattern == pattern })
	removed := before - len(r.routes)
	r.mu.Unlock()
	r.refresh()
	return removed
}

// Routes returns the routes, the newest first. They are not to be changed.
func (r *Reach) Routes() []*Route {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.routes
}

func (r *Reach) routeFor(method, address string) *Route {
	for _, route := range r.Routes() {
		if (route.Method == "" || route.Method == method) && route.matcher.MatchString(address) {
			return route
		}
	}
	return nil
}

// routedMethod is, for a CORS preflight, the method that it asks about.
func (p *paused) routedMethod() string {
	return cmp.Or(p.header("Access-Control-Request-Method"), p.Request.Method)
}

// answerByRoute adds what CORS asks for, so that a mock for another origin can be read.
func (f *fence) answerByRoute(ctx context.Context, p *paused, route *Route) {
	header := http.Header{}
	if origin := p.header("Origin"); origin != "" {
		header.Set("Access-Control-Allow-Origin", origin)
		header.Set("Access-Control-Allow-Credentials", "true")
	}
	switch {
	case route.Abort:
		f.fail(ctx, p, fault.New(fault.Blocked, "aborted by the route %s", route.Pattern).WithHint("`unroute` removes it"))
	case p.header("Access-Control-Request-Method") != "":
		header.Set("Access-Control-Allow-Methods", p.routedMethod())
		header.Set("Access-Control-Allow-Headers", p.header("Access-Control-Request-Headers"))
		header.Set("Access-Control-Max-Age", "0")
		f.fulfil(ctx, p, http.StatusNoContent, header, nil)
	default:
		header.Set("Content-Type", route.ContentType)
		header.Set("Cache-Control", "no-store")
		if !p.give(bufferedResponse(route.Status, header, route.Body)) {
			f.fulfil(ctx, p, route.Status, header, route.Body)
		}
	}
}
