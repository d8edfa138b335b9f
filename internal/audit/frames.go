package audit

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	// mostFrames bounds the frames of one document that are audited.
	mostFrames = 20
	// framePatience is how long a frame may take to show a sign of life. One hung advert must not cost the whole audit.
	framePatience = 5 * time.Second
	// intoFrame joins a frame's target to one inside it.
	intoFrame = " >> "
)

// document is what the rules found in one frame, the top one included.
type document struct {
	Title    string
	Findings []Finding
	CutShort []string
	Vitals   *Vitals
	Frames   []embedded

	frame *page.Frame
	// The document is that of outer's frame at index.
	outer *document
	index int
	// scrolling is held while one of its frames is scrolled to.
	scrolling sync.Mutex
}

// embedded is a visible frame, as the document around it sees it.
type embedded struct {
	Selector string
	// Embedding goes from that document's script to the frame's.
	Embedding json.RawMessage
}

// add takes over a document's findings, and those of the frames in it. path leads into the document, and is empty for the top one.
func (v *View) add(ctx context.Context, found *document, path string) {
	v.documents = append(v.documents, marked{found.frame, len(v.Findings), len(found.Findings)})
	v.CutShort = appendNew(v.CutShort, found.CutShort...)
	for _, finding := range found.Findings {
		v.Findings = append(v.Findings, finding.behind(path))
	}
	inner := make([]*document, len(found.Frames))
	failures := make([]error, len(found.Frames))
	var group sync.WaitGroup
	for i := range min(len(inner), mostFrames) {
		group.Go(func() { inner[i], failures[i] = found.inspectFrame(ctx, i) })
	}
	group.Wait()
	for i, frame := range found.Frames {
		if i >= mostFrames || failures[i] != nil {
			v.Unaudited = append(v.Unaudited, path+frame.Selector)
		} else if inner[i] != nil {
			v.add(ctx, inner[i], path+frame.Selector+intoFrame)
		}
	}
}

// inspectFrame returns nil for a frame that shows no page.
func (d *document) inspectFrame(ctx context.Context, index int) (*document, error) {
	brief, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	element, err := d.frame.CallObject(brief, script(), "auditFrameElement", index)
	if err != nil {
		return nil, err
	}
	defer d.frame.Release(element)
	frame, err := d.frame.ContentFrame(brief, element)
	if err != nil || frame == nil {
		return nil, err
	}
	inner, embedding, state := &document{frame: frame, outer: d, index: index}, d.Frames[index].Embedding, ""
	if err := frame.Call(brief, script(), "auditFrameState", &state, embedding); err != nil || state == "no page" {
		return nil, err
	}
	if state == "old size" {
		if err := inner.awaitResize(ctx, embedding); err != nil {
			return nil, err
		}
	}
	return inner, frame.Call(ctx, script(), "auditFrame", inner, embedding)
}

// awaitResize scrolls to the frame for a moment: one in another process gets a new size only while it is on the screen.
func (d *document) awaitResize(ctx context.Context, embedding json.RawMessage) error {
	d.outer.scrolling.Lock()
	defer d.outer.scrolling.Unlock()
	ctx, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	for at := d; at.outer != nil; at = at.outer {
		at.outer.frame.Start(ctx, script(), "auditShowFrame", at.index)
		defer at.outer.frame.Tidy(script(), "auditScrollBack")
	}
	return d.frame.Call(ctx, script(), "auditFrameResized", nil, embedding)
}

// behind returns the finding with targets that work from the top document.
func (f Finding) behind(path string) Finding {
	f.Selector = path + f.Selector
	for i := range f.Also {
		f.Also[i] = path + f.Also[i]
	}
	// An image's address is one cause wherever it is used.
	if f.Rule != "broken-image" {
		f.Cause = path + f.Cause
	}
	return f
}

// isIn reports whether the finding lies in one of the frames.
func (f *Finding) isIn(frames []string) bool {
	return slices.ContainsFunc(frames, func(frame string) bool { return strings.HasPrefix(f.Selector, frame+intoFrame) })
}
