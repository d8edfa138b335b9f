package locate

import (
	"context"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Box is a rectangle in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Placement says where a frame's viewport lies in the top frame's.
type Placement struct{ X, Y, ScaleX, ScaleY float64 }

// Apply moves a box from the frame's viewport to the top frame's.
func (p Placement) Apply(b Box) Box {
	return Box{X: p.X + b.X*p.ScaleX, Y: p.Y + b.Y*p.ScaleY, Width: b.Width * p.ScaleX, Height: b.Height * p.ScaleY}
}

// PlacementOf asks where the frame is. It costs nothing for the top frame.
func PlacementOf(ctx context.Context, frame *page.Frame) (Placement, error) {
	parent := frame.Parent()
	if parent == nil {
		return Placement{ScaleX: 1, ScaleY: 1}, nil
	}
	owner, err := frame.Owner(ctx)
	if err != nil {
		return Placement{}, err
	}
	defer parent.Release(owner)
	pending := parent.Start(ctx, Script, "framePlacement", owner)
	outer, err := PlacementOf(ctx, parent)
	if err != nil {
		return Placement{}, err
	}
	var inner Placement
	if err := pending.Wait(ctx, &inner); err != nil {
		return Placement{}, err
	}
	unit := outer.Apply(Box{X: inner.X, Y: inner.Y, Width: inner.ScaleX, Height: inner.ScaleY})
	return Placement{X: unit.X, Y: unit.Y, ScaleX: unit.Width, ScaleY: unit.Height}, nil
}

// Box returns the element's border box in the top frame's viewport.
func (e Element) Box(ctx context.Context) (Box, error) {
	wait := e.Start(ctx, Script, "boxInFrame")
	placement, placementErr := PlacementOf(ctx, e.Frame)
	var box *Box
	if err := wait(&box); err != nil {
		return Box{}, err
	}
	if box == nil {
		return Box{}, NoBox(e)
	}
	return placement.Apply(*box), placementErr
}

// NoBox is the error for asking the box of an element that is not rendered.
func NoBox(e Element) error {
	return fault.New(fault.NotActionable, "%s is not rendered, so it has no box", e).
		WithHint("open what holds it, or `wait` for it to be visible")
}
