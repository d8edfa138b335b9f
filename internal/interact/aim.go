package interact

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Aim says where and how a pointer goes to an element.
type Aim struct {
	// Position is from the top left of the element's padding box. By default the pointer finds a free spot.
	Position  *input.Point
	Modifiers input.Chord
	// Force skips the checks that the element is still, enabled and not covered. Trial makes them and sends nothing.
	Force, Trial bool
}

// aimRequest is the page script's AimRequest.
type aimRequest struct {
	Position *input.Point `json:"position,omitempty"`
	Enabled  bool         `json:"enabled,omitempty"`
	Force    bool         `json:"force,omitempty"`
	Search   bool         `json:"search,omitempty"`
	Align    *int         `json:"align,omitempty"`
	Guard    *int         `json:"guard,omitempty"`
}

// sighting is where a pointer reaches an element.
type sighting struct {
	Obstacle, ForcedPast            *obstacle
	Spot                            input.Point
	Scrolled, Guarded, OpensOnPress bool
	// Mouseless means that the browser tells pages of no pointing device.
	Mouseless bool
	// Receiver is another control that takes the input: one in the element or, with ReceiverHolds, around it.
	Receiver      *locate.Info
	ReceiverHolds bool

	element locate.Element
}

const (
	// restlessPatience is how long an element that never rests is waited for. After that the guard alone keeps the aim true.
	restlessPatience = 2 * time.Second
	// triesPerSearch spaces out the scrolling for a way past a cover.
	triesPerSearch = 8
)

// aimer looks for an element over the tries of one action.
type aimer struct {
	*Actor
	plan    target.Plan
	request aimRequest
	trial   bool
	// wary is set once anything has moved. The element must then be in one place for two tries running.
	wary       bool
	last       sighting
	movingFrom time.Time
	alignments int
}

// aimer guards that many clicks, or with 0 a hover or a drag.
func (a *Actor) aimer(plan target.Plan, aim Aim, enabled bool, clicks int) *aimer {
	request := aimRequest{Position: aim.Position, Enabled: enabled, Force: aim.Force}
	if !aim.Trial {
		request.Guard = &clicks
	}
	return &aimer{Actor: a, plan: plan, request: request, wary: aim.Trial, trial: aim.Trial}
}

// sight returns the spot for the pointer, with the guards up, or an obstacle.
func (m *aimer) sight(ctx context.Context, try int) (s sighting, err error) {
	m.request.Search = try%triesPerSearch == 0
	s.element, err = m.probe(ctx, m.plan, "aimAt", &s, m.request)
	m.request.Align = nil
	if err != nil {
		return s, err
	}
	if s.Guarded {
		m.guarded = append(m.guarded, s.element.Frame)
	}
	for frame := s.element.Frame; s.Obstacle == nil && frame.Parent() != nil; frame = frame.Parent() {
		if err := m.throughFrame(ctx, frame, &s); err != nil {
			return s, err
		}
	}
	if s.Obstacle != nil {
		m.wary, m.last = true, sighting{}
		if s.Obstacle.Tooltip && try == triesPerSearch && !m.trial {
			m.Device.Move(ctx, input.Point{}) // It is there because the mouse rests on something else.
		}
		return s, s.Obstacle.of(s.element)
	}
	// A page answers a scroll in its next frame, and may then move or close things.
	if m.wary = m.wary || s.Scrolled; m.wary && !m.atRest(s) {
		return s, (&obstacle{Why: "is still moving or being redrawn"}).of(s.element)
	}
	return s, nil
}

func (m *aimer) atRest(s sighting) bool {
	last := m.last
	if m.last = s; m.movingFrom.IsZero() {
		m.movingFrom = time.Now()
	}
	if last.element.Frame == nil {
		return false
	}
	still := last.element.Ref() == s.element.Ref() && math.Hypot(last.Spot.X-s.Spot.X, last.Spot.Y-s.Spot.Y) < 0.5
	return still || m.request.Force || time.Since(m.movingFrom) > restlessPatience
}

// throughFrame moves a sighting out to the frame's parent.
func (m *aimer) throughFrame(ctx context.Context, frame *page.Frame, s *sighting) error {
	owner, err := frame.Owner(ctx)
	if err != nil {
		return err
	}
	parent, request := frame.Parent(), m.request
	defer parent.Release(owner)
	if !s.Guarded {
		request.Guard = nil
	}
	var outer sighting
	if err := parent.Call(ctx, script(), "aimThroughFrame", &outer, owner, s.Spot, request); err != nil {
		return err
	}
	if outer.Guarded {
		m.guarded = append(m.guarded, parent)
	}
	if s.Spot, s.Obstacle = outer.Spot, outer.Obstacle; s.Obstacle != nil {
		s.Obstacle.frame = parent
		m.request.Align = new(m.alignments / 2) // A scroll takes a try to cross into another process.
		m.alignments++
	}
	return nil
}

// begin is the Actor's, but names the control that takes the input.
func (m *aimer) begin(ctx context.Context, s sighting, verb string) {
	if m.Actor.begin(ctx, s.element, verb); s.Receiver == nil {
		return
	}
	receiver := s.Receiver.In(s.element.Frame)
	if m.touched = append(m.touched, receiver); s.ReceiverHolds {
		m.Did = verb + " " + receiver.String()
	} else {
		m.Did += ", on its " + receiver.String()
	}
}

// astray is the obstacle for input that the guard has stopped.
func (m *aimer) astray(s sighting) error {
	m.wary, m.last = true, sighting{}
	return (&obstacle{Why: "moves away, is redrawn or gets covered as the pointer arrives"}).of(s.element)
}

// needsScout reports whether the browser might send input to the wrong process: its own map of frames lags behind the page.
func (m *aimer) needsScout() bool {
	return slices.ContainsFunc(m.Tab.Targets(), func(t *page.Target) bool { return t.Type == page.FrameTarget })
}

// scout moves the mouse to the spot, and checks that the element has felt it.
func (m *aimer) scout(ctx context.Context, s sighting) error {
	v, err := m.step(ctx, s, "pointermove", func() { m.Device.Move(ctx, s.Spot) })
	if err != nil || !s.Guarded || v.Hovered {
		return err
	}
	return m.astray(s)
}

// step sends a part of a gesture, which ends with that event, and returns the guard's verdict so far.
func (m *aimer) step(ctx context.Context, s sighting, event string, queue func()) (v verdict, err error) {
	var heard *page.Pending
	if s.Guarded {
		heard = s.element.Frame.Start(ctx, script(), "awaitGesture", event)
	}
	queue()
	if err := m.Device.Flush(ctx); err != nil || heard == nil {
		return v, err
	}
	patient, stop := context.WithTimeout(ctx, verdictLag)
	defer stop()
	if heard.Wait(patient, &v) != nil {
		err = s.element.Frame.Call(ctx, script(), "gestureSoFar", &v)
	}
	return v, err
}

// tried ends a trial, and reports whether this was one.
func (m *aimer) tried(s sighting, verb string) bool {
	if m.trial {
		m.Element, m.Did = s.element, "could "+verb+" "+s.element.String()+"; nothing was sent"
	} else if s.ForcedPast != nil {
		m.Note("forced: %v, so the input may have gone there instead", s.ForcedPast.of(s.element))
	}
	return m.trial
}
