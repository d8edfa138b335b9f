// Package transfer moves files between the caller's disk and a browser that does not share it.
package transfer

import (
	"context"
	_ "embed"
	"sync"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Limit is the most that one upload or one download carries.
const Limit = 256 << 20

//go:embed js/transfer.js
var source string

var script = &page.Script{Source: source}

// Position is a moment in a session's transfers.
type Position int

// Options say how a context treats downloads.
type Options struct {
	// Folder is where downloads go that no command has claimed. Where it is empty, downloads are refused.
	Folder string
	// Explain returns the true cause of a request's failure, or nil.
	Explain func(url string) error
}

// state is a context's.
type state struct {
	start    sync.Once
	options  Options
	context  *page.Context
	incoming string // the folder on the browser's disk
	// readingBack guards reader, and lets one download at a time change how the browser names its files.
	readingBack sync.Mutex
	reader      reader

	mu        sync.Mutex // guards the rest
	now       Position
	changed   chan struct{}
	tabs      []*page.Tab
	openers   map[string]string // by popup; a popup that only downloads may be gone before it is a tab
	downloads []*download
	omens     []omen
	claims    map[*page.Tab]*Claim
	unclaimed int    // since the last command
	readerID  string // the tab that reads a file back
}

// Follow returns the hook that makes a context's downloads and file choosers known.
func Follow(options Options) func(*page.Target) {
	return func(target *page.Target) {
		s := page.State[state](target.Context)
		s.start.Do(func() { s.followDownloads(target.Context, options) })
		if options.Folder == "" || target.Type == page.WorkerTarget {
			return
		}
		if target.Type == page.TabTarget {
			s.addTab(target.Tab)
		}
		s.followOmens(target)
		cdpclient.On(target.Session, "Page.fileChooserOpened", func(opened *chooser) { s.chooserOpened(target.Tab, opened) })
		target.Setup("Page.setInterceptFileChooserDialog", cdpclient.Params{"enabled": true})
	}
}

func stateOf(tab *page.Tab) *state { return page.State[state](tab.Context()) }

// Mark returns the present moment, at the start of a command.
func Mark(tab *page.Tab) Position {
	s := stateOf(tab)
	s.mu.Lock()
	defer s.mu.Unlock()
	flooded := s.unclaimed >= flood
	if s.unclaimed = 0; flooded {
		s.setUsualBehavior()
	}
	return s.now
}

// update changes the state under its lock, and wakes whoever waits.
func (s *state) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// await returns once holds, which runs under the lock, is true.
func (s *state) await(ctx context.Context, conn *cdpclient.Conn, holds func() bool) error {
	for {
		s.mu.Lock()
		if s.changed == nil {
			s.changed = make(chan struct{})
		}
		done, changed := holds(), s.changed
		s.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-conn.Done():
			return conn.Err()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func tooLarge(what string) error {
	return fault.New(fault.TooLarge, "%s is over the limit of %d MB", what, Limit>>20).
		WithHint("move it with an HTTP client such as curl; `cookies --reveal` gives the login")
}
