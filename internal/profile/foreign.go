package profile

import (
	"cmp"
	"context"
	_ "embed" // the page script
	"fmt"
	"maps"
	"sync"

	"github.com/vera-browser/vera-browser/internal/page"
)

//go:embed js/holds.js
var holdsSource string

var holdsScript = &page.Script{Source: holdsSource}

// foreignFrames finds out whether any frame from another site than its tab's stores something. Chrome
// keeps that apart for each embedding site, and storageState has no place for it, so the user is told.
type foreignFrames struct {
	mu   sync.Mutex // guards the rest
	open map[*page.Frame]*foreignDocument
	// storing is the first origin that was seen to store something, and unasked the first that left before we knew.
	storing, unasked string
}

type foreignDocument struct {
	origin string
	asked  bool
}

// navigated notes a frame's new document, and reports whether it is foreign, as all inside a foreign one is.
func (f *foreignFrames) navigated(frame *page.Frame, origin string, otherSite bool) (foreign bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.open, func(other *page.Frame, document *foreignDocument) bool {
		gone := other == frame || other.Detached() || other.Tab().Err() != nil
		if gone && !document.asked {
			f.unasked = cmp.Or(f.unasked, document.origin)
		}
		return gone
	})
	if !otherSite && f.open[frame.Parent()] == nil {
		return false
	}
	if f.open == nil {
		f.open = map[*page.Frame]*foreignDocument{}
	}
	f.open[frame] = &foreignDocument{origin: origin}
	return true
}

// ask looks into the open frames, until one is known to store something.
func (f *foreignFrames) ask(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, busyPage)
	defer cancel()
	var asking sync.WaitGroup
	defer asking.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.storing != "" {
		return
	}
	for frame, document := range f.open {
		asking.Go(func() {
			var holds bool
			if frame.Detached() || frame.Call(ctx, holdsScript, "holdsStorage", &holds) != nil {
				return
			}
			f.mu.Lock()
			defer f.mu.Unlock()
			if document.asked = true; holds {
				f.storing = cmp.Or(f.storing, document.origin)
			}
		})
	}
}

// notes also counts, at a last save, the frames that could not be asked.
func (f *foreignFrames) notes(last bool) []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	example := f.storing
	if last {
		example = cmp.Or(example, f.unasked)
		for _, document := range f.open {
			if !document.asked {
				example = cmp.Or(example, document.origin)
			}
		}
	}
	if example == "" {
		return nil
	}
	return []string{fmt.Sprintf("the local storage and IndexedDB of frames from other sites, such as %s, are not saved; their cookies are", example)}
}
