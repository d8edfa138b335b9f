package interact

import (
	"cmp"
	"context"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Click says how to click. Its zero value is one left click, or a tap on a touch device.
type Click struct {
	Aim
	Button input.Button
	Count  int
	// Delay is the time between press and release.
	Delay time.Duration
}

const (
	// tapDelay is longer than the browser waits for a second tap before it makes a click.
	tapDelay = time.Second
	// mostSlips bounds the presses that an element may get without a click.
	mostSlips = 4
)

// Click clicks an element. It does not wait for the page's reaction.
func (a *Actor) Click(ctx context.Context, plan target.Plan, click Click) error {
	click.Button, click.Count = cmp.Or(click.Button, input.Left), max(click.Count, 1)
	taps := a.Tab.Emulation().Device.Mobile && click.Button == input.Left && click.Count == 1
	m := a.aimer(plan, click.Aim, true, click.Count)
	var strays, slips int
	return a.retry(ctx, func(try int) error {
		s, err := m.sight(ctx, try)
		if err != nil || m.tried(s, "click") {
			return err
		}
		m.begin(ctx, s, click.verb(taps))
		if s.ForcedPast != nil {
			a.Did = click.verb(taps) + " the spot where " + s.ForcedPast.of(s.element).Error()
		}
		if m.needsScout() {
			if err := m.scout(ctx, s); err != nil {
				return err
			}
		}
		var v verdict
		if taps {
			v, err = a.deliver(ctx, delivery{owed: tapDelay}, func() error { return a.tap(ctx, s.Spot, click) })
		} else {
			v, err = a.deliver(ctx, delivery{cue: click.cue(page.ClickCue)}, func() error { return a.clickAt(ctx, s.Spot, click) })
		}
		switch {
		case err != nil || v.Outcome == landed:
			return err
		case v.Clicks > 0:
			return fault.New(fault.NoEffect, "only %d of %d clicks landed on %s: the page then changed under the pointer, and the rest were stopped", v.Clicks, click.Count, s.element).
				WithHint("take a `snapshot`, and click once at a time")
		case v.Outcome == missed || v.Outcome == slipped && slips < mostSlips:
			if v.Outcome == slipped {
				slips++
			}
			// The browser moves a tap to whatever nearby looks most clickable. It never moves the mouse.
			strays++
			taps = taps && strays < 2
			return m.astray(s)
		case (v.Outcome == pressed || v.Outcome == foiled) && s.OpensOnPress:
			return nil
		case v.Outcome == pressed:
			a.Did = "pressed " + s.element.String() + "; the page answered the press itself, and no click event followed"
			return nil
		case v.Outcome == foiled:
			return fault.New(fault.NoEffect, "%s was pressed, but the page covered or replaced it before the release, so it got no click", s.element).
				WithHint("the press alone may have done the work: take a `snapshot`; if it has not, try `press Enter --target TARGET`")
		case v.Outcome == slipped:
			return fault.New(fault.NoEffect, "%s moves away whenever it is pressed, so it got no click", s.element).WithHint("try `press Enter --target %s`", s.element.Ref())
		}
		return fault.New(fault.NoEffect, "the click was sent, but %s did not get it", s.element).
			WithHint("it is disabled, or a frame came between; take a `snapshot` before trying again")
	})
}

// cue returns release for a plain click, which no other input follows.
func (c Click) cue(release page.Cue) (cue page.Cue) {
	if c.Button == input.Left && c.Count == 1 && c.Delay == 0 && len(c.Modifiers) == 0 {
		return release
	}
	return cue
}

func (c Click) verb(taps bool) string {
	switch {
	case taps:
		return "tapped"
	case c.Button != input.Left:
		return string(c.Button) + "-clicked"
	case c.Count == 2:
		return "double-clicked"
	}
	return "clicked"
}

// clickAt clicks whatever is at a point. Without a delay it only queues the events.
func (a *Actor) clickAt(ctx context.Context, at input.Point, click Click) (err error) {
	defer a.Device.Hold(ctx, click.Modifiers)()
	a.Device.Move(ctx, at)
	for nth := 1; nth <= click.Count && err == nil; nth++ {
		a.Device.Down(ctx, click.Button, nth)
		if click.Delay > 0 {
			err = a.Device.Pause(ctx, click.Delay)
		}
		a.Device.Up(ctx, click.Button, nth)
	}
	return err
}

func (a *Actor) tap(ctx context.Context, at input.Point, click Click) error {
	defer a.Device.Hold(ctx, click.Modifiers)()
	defer a.Device.Touch(ctx, at)()
	if click.Delay > 0 {
		return a.Device.Pause(ctx, click.Delay)
	}
	return nil
}

// Hover leaves the mouse on an element.
func (a *Actor) Hover(ctx context.Context, plan target.Plan, aim Aim) error {
	m := a.aimer(plan, aim, false, 0)
	return a.retry(ctx, func(try int) error {
		s, err := m.sight(ctx, try)
		if err != nil || m.tried(s, "hover over") {
			return err
		}
		if s.Mouseless && a.Tab.SeekMouse(ctx) {
			return m.astray(s)
		}
		if m.begin(ctx, s, "hovered over"); s.Mouseless {
			a.Note("this browser tells pages that it has no mouse, so their styles for (hover: hover) do not apply; start it with %s", cdpclient.MouseFlag)
		}
		if a.Changed(); len(aim.Modifiers) == 0 && !a.Device.Presses() {
			a.expect(ctx, page.MoveCue)
		}
		release := a.Device.Hold(ctx, aim.Modifiers)
		err = m.scout(ctx, s)
		if release(); err != nil {
			a.sent--
			a.forgetExpected()
			return err
		}
		return a.Device.Flush(ctx)
	})
}
