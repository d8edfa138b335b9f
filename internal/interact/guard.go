package interact

import (
	"context"
	"errors"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
)

// verdict is the page script's Verdict on a gesture.
type verdict struct {
	Outcome string
	Clicks  int
	// Stirred means that the DOM has changed since the press.
	Hovered, Stirred bool
	// Lifted means that the guard is down, as it takes itself down after a plain success.
	Lifted bool
}

// The outcomes; js/guard.js gives their meanings.
const (
	landed  = "landed"
	missed  = "missed"
	slipped = "slipped"
	pressed = "pressed"
	foiled  = "foiled"
	unheard = "unheard"
	refused = "refused"
)

// dropGuards lets all input through again. It does not wait.
func (a *Actor) dropGuards() (ended []*page.Pending) {
	for _, frame := range a.guarded {
		ended = append(ended, frame.Tidy(script(), "endGesture"))
	}
	a.guarded = nil
	return ended
}

// verdictLag is how long a verdict that has been reached may come after the input's acknowledgement.
const verdictLag = 2 * time.Millisecond

// delivery is what is known of how a gesture ends.
type delivery struct {
	// cue is its last event.
	cue page.Cue
	// owed is how long the browser may take over events after it has acknowledged the input, as for a tap.
	owed time.Duration
}

// deliver sends a gesture and returns the guard's verdict on it, which normally costs no round trip of its own.
func (a *Actor) deliver(ctx context.Context, how delivery, send func() error) (verdict, error) {
	if err := ctx.Err(); err != nil {
		return verdict{}, err
	}
	var awaited *page.Pending
	if len(a.guarded) > 0 {
		awaited = a.guarded[0].Start(ctx, script(), "awaitGesture")
	}
	sent, unsettled := a.sent, a.unsettled
	a.Changed()
	a.expect(ctx, how.cue)
	err := send()
	if err == nil {
		err = a.Device.Flush(ctx)
	}
	if err != nil || awaited == nil {
		return verdict{Outcome: landed}, err
	}
	staying, cancel := a.Tab.WhileStaying(ctx)
	defer cancel()
	patient, stop := context.WithTimeout(staying, max(how.owed, verdictLag))
	var early verdict
	_ = awaited.Wait(patient, &early) // A failure is met again below.
	if stop(); early.Lifted && len(a.guarded) == 1 {
		a.guarded = nil
	}
	ended := a.dropGuards()
	v := verdict{Outcome: landed}
	err = awaited.Wait(staying, &v)
	// Chrome 123 can lose the promise while a popup holds the page paused. The guard's end has the same verdict.
	if _, lost := errors.AsType[*cdpclient.ProtocolError](err); lost && len(ended) > 0 && ended[0] != nil {
		err = ended[0].Wait(staying, &v)
	}
	for i := 1; i < len(ended) && err == nil && v.Outcome == unheard; i++ {
		if ended[i] != nil {
			err = ended[i].Wait(staying, &v)
		}
	}
	if errors.Is(err, page.ErrDocumentGone) {
		a.Note("the page went away just as the input arrived, so it is not certain what the input reached")
		return verdict{Outcome: landed}, nil
	}
	if err != nil && errors.Is(context.Cause(staying), page.ErrLeaving) {
		return verdict{Outcome: landed}, nil // Input that was stopped starts no navigation.
	}
	if v.Outcome != landed {
		a.forgetExpected()
	}
	if v.Outcome == missed && v.Clicks == 0 {
		a.sent, a.unsettled = sent, unsettled
	}
	return v, err
}

// callAsInput makes a call that changes the page, unless it finds its element gone. The settling follows in the same round trip.
func (a *Actor) callAsInput(ctx context.Context, element locate.Element, function string, out any, args ...any) error {
	a.Changed()
	wait := element.Start(ctx, script(), function, args...)
	a.expect(ctx, page.CallCue)
	err := wait(out)
	if errors.Is(err, locate.ErrGone) {
		a.sent--
	}
	return err
}
