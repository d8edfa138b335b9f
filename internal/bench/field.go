//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/browsertest"
)

const (
	// From slowTurn three turns are enough, and from verySlowTurn the first, which then needs no warming up.
	slowTurn     = time.Second
	verySlowTurn = 4 * time.Second
	turnLimit    = 2 * time.Minute
)

var (
	columns    = []string{"CLI", "MCP", "Go", "raw", "agent-browser", "Playwright", "Playwright-MCP"}
	errSitsOut = errors.New("no such work")
)

// contender does work on a browser of its own.
type contender interface {
	open(ctx context.Context, url string) error
	do(ctx context.Context, w work, t turn) (output string, err error)
	// pid is the process whose memory is reported, or 0.
	pid(ctx context.Context) int
	close()
}

// turn fills the blanks of a work.
type turn struct {
	URL  string `json:"url"`
	N    int    `json:"n"`
	Out  string `json:"out"`
	File string `json:"file"`
}

func (t turn) fill(text string) string {
	return strings.NewReplacer("{url}", t.URL, "{n}", strconv.Itoa(t.N), "{bit}", strconv.Itoa(t.N%2), "{out}", t.Out, "{file}", t.File).Replace(text)
}

func (t turn) json(input object) json.RawMessage {
	if input == nil {
		input = object{}
	}
	data, _ := json.Marshal(input)
	return []byte(t.fill(string(data)))
}

type entrant struct {
	contender
	name    string
	browser *browsertest.Browser
	// showing is the page that it has open, and peakKB its most memory so far, by page.
	showing string
	peakKB  map[string]int
}

type field struct {
	settings
	entrants []*entrant
}

func enter(ctx context.Context, s settings) (*field, error) {
	f := &field{settings: s}
	starters := map[string]func(context.Context, settings, string) (contender, error){
		"CLI": startCLI, "MCP": startOurMCP, "Go": startLibrary, "raw": startRaw,
		"agent-browser": startAgentBrowser, "Playwright": startPlaywright, "Playwright-MCP": startPlaywrightMCP,
	}
	for _, name := range s.who {
		if starters[name] == nil {
			return f, fmt.Errorf("there is no contender %q", name)
		}
		browser, err := browsertest.Launch("0")
		if err != nil {
			return f, err
		}
		e := &entrant{name: name, browser: browser, peakKB: map[string]int{}}
		f.entrants = append(f.entrants, e)
		port := browser.Port()
		if s.delay > 0 {
			if port, err = delayedPort(ctx, port, s.delay); err != nil {
				return f, err
			}
		}
		if e.contender, err = starters[name](ctx, s, "http://127.0.0.1:"+port); err != nil {
			e.contender = nil
			return f, fmt.Errorf("starting %s: %w", name, err)
		}
	}
	return f, nil
}

func (f *field) leave() {
	for _, e := range f.entrants {
		if e.contender != nil {
			e.close()
		}
		e.browser.Kill()
	}
}

// score is one contender's showing in one row.
type score struct {
	times []time.Duration
	chars int
	err   error
}

func (s score) median() time.Duration {
	return slices.Sorted(slices.Values(s.times))[len(s.times)/2]
}

func (s score) wantsMore() bool {
	return s.err == nil && (len(s.times) == 0 || s.median() < slowTurn || len(s.times) < 3 && s.median() < verySlowTurn)
}

func (f *field) race(ctx context.Context, w work, page, url string) map[string]*score {
	scores := map[string]*score{}
	for n := range f.turns + 1 {
		for _, e := range f.entrants {
			if scores[e.name] == nil {
				scores[e.name] = &score{}
			}
			if s := scores[e.name]; s.wantsMore() {
				e.takeTurn(ctx, w, turn{URL: url, N: n, Out: filepath.Join(f.scratch, "out"), File: filepath.Join(f.scratch, uploadName)}, s, f.pause)
			}
		}
	}
	for _, e := range f.entrants {
		e.peakKB[page] = peakKB(e.pid(ctx))
		if err := scores[e.name].err; errors.Is(err, errSitsOut) {
			delete(scores, e.name)
		} else if err != nil {
			fmt.Fprintf(os.Stderr, "%s, %s, %s: %.300s\n", w.name, page, e.name, err)
		}
	}
	return scores
}

func (e *entrant) takeTurn(ctx context.Context, w work, t turn, s *score, pause time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, turnLimit)
	defer cancel()
	wanted := t.URL
	if w.passing {
		wanted = "about:blank"
	}
	if e.showing != wanted {
		if s.err = e.open(ctx, wanted); s.err != nil {
			return
		}
		e.showing = wanted
	}
	start := time.Now()
	output, err := e.do(ctx, w, t)
	took := time.Since(start)
	written, _ := filepath.Glob(t.Out + "*")
	for _, path := range written {
		_ = os.RemoveAll(path)
	}
	if s.chars, s.err = len([]rune(output)), err; err != nil {
		return
	}
	if t.N > 0 || took >= verySlowTurn {
		s.times = append(s.times, took)
	}
	// The browser gets time to tidy up. The random part keeps turns from locking onto its frame clock.
	<-time.After(pause + rand.N(time.Second/60) + min(took/2, 200*time.Millisecond))
}
