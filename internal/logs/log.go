// Package logs keeps what a tab's pages said and asked for, from before their first script,
// with their frames and workers. All that it hands out is masked unless Reveal is asked for.
package logs

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/page"
)

// Position is a moment in a tab's logs. The zero value is the tab's beginning.
type Position int

// Explain returns the true cause of a request's failure where the browser's own word hides it, else nil.
type Explain func(url, browserError string) error

// log is one tab's.
type log struct {
	mu          sync.Mutex // guards all
	now         Position
	messages    buffer[*Message]
	requests    buffer[*exchange]
	lastRequest int
	byID        map[string]*exchange // the latest hop of each of the protocol's requests
	wires       map[string]*wire
	page        string // the top frame's URL
	documents   int
	loadBegan   Position
}

// Follow returns the hook that records a new target.
func Follow(explain Explain) func(*page.Target) {
	return func(target *page.Target) {
		if tab := tabOf(target); tab != nil {
			l := page.State[log](tab)
			l.followConsole(target, explain)
			l.followNetwork(target, explain)
			target.Session.Go(context.Background(), "Log.enable", nil)
		}
	}
}

// tabOf gives a worker that belongs to no tab to the newest, which is likely to have started it.
func tabOf(target *page.Target) *page.Tab {
	if tabs := target.Context.Tabs(); target.Tab == nil && len(tabs) > 0 {
		return tabs[len(tabs)-1]
	}
	return target.Tab
}

// Mark returns the present moment.
func Mark(tab *page.Tab) Position {
	l := page.State[log](tab)
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now
}

// Load numbers the tab's present document, as Message.Load does.
func Load(tab *page.Tab) int {
	l := page.State[log](tab)
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.documents
}

// SinceLoad returns the moment just before the tab's present document was asked for.
func SinceLoad(tab *page.Tab) Position {
	l := page.State[log](tab)
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.loadBegan
}

// Query says how a log is read.
type Query struct {
	Since Position
	// Reveal leaves secrets unmasked.
	Reveal bool
	// Clear empties the log in the same step, so that nothing is missed.
	Clear bool
}

// on hands each event of a method to apply, under the log's lock.
func (l *log) on(target *page.Target, method string, apply func(event gjson.Result)) {
	target.Session.OnRaw(method, func(params json.RawMessage) {
		l.mu.Lock()
		defer l.mu.Unlock()
		apply(gjson.ParseBytes(params))
	})
}

// keep copies text, cut to a length, so that it holds on to no larger message.
func keep(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}
