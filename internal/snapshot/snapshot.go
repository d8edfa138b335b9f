// Package snapshot shows a page as an outline of roles, names, text and refs.
package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Options choose what a snapshot shows. The zero value shows the whole page.
type Options struct {
	Target      target.Plan
	Interactive bool
	Compact     bool
	Depth       int
	Find        string
	Delta       bool
	URLs        bool
	Boxes       bool // list the usable elements with their boxes, instead of the outline
	Reveal      bool
	MaxChars    int // 0 for no limit
	Page        int

	known []string // the refs of fields whose values a delta passes over
}

// Check refuses options that make no sense.
func (o Options) Check() error {
	if o.Depth < 0 {
		return fault.New(fault.Usage, "--depth cannot be negative").WithHint("--depth 1 shows the outermost level")
	}
	if o.Boxes && (o.Delta || o.Find != "" || o.Depth > 0) {
		return fault.New(fault.Usage, "--boxes is a flat list, and cannot go with --delta, --find or --depth").WithHint("narrow it with --target")
	}
	return CheckBudget(o.MaxChars, o.Page)
}

// Snapshot is one page of an outline.
type Snapshot struct {
	Excerpt
	Title string
	Notes []string
	Refs  []Ref // with Boxes
}

// history is what a tab's deltas are taken against.
type history struct {
	mu          sync.Mutex // guards all below
	whole, part latest
	partTarget  string
}

type latest struct {
	previous, last *tree
	// behind is the page as it was before last's modal opened.
	behind *tree
}

// moveOn makes now the last tree, and returns what to compare it with. A modal that is shown alone has not taken the page away.
func (l *latest) moveOn(now *tree) (before *tree) {
	before, behind := l.last, l.behind
	*l = latest{last: now}
	switch {
	case before == nil || before.doc != now.doc:
	case now.modal && before.modal:
		l.behind = behind
	case now.modal:
		l.behind, before = before, &tree{doc: now.doc}
	case before.modal && behind != nil:
		before = &tree{doc: now.doc, nodes: slices.Concat(before.nodes, behind.nodes)}
	}
	return before
}

// record notes a new tree and returns the one before. A later page of a delta is still the
// same delta, so it moves nothing on.
func (h *history) record(now *tree, options Options) *tree {
	h.mu.Lock()
	defer h.mu.Unlock()
	slot := &h.whole
	if !options.Target.IsZero() {
		if slot = &h.part; h.partTarget != options.Target.Source {
			h.part, h.partTarget = latest{}, options.Target.Source
		}
	}
	if options.Delta && options.Page > 1 {
		return slot.previous
	}
	before := slot.moveOn(now)
	if options.Delta {
		slot.previous = before
	}
	return before
}

// Take reads the tab and renders it.
func Take(ctx context.Context, tab *page.Tab, options Options) (Snapshot, error) {
	now, err := read(ctx, tab, options.Target, readOptions{URLs: options.URLs, Boxes: options.Boxes})
	if err != nil {
		return Snapshot{}, err
	}
	masker := redact.Masker{Reveal: options.Reveal}
	taken := Snapshot{Title: masker.Text(now.title), Notes: now.notes}
	var text string
	if options.Boxes {
		taken.Refs = appendRefs([]Ref{}, now.nodes, masker)
		text = listRefs(taken.Refs)
	} else {
		text, taken.Notes = compose(page.State[history](tab).record(now, options), now, options)
	}
	if taken.Excerpt, err = Cut(text, options.MaxChars, options.Page); taken.Note() != "" {
		taken.Notes = append(taken.Notes, taken.Note()+", --find TEXT the lines with that text")
	}
	return taken, err
}

const noEarlierSnapshot = "there is no earlier snapshot of this page, so this is the whole of it"

func compose(before, now *tree, options Options) (text string, notes []string) {
	notes = append(notes, now.notes...)
	if options.Delta && (before == nil || before.doc != now.doc) {
		options.Delta = false
		notes = append(notes, noEarlierSnapshot)
	}
	linesOf := func(t *tree) ([]line, int) {
		rendered := render(t.nodes, options)
		if strings.TrimSpace(options.Find) != "" {
			return find(rendered.lines, options.Find), rendered.tooDeep
		}
		return rendered.lines, rendered.tooDeep
	}
	lines, tooDeep := linesOf(now)
	if tooDeep > 0 {
		notes = append(notes, fmt.Sprintf("--depth %d leaves out %d deeper nodes and what is in them", options.Depth, tooDeep))
	}
	switch {
	case options.Delta:
		earlier, _ := linesOf(before)
		if text = delta(earlier, lines); text == "" {
			notes = append(notes, "nothing has changed since the last snapshot")
		}
		return text, notes
	case len(lines) == 0 && options.Find != "":
		notes = append(notes, fmt.Sprintf("no line holds %q", options.Find))
	case len(lines) == 0:
		notes = append(notes, "there is nothing to show: no visible text or control")
	}
	return joinLines(lines), notes
}

// Baseline makes sure that a later Delta has something to compare with. Call it before an
// action; it reads the page only if no snapshot of its document has been taken.
func Baseline(ctx context.Context, tab *page.Tab) error {
	h := page.State[history](tab)
	h.mu.Lock()
	last := h.whole.last
	h.mu.Unlock()
	if last != nil && last.epoch == tab.Main().Document() {
		return nil
	}
	now, err := read(ctx, tab, target.Plan{}, readOptions{})
	if err == nil {
		h.record(now, Options{})
	}
	return err
}

// Delta returns what has changed since the last snapshot or Baseline, in at most about
// maxChars characters; on a new page, the start of its snapshot. It is "" if nothing has.
// A new value is no change in the fields whose refs are known.
func Delta(ctx context.Context, tab *page.Tab, maxChars int, known []string) (string, error) {
	taken, err := Take(ctx, tab, Options{Delta: true, MaxChars: maxChars, known: known})
	if taken.Text != "" && !slices.Contains(taken.Notes, noEarlierSnapshot) {
		taken.Text = "changes (+ new, - gone, = unchanged):\n" + taken.Text
	}
	if taken.Pages > 1 {
		taken.Text += "\n… there is more; `snapshot` shows the page"
	}
	return taken.Text, err
}
