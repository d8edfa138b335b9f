package input

import (
	"context"
	"slices"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// Button is a mouse button.
type Button string

// The buttons.
const (
	Left   Button = "left"
	Right  Button = "right"
	Middle Button = "middle"
)

// At returns where the mouse is.
func (d *Device) At() Point { return d.at }

// Presses reports whether a button is down.
func (d *Device) Presses() bool { return len(d.buttons) > 0 }

func (d *Device) mouseEvent(kind string, button Button) cdpclient.Params {
	bits := 0
	for _, down := range d.buttons {
		bits |= 1 << slices.Index([]Button{Left, Right, Middle}, down)
	}
	event := cdpclient.Params{"type": kind, "x": d.at.X, "y": d.at.Y, "button": button, "buttons": bits, "modifiers": d.keys.modifiers()}
	if bits != 0 {
		event["force"] = 0.5 // Pages take a pressure of zero for a pointer that is not down.
	}
	return event
}

// Move takes the mouse straight to a point.
func (d *Device) Move(ctx context.Context, to Point) {
	if ctx.Err() != nil {
		return
	}
	d.at = to
	button := Button("none")
	if d.Presses() {
		button = d.buttons[0]
	}
	d.send(ctx, "Input.dispatchMouseEvent", d.mouseEvent("mouseMoved", button))
}

// Glide takes the mouse to a point in steps. It waits for each, since the browser merges moves that queue up.
func (d *Device) Glide(ctx context.Context, to Point, steps int) error {
	from := d.at
	for left := steps - 1; left >= 0; left-- {
		share := float64(left) / float64(steps)
		d.Move(ctx, Point{to.X + (from.X-to.X)*share, to.Y + (from.Y-to.Y)*share})
		if err := d.Flush(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Down presses a button, as the nth of a run of clicks.
func (d *Device) Down(ctx context.Context, button Button, nth int) {
	if ctx.Err() != nil {
		return
	}
	if !slices.Contains(d.buttons, button) {
		d.buttons = append(d.buttons, button)
	}
	event := d.mouseEvent("mousePressed", button)
	event["clickCount"] = nth
	d.send(ctx, "Input.dispatchMouseEvent", event)
}

// Up lets a button go, and reports whether it was down.
func (d *Device) Up(ctx context.Context, button Button, nth int) bool {
	i := slices.Index(d.buttons, button)
	if i >= 0 {
		d.buttons = slices.Delete(d.buttons, i, i+1)
		event := d.mouseEvent("mouseReleased", button)
		event["clickCount"] = nth
		d.send(context.WithoutCancel(ctx), "Input.dispatchMouseEvent", event)
	}
	return i >= 0
}

// AbandonDrag lets the left button go without dropping what the browser is dragging.
func (d *Device) AbandonDrag(ctx context.Context) {
	if slices.Contains(d.buttons, Left) {
		d.send(context.WithoutCancel(ctx), "Input.cancelDragging", nil)
		d.Up(ctx, Left, 0)
	}
}

// Wheel turns the wheel where the mouse is.
func (d *Device) Wheel(ctx context.Context, by Point) {
	event := d.mouseEvent("mouseWheel", "none")
	event["deltaX"], event["deltaY"] = by.X, by.Y
	d.send(ctx, "Input.dispatchMouseEvent", event)
}

// Touch puts a finger on a point, and returns the function that lifts it.
func (d *Device) Touch(ctx context.Context, at Point) (lift func()) {
	if ctx.Err() != nil {
		return func() {}
	}
	touch := func(ctx context.Context, kind string, points []Point) {
		d.send(ctx, "Input.dispatchTouchEvent", cdpclient.Params{"type": kind, "touchPoints": points, "modifiers": d.keys.modifiers()})
	}
	touch(ctx, "touchStart", []Point{at})
	return func() { touch(context.WithoutCancel(ctx), "touchEnd", []Point{}) }
}
