// Package logs keeps what a tab's pages said and asked for, from before their first script,
// with their frames and workers. All that it hands out is masked unless Reveal is asked for.
package logs

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/vera-browser/vera-browser/internal/page"
)

// Each tab keeps this many messages and this many requests, in at most this much memory for each.
const (
	mostEntries = 2000
	mostBytes   = 3 << 20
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

type entry interface {
	size() int
	isProblem() bool
}

// buffer drops its oldest entries when full, but problems last: a flood must not hide its cause.
type buffer[T entry] struct {
	entries []T
	bytes   int // an estimate between two trims
	dropped int
}

// add returns the entries that had to go.
func (b *buffer[T]) add(added T) (gone []T) {
	b.entries = append(b.entries, added)
	b.bytes += added.size()
	if len(b.entries) <= mostEntries && b.bytes <= mostBytes {
		return nil
	}
	var problems, others usage
	for _, e := range b.entries {
		usageOf(e, &problems, &others).change(1, e.size())
	}
	// A tenth goes at once, so that a flood costs constant time an entry.
	b.entries = slices.DeleteFunc(b.entries, func(e T) bool {
		own := usageOf(e, &problems, &others)
		total := usage{problems.count + others.count, problems.bytes + others.bytes}
		if !total.exceeds(90) || !own.exceeds(45) {
			return false
		}
		own.change(-1, e.size())
		gone = append(gone, e)
		return true
	})
	b.bytes = problems.bytes + others.bytes
	b.dropped += len(gone)
	return gone
}

type usage struct{ count, bytes int }

func usageOf(e entry, problems, others *usage) *usage {
	if e.isProblem() {
		return problems
	}
	return others
}

func (u *usage) change(sign, bytes int) { u.count, u.bytes = u.count+sign, u.bytes+sign*bytes }

func (u *usage) exceeds(percent int) bool {
	return u.count > mostEntries*percent/100 || u.bytes > mostBytes*percent/100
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
