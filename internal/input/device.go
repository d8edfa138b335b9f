package input

import (
	"context"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

// Point is a place in the top frame's viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// held is what lasts from one command to the next. The tab's lock guards it.
type held struct {
	at      Point
	buttons []Button
	keys    Chord
}

// Device is a tab's keyboard, mouse and touch screen, for one command. Its methods queue events
// without waiting, so that a gesture takes one round trip; Flush waits for them.
//
// Once a context has ended nothing more goes down, but whatever is down still comes up.
type Device struct {
	*held
	tab     *page.Tab
	pending []*cdpclient.Call
}

// Of returns the device of a tab whose lock the caller holds.
func Of(tab *page.Tab) *Device { return &Device{held: page.State[held](tab), tab: tab} }

func (d *Device) send(ctx context.Context, method string, params cdpclient.Params) {
	d.pending = append(d.pending, d.tab.Session().Go(ctx, method, params))
}

// Flush waits until the page has handled the queued events.
func (d *Device) Flush(ctx context.Context) error {
	pending := d.pending
	d.pending = nil
	if err := cdpclient.WaitAll(ctx, pending...); err != nil {
		return err
	}
	if len(pending) == 0 {
		return ctx.Err()
	}
	return nil
}

// Pause is Flush and then a wait that the user has asked for.
func (d *Device) Pause(ctx context.Context, delay time.Duration) error {
	if err := d.Flush(ctx); err != nil || delay <= 0 {
		return err
	}
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
