package interact

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/target"
)

const (
	// dragThreshold is past the distance at which browsers and libraries take a press for a drag.
	dragThreshold = 12
	// dragBreath covers the timers with which libraries start a drag, poll what is under it, and ignore moves after a swap.
	dragBreath = 60 * time.Millisecond
)

// Drag presses on one element, moves to another and lets go. It serves the browser's own drag and
// drop and widgets that follow the pointer alike. drop gives the position on the second element.
func (a *Actor) Drag(ctx context.Context, from, to target.Plan, aim Aim, drop *input.Point) error {
	// The goal is checked before anything is picked up. A drop zone may show only during a drag, so it need only exist.
	var shows bool
	goal, err := a.probe(ctx, to, "isVisible", &shows)
	if err != nil {
		return err
	}
	if shows || aim.Trial {
		if _, err := a.locateDrop(ctx, to, Aim{Position: drop, Force: aim.Force}); err != nil {
			return err
		}
	}
	defer a.Device.Hold(ctx, aim.Modifiers)()
	defer a.Device.AbandonDrag(ctx)
	source, err := a.pickUp(ctx, from, aim)
	if err != nil || aim.Trial {
		return err
	}
	defer source.element.Frame.Tidy(script(), "endGesture")
	a.Did += " to " + goal.String()
	start := source.Spot
	if err := a.carry(ctx, input.Point{X: start.X + math.Copysign(dragThreshold, dragThreshold*2-start.X), Y: start.Y}); err != nil {
		return err
	}
	// What is being dragged may itself lie over the goal.
	end, err := a.locateDrop(ctx, to, Aim{Position: drop, Force: true})
	if err != nil {
		return err
	}
	// It goes straight there, since a list reorders at each row that is passed. The move that enters a drop zone is not yet one over it.
	for _, short := range []float64{1, 0} {
		if err := a.carry(ctx, input.Point{X: end.X - math.Copysign(short, end.X-start.X), Y: end.Y}); err != nil {
			return err
		}
	}
	a.Device.Up(ctx, input.Left, 1)
	if err := a.Device.Flush(ctx); err != nil {
		return err
	}
	ending := a.willRead(locate.Element{Frame: source.element.Frame}, "gestureSoFar")
	if err := a.Settle(ctx); err != nil || a.Tab.Navigating() || !source.Guarded {
		return err
	}
	var v verdict
	if err := a.readFrame(ctx, ending, &v); err != nil {
		return err
	}
	if v.Outcome == refused {
		return fault.New(fault.NoEffect, "%s did not accept the drop of %s", goal, source.element).WithHint("name the drop zone itself, or give --to-position")
	}
	if !v.Stirred {
		a.Note("the page's elements did not change during the drag; check that it has had an effect")
	}
	return nil
}

// carry moves the mouse, and lets the page answer.
func (a *Actor) carry(ctx context.Context, to input.Point) error {
	if err := a.Device.Glide(ctx, to, 1); err != nil {
		return err
	}
	return a.Witness.Breathe(ctx, dragBreath)
}

// pickUp presses on the element. The guard stays up, and goes on to see how a drag ends.
func (a *Actor) pickUp(ctx context.Context, plan target.Plan, aim Aim) (s sighting, err error) {
	m := a.aimer(plan, aim, true, 0)
	err = a.retry(ctx, func(try int) (err error) {
		if s, err = m.sight(ctx, try); err != nil || m.tried(s, "drag") {
			return err
		}
		a.begin(ctx, s.element, "dragged")
		if m.needsScout() {
			if err := m.scout(ctx, s); err != nil {
				return err
			}
		}
		a.Changed()
		v, err := m.step(ctx, s, "pointerdown", func() {
			a.Device.Move(ctx, s.Spot)
			a.Device.Down(ctx, input.Left, 1)
		})
		if err != nil || !s.Guarded {
			return err
		}
		if v.Outcome != landed {
			a.Device.Up(ctx, input.Left, 1)
			return errors.Join(a.Device.Flush(ctx), m.astray(s))
		}
		a.guarded = a.guarded[1:]
		return nil
	})
	return s, err
}

func (a *Actor) locateDrop(ctx context.Context, plan target.Plan, aim Aim) (input.Point, error) {
	m := a.aimer(plan, aim, false, 0)
	m.request.Guard = nil
	var s sighting
	err := a.retry(ctx, func(try int) (err error) {
		s, err = m.sight(ctx, try)
		return err
	})
	return s.Spot, err
}
