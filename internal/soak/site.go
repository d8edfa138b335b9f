//go:build linux

package main

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"sync"
)

// site is one origin that every session is logged in to under its own name.
type site struct {
	*httptest.Server
	report *report

	mu     sync.Mutex // guards orders
	orders map[string]int
}

const (
	loginPage = `<title>%[1]s</title><script>
localStorage.user = document.title;
const opening = indexedDB.open("auth");
opening.onupgradeneeded = () => opening.result.createObjectStore("tokens").put(document.title, "user");
</script>`
	// Each visit writes to local storage, so that profiles are being saved when faults strike.
	orderPage = `<title>%[1]s</title><body style="background: #%[2]s"><h1>%[1]s</h1><input aria-label=Note>
<button onclick="fetch('/order' + location.search, {method: 'POST'})">Order</button>
<script>localStorage.last = document.title</script>`
)

func newSite(r *report) *site {
	s := &site{report: r, orders: map[string]int{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "user", Value: r.FormValue("user")})
		servePage(w, loginPage, html.EscapeString(r.FormValue("user")))
	})
	mux.HandleFunc("GET /page", func(w http.ResponseWriter, r *http.Request) {
		s.checkUser(r)
		servePage(w, orderPage, html.EscapeString(r.FormValue("title")), html.EscapeString(r.FormValue("colour")))
	})
	mux.HandleFunc("POST /order", func(_ http.ResponseWriter, r *http.Request) {
		s.checkUser(r)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.orders[r.FormValue("title")]++; s.orders[r.FormValue("title")] > 1 {
			s.report.violation("the click on %s was replayed", r.FormValue("title"))
		}
	})
	s.Server = httptest.NewServer(mux)
	return s
}

func servePage(w http.ResponseWriter, format string, values ...any) {
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprintf(w, format, values...)
}

func (s *site) checkUser(r *http.Request) {
	want := ""
	if user := r.FormValue("user"); user != "" {
		want = "user=" + user
	}
	if got := r.Header.Get("Cookie"); got != want {
		s.report.violation("%s was asked for with the cookie %q, not %q", r.FormValue("title"), got, want)
	}
}

func (s *site) ordered(title string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.orders[title] > 0
}
