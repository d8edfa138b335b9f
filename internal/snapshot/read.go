package snapshot

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

var (
	//go:embed js/sight.js
	sightSource string
	//go:embed js/modal.js
	modalSource string
	//go:embed js/icon.js
	iconSource string
	//go:embed js/describe.js
	describeSource string
	//go:embed js/walk.js
	walkSource string
	//go:embed js/listeners.js
	listenersSource string
)

// Script holds the page functions that say what a visitor can see, such as sightOf.
var Script = &page.Script{Source: walkSource, Needs: []*page.Script{
	locate.Script, {Source: sightSource}, {Source: modalSource}, {Source: iconSource}, {Source: describeSource},
}}

// readOptions is the page script's SnapshotOptions.
type readOptions struct {
	Boxes bool `json:"boxes"`
	URLs  bool `json:"urls"`
}

// tree is a page as it was read, frames included.
type tree struct {
	doc   string
	epoch int
	title string
	modal bool
	nodes []*node
	notes []string
}

// walk is what the page script returns for one document.
type walk struct {
	Doc, Title string
	Modal      bool
	Nodes      []*node

	frame *page.Frame
	inner map[int]*walk // by the index of the iframe's node; nil for a frame that gave no answer
}

func read(ctx context.Context, tab *page.Tab, plan target.Plan, options readOptions) (*tree, error) {
	top := walk{frame: tab.Main()}
	findClickHandlers(ctx, top.frame)
	var err error
	if plan.IsZero() {
		err = CallMain(ctx, tab, Script, "snapshotDocument", &top, options)
	} else {
		var root locate.Element
		root, err = locate.OneWith(ctx, tab, plan, Script, "snapshotElement", &top, options)
		top.frame = root.Frame
	}
	if err != nil {
		return nil, err
	}
	t := &tree{doc: top.Doc, epoch: tab.Main().Document(), title: top.Title, modal: top.Modal}
	if t.modal {
		t.notes = append(t.notes, "a modal is open and is shown alone; --target body shows the page behind it too")
	}
	if err := top.complete(ctx, options); err != nil {
		return nil, err
	}
	t.nodes = fold(t.assemble(&top))
	return t, nil
}

// findClickHandlers tells the next walk of the frame which plain elements take clicks. It shares that walk's round trip.
func findClickHandlers(ctx context.Context, frame *page.Frame) {
	frame.Start(ctx, Script, "expectClickHandlers")
	frame.RunWithCommandLine(ctx, listenersSource)
}

// CallMain calls a function in the top frame, and again if the page navigates under it.
func CallMain(ctx context.Context, tab *page.Tab, script *page.Script, function string, out any, args ...any) error {
	return AcrossNavigations(func() error { return tab.Main().Call(ctx, script, function, out, args...) })
}

// AcrossNavigations calls read, and again if the page navigates under it.
func AcrossNavigations(read func() error) (err error) {
	const tries = 4
	for range tries {
		if err = read(); !errors.Is(err, page.ErrDocumentGone) {
			break
		}
	}
	return err
}

// frameLimit is how long a frame may take to answer. One hung advert must not cost the whole page.
const frameLimit = 3 * time.Second

// EachFrame calls visit, at once, with the frame of each iframe element. It returns for each
// whether that went well.
func EachFrame(ctx context.Context, iframes []locate.Element, visit func(ctx context.Context, i int, frame *page.Frame) error) []bool {
	// An outer frame must have the time to report a hung one inside it.
	limit := frameLimit
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*4/5)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	visited := make([]bool, len(iframes))
	var group sync.WaitGroup
	for i, iframe := range iframes {
		group.Go(func() {
			frame, err := iframe.ContentFrame(ctx)
			visited[i] = err == nil && (frame == nil || visit(ctx, i, frame) == nil)
		})
	}
	group.Wait()
	return visited
}

// complete gives the nodes their refs and their boxes' final place, and reads the frames inside.
func (w *walk) complete(ctx context.Context, options readOptions) (err error) {
	placement := locate.Placement{ScaleX: 1, ScaleY: 1}
	if options.Boxes {
		if placement, err = locate.PlacementOf(ctx, w.frame); err != nil {
			return err
		}
	}
	var iframes []locate.Element
	var positions []int
	for i, n := range w.Nodes {
		if n.ID != 0 {
			n.ref = locate.RefOf(w.frame, w.Doc, n.ID)
		}
		if n.Box != nil {
			*n.Box = placement.Apply(*n.Box)
		}
		if n.Frame {
			iframes, positions = append(iframes, locate.Info{Doc: w.Doc, ID: n.ID}.In(w.frame)), append(positions, i)
		}
	}
	inner := make([]walk, len(iframes))
	w.inner = map[int]*walk{}
	for i, answered := range EachFrame(ctx, iframes, func(ctx context.Context, i int, frame *page.Frame) error {
		inner[i].frame = frame
		findClickHandlers(ctx, frame)
		if err := frame.Call(ctx, Script, "snapshotDocument", &inner[i], options); err != nil {
			return err
		}
		return inner[i].complete(ctx, options)
	}) {
		if answered {
			w.inner[positions[i]] = &inner[i]
		}
	}
	return nil
}

// assemble nests a document's nodes and hangs its frames' under their iframes.
func (t *tree) assemble(w *walk) []*node {
	for i, n := range w.Nodes {
		if inner := w.inner[i]; inner != nil {
			n.children = t.assemble(inner)
		} else if n.Frame {
			n.States = append(n.States, "unread")
			t.notes = append(t.notes, fmt.Sprintf("the frame e%d is busy or loading, and its content is missing; --target 'e%[1]d >> body' waits for it", n.ref))
		}
	}
	return nest(w.Nodes)
}
