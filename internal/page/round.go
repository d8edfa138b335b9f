package page

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// Cue is an event of the page's. A round that is sent ahead of it starts in the page as soon as it has passed.
type Cue string

// The cues. Each must come in the last task of what is being waited for.
const (
	noCue   Cue = ""
	loadCue Cue = "load"
	// CallCue is for a round that is sent right behind a call which has acted on the page.
	CallCue     Cue = "call"
	MoveCue     Cue = "pointermove"
	DownCue     Cue = "pointerdown"
	UpCue       Cue = "pointerup"
	ClickCue    Cue = "click"
	InsertedCue Cue = "beforeinput"
	KeyDownCue  Cue = "keydown"
	KeyUpCue    Cue = "keyup"
)

// Nth is the cue's nth coming.
func (c Cue) Nth(n int) Cue { return c + Cue(" "+strconv.Itoa(n)) }

// round asks each frame's watcher once to answer when it has nothing due.
type round struct {
	tab     *Tab
	cue     Cue
	painted bool
	ride    ride

	// Guarded by tab.context.mu.
	stirs      int
	unanswered int
	// reading says that a frame is reading the body of a fetch.
	reading bool
	void    bool
}

// Expect sends a round of settling ahead of the first input since Watch or Settle, which saves a round trip. Settle uses it
// where it is given the same questions. The caller cancels it unless the input has made the cue, and has ended with it.
func (a *Activity) Expect(ctx context.Context, cue Cue, questions ...*Question) (cancel func()) {
	if len(a.tab.Frames()) == 1 && a.cuesFresh {
		a.expected = a.startRound(ctx, cue, quietWindow, questions)
	}
	return func() { a.expected = nil }
}

// Breathe lets the page do what it has due within a short window, between two steps of a gesture. Requests are not waited for.
func (a *Activity) Breathe(ctx context.Context, window time.Duration) error {
	r := a.startRound(ctx, noCue, window, nil)
	return a.tab.await(ctx, func() bool { return r.unanswered == 0 || a.tab.navigating() })
}

// startRound waits for what is due within the window.
func (a *Activity) startRound(ctx context.Context, cue Cue, window time.Duration, questions []*Question) *round {
	t := a.tab
	r := &round{tab: t, cue: cue, painted: a.Painted}
	r.stirs = read(t.context, r.stirsNow)
	wishes := cdpclient.Params{"windowMs": window.Milliseconds(), "painted": r.painted, "cue": cue}
	if w := t.rideWorld(questions); w != nil {
		r.unanswered, r.ride.questions = 1, questions
		r.ride.start(ctx, w, wishes, func(word string, answers []gjson.Result) {
			t.context.update(func() { r.ride.answers = answers; r.hear(word, 1) })
		})
		return r
	}
	worlds := t.pageWorlds()
	r.unanswered, r.void = len(worlds), cue != noCue && len(worlds) != 1
	for _, w := range worlds {
		w.then(ctx, "function (wishes) { return "+Watcher+"?.idle(wishes) }", []any{wishes}, func(reply json.RawMessage, _ error) {
			t.context.update(func() { r.hear(gjson.GetBytes(reply, "result.value").Str, len(worlds)) })
		})
	}
	return r
}

func (r *round) hear(answer string, frames int) {
	r.unanswered--
	switch answer {
	case "reading":
		r.reading = true
	case "messaged":
		r.void = r.void || frames > 1 // Another frame may have answered before the message reached it.
	case "idle":
	default:
		r.void = r.void || r.cue != noCue
	}
}

// stirsNow leaves out the stages of loading where those are what the round waits for.
func (r *round) stirsNow() int {
	if r.cue == loadCue {
		return r.tab.requests.stirs - r.tab.requests.stages
	}
	return r.tab.requests.stirs
}

// disturbed runs under the lock. Once true it stays so, even where the disturbance passes.
func (r *round) disturbed() bool {
	r.void = r.void || r.stirsNow() != r.stirs || !r.tab.requests.quiet(false)
	return r.void
}
