package interact

import (
	"context"
	"fmt"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

// The actions here name no element. Each first asks the page what its input will reach, which also
// keeps the input from overtaking the calls that watch for its effects.

// send queues input that ends with the cue, and waits for the page to take it.
func (a *Actor) send(ctx context.Context, did string, cue page.Cue, queue func() error) error {
	a.Did = did
	_, err := a.deliver(ctx, delivery{cue: cue}, queue)
	return err
}

// receiver is the element that has the focus.
type receiver struct {
	Element           *locate.Info
	Secret, TakesText bool
}

// askReceiver also returns words for it, such as ` on textbox "Name" [ref=e3]`.
func (a *Actor) askReceiver(ctx context.Context) (r receiver, on string, err error) {
	err = a.retry(ctx, func(int) (err error) {
		for frame := a.Tab.Main(); frame != nil && err == nil; frame, err = a.Element.ContentFrame(ctx) {
			r = receiver{}
			if err := frame.Call(ctx, script(), "keyReceiver", &r); err != nil || r.Element == nil {
				return err
			}
			a.begin(ctx, r.Element.In(frame), "")
			if on = " on " + a.Element.String(); r.Element.Role != "iframe" {
				break
			}
		}
		return err
	})
	return r, on, err
}

// keyName does not spell out a password that is pressed key by key.
func (a *Actor) keyName(chord input.Chord, secret bool) string {
	if secret && !a.Mask.Reveal && chord.Types() {
		return redact.Mask
	}
	return chord.String()
}

func (a *Actor) pressAtFocus(ctx context.Context, chord input.Chord) error {
	r, on, err := a.askReceiver(ctx)
	if err != nil {
		return err
	}
	return a.send(ctx, "pressed "+a.keyName(chord, r.Secret)+on, cueOf(chord), func() error {
		a.Device.Press(ctx, chord)
		return nil
	})
}

// SetKey presses a key and keeps it down, or lets it go.
func (a *Actor) SetKey(ctx context.Context, key input.Key, down bool) error {
	if down {
		a.offerClip(ctx, input.Chord{key})
	}
	r, _, err := a.askReceiver(ctx)
	if err != nil {
		return err
	}
	name := a.keyName(input.Chord{key}, r.Secret)
	if down {
		return a.hold(ctx, name+" is down until `keyboard up`", page.KeyDownCue, func() { a.Device.KeyDown(ctx, key) }, func() { a.Device.KeyUp(ctx, key) })
	}
	return a.send(ctx, "let "+name+" go", page.KeyUpCue, func() error {
		if !a.Device.KeyUp(ctx, key) {
			return fault.New(fault.NoEffect, "%s is not down", name).WithHint("`keyboard down` holds a key; `press` presses and lets go")
		}
		return nil
	})
}

// hold sends a press that is to last, unless it fails.
func (a *Actor) hold(ctx context.Context, did string, cue page.Cue, press, release func()) error {
	err := a.send(ctx, did, cue, func() error {
		press()
		return nil
	})
	if err != nil {
		release()
	}
	return err
}

// TypeAtFocus types wherever the focus is.
func (a *Actor) TypeAtFocus(ctx context.Context, text string, delay time.Duration) error {
	r, on, err := a.askReceiver(ctx)
	if err != nil {
		return err
	}
	if r.Secret {
		a.Witness.Conceal(text)
	} else if !r.TakesText {
		a.Note("no field had the focus, so the keys went to the page as shortcuts")
	}
	return a.send(ctx, "typed"+on, "", func() error { return a.typeText(ctx, text, delay) })
}

// InsertAtFocus enters text at the caret.
func (a *Actor) InsertAtFocus(ctx context.Context, text string) error {
	r, on, err := a.askReceiver(ctx)
	if err != nil {
		return err
	}
	if r.Secret {
		a.Witness.Conceal(text)
	} else if !r.TakesText {
		return fault.New(fault.NotActionable, "no field has the focus").WithHint("`focus` or `click` one first, or use `fill`")
	}
	return a.send(ctx, "inserted text"+on, page.InsertedCue, func() error {
		a.Device.Insert(ctx, withPlainLineEnds(text))
		return nil
	})
}

// askPoint returns words for a point and what is there. It fails outside the viewport, unless that is allowed.
func (a *Actor) askPoint(ctx context.Context, at input.Point, anywhere bool) (string, error) {
	var there struct {
		Element       *locate.Info
		Width, Height float64
	}
	err := a.retry(ctx, func(int) error { return a.Tab.Main().Call(ctx, script(), "pointReceiver", &there, at) })
	words := fmt.Sprintf("%g,%g", at.X, at.Y)
	if err == nil && !anywhere && (at.X < 0 || at.Y < 0 || at.X >= there.Width || at.Y >= there.Height) {
		err = fault.New(fault.NotActionable, "%s is outside the viewport, which is %.0f by %.0f", words, there.Width, there.Height).
			WithHint("`scroll` first; points count from the viewport, in CSS pixels")
	}
	if there.Element != nil {
		a.Element = there.Element.In(a.Tab.Main())
		a.touched, words = append(a.touched, a.Element), words+", on "+a.Element.String()
	}
	return words, err
}

// MoveMouse moves the mouse to a point, which may be outside the viewport.
func (a *Actor) MoveMouse(ctx context.Context, to input.Point, steps int) error {
	where, err := a.askPoint(ctx, to, true)
	if err != nil {
		return err
	}
	var cue page.Cue
	if steps == 1 && !a.Device.Presses() { // The browser's own drag has no pointer events.
		cue = page.MoveCue
	}
	return a.send(ctx, "moved the mouse to "+where, cue, func() error { return a.Device.Glide(ctx, to, steps) })
}

// ClickPoint clicks whatever is at a point.
func (a *Actor) ClickPoint(ctx context.Context, at input.Point, click Click) error {
	where, err := a.askPoint(ctx, at, false)
	if err != nil {
		return err
	}
	return a.send(ctx, click.verb(false)+" at "+where, click.cue(page.UpCue), func() error { return a.clickAt(ctx, at, click) })
}

// SetButton presses a mouse button and keeps it down, or lets it go.
func (a *Actor) SetButton(ctx context.Context, button input.Button, down bool) error {
	where, err := a.askPoint(ctx, a.Device.At(), !down)
	if err != nil {
		return err
	}
	if down {
		did := fmt.Sprintf("the %s button is down at %s, until `mouse up`", button, where)
		return a.hold(ctx, did, page.DownCue, func() { a.Device.Down(ctx, button, 1) }, func() { a.Device.Up(ctx, button, 1) })
	}
	return a.send(ctx, fmt.Sprintf("let the %s button go at %s", button, where), page.UpCue, func() error {
		if !a.Device.Up(ctx, button, 1) {
			return fault.New(fault.NoEffect, "the %s button is not down", button).WithHint("`mouse down` holds it; `mouse click X Y` presses and lets go")
		}
		return nil
	})
}

// Wheel turns the wheel where the mouse is.
func (a *Actor) Wheel(ctx context.Context, by input.Point) error {
	where, err := a.askPoint(ctx, a.Device.At(), false)
	if err != nil {
		return err
	}
	err = a.send(ctx, fmt.Sprintf("turned the wheel by %g,%g at %s", by.X, by.Y, where), "", func() error {
		a.Device.Wheel(ctx, by)
		return nil
	})
	a.awaitScrollEnd(ctx, true)
	return err
}

// awaitScrollEnd waits out a scroll that the browser makes, and may animate, after it has acknowledged the input.
func (a *Actor) awaitScrollEnd(ctx context.Context, alone bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	ctx, stop := a.Tab.WhileStaying(ctx)
	defer stop()
	_ = a.Tab.Main().Call(ctx, script(), "scrollingEnds", nil, alone) // The action has happened either way.
}
