package interact

import (
	"context"
	"errors"
	"fmt"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Scroll says how far to scroll. Its zero value brings the target into view.
type Scroll struct {
	By *input.Point `json:"by,omitempty"`
	// To is top, bottom, left or right.
	To string `json:"to,omitempty"`
}

// Place is how far a page or a pane is scrolled, and how far it can be.
type Place struct {
	X    int `json:"x"`
	Y    int `json:"y"`
	MaxX int `json:"maxX"`
	MaxY int `json:"maxY"`
}

func (p Place) String() string {
	if p.MaxX == 0 {
		return fmt.Sprintf("y %d of %d", p.Y, p.MaxY)
	}
	return fmt.Sprintf("x %d of %d, y %d of %d", p.X, p.MaxX, p.Y, p.MaxY)
}

type scrolled struct {
	Obstacle      *obstacle
	Before, After Place
	Pane          *locate.Info
}

// Scroll scrolls an element into view, or scrolls in it or in the page. It returns the place once the page has reacted.
func (a *Actor) Scroll(ctx context.Context, plan target.Plan, how Scroll) (Place, error) {
	var result scrolled
	var reading subject
	frame := a.Tab.Main()
	moved := func() {
		a.Changed()
		a.Did, a.painted = "scrolled", true
		reading = a.willRead(locate.Element{Frame: frame}, "scrollPlace")
	}
	err := a.retry(ctx, func(int) (err error) {
		if result = (scrolled{}); plan.IsZero() {
			scrolling := frame.Start(ctx, script(), "scrollPane", nil, how)
			moved()
			a.expect(ctx, page.CallCue)
			if err = scrolling.Wait(ctx, &result); errors.Is(err, page.ErrDocumentGone) {
				a.sent-- // The next page is scrolled instead.
			}
		} else if frame, err = a.scrollElement(ctx, plan, how, &result); err == nil {
			moved()
		}
		return err
	})
	if err != nil {
		return Place{}, err
	}
	place := result.After
	if err := a.Settle(ctx); err != nil || a.Tab.Navigating() {
		return place, err
	}
	// A feed has grown by now, and a page that snaps has snapped.
	if err := a.readFrame(ctx, reading, &place); err != nil {
		return place, err
	}
	pane := "the page"
	if result.Pane != nil {
		pane = result.Pane.In(frame).String()
	} else if frame.Parent() != nil {
		pane = "the frame"
	}
	switch {
	case how == Scroll{}:
		inView := true
		if place.X != result.After.X || place.Y != result.After.Y {
			_ = a.Element.Call(ctx, script(), "liesInScrolledPane", &inView) // A list may have redrawn it.
		}
		if !inView {
			return place, fault.New(fault.NoEffect, "the page scrolled away from %s again, to %s", a.Element, place).WithHint("it may scroll only by `mouse wheel` or by its own buttons")
		}
		a.Did = fmt.Sprintf("scrolled %s into view, at %s", a.Element, place)
	case place.X == result.Before.X && place.Y == result.Before.Y:
		a.Did = fmt.Sprintf("%s did not move: it is at %s, and goes no further that way", pane, place)
	default:
		a.Did = fmt.Sprintf("scrolled %s to %s", pane, place)
	}
	return place, nil
}

func (a *Actor) scrollElement(ctx context.Context, plan target.Plan, how Scroll, result *scrolled) (frame *page.Frame, err error) {
	function := "scrollPane"
	if how == (Scroll{}) {
		function = "scrollToElement"
	}
	if a.Element, err = a.probe(ctx, plan, function, result, how); err != nil {
		return nil, err
	}
	if a.Element.Role != "iframe" || how == (Scroll{}) {
		return a.Element.Frame, result.Obstacle.of(a.Element)
	}
	if frame, err = a.Element.ContentFrame(ctx); err != nil || frame == nil {
		return nil, errors.Join(err, (&obstacle{Why: "shows no page yet"}).of(a.Element))
	}
	*result = scrolled{}
	return frame, frame.Call(ctx, script(), "scrollPane", result, nil, how)
}
