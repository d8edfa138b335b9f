package profile

import (
	"slices"
	"sync"

	"github.com/vera-browser/vera-browser/internal/page"
)

// refusedCookies are saved ones that this browser has not taken. Another may, so they stay in the profile.
type refusedCookies struct {
	mu   sync.Mutex // guards list
	list []Cookie
}

func (r *refusedCookies) keep(cookies []Cookie) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = overlay(r.list, cookies, Cookie.identity, newer)
}

// forget drops those that have expired or that match, and returns the others.
func (r *refusedCookies) forget(matches func(Cookie) bool) []Cookie {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = slices.DeleteFunc(r.list, func(c Cookie) bool { return c.Expired() || matches(c) })
	return slices.Clone(r.list)
}

// beside adds them to the browser's cookies, each of which replaces its namesake for good.
func (r *refusedCookies) beside(held []Cookie) []Cookie {
	return append(held, r.forget(func(c Cookie) bool {
		return slices.ContainsFunc(held, func(other Cookie) bool { return other.identity() == c.identity() })
	})...)
}

// ForgetRefused removes the cookies that match from those that only the profile holds, and counts them.
func ForgetRefused(browser *page.Context, matches func(Cookie) bool) (count int) {
	page.State[refusedCookies](browser).forget(func(c Cookie) bool {
		if matches(c) {
			count++
		}
		return matches(c)
	})
	return count
}
