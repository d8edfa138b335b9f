// Package interact works a page's elements as a user would. Every action waits in one retry loop
// until its element can take it, sends real input, and checks that the input did what was meant.
package interact

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
	"github.com/vera-browser/vera-browser/internal/target"
)

var (
	//go:embed js/*.js
	sources embed.FS
	//go:embed js/gate.js
	gateSource string
)

// script holds all of this package's page functions.
var script = sync.OnceValue(func() *page.Script {
	var all []byte
	names, _ := fs.Glob(sources, "js/*.js")
	for _, name := range names {
		source, _ := sources.ReadFile(name)
		all = append(all, source...)
	}
	return &page.Script{Source: string(all), Needs: []*page.Script{locate.Script}}
})

// Prepare is the hook for new targets that lets actions stop stray input, and others' clipboard, before any listener of the page hears it.
func Prepare(target *page.Target) {
	if target.Type != page.WorkerTarget && target.Tab.Kind() == page.Listed {
		followCopies(target)
		target.RunFirst(gateSource + clipboardSource)
	}
}

// Witness follows what an action sets off.
type Witness interface {
	// Include makes it follow a frame as well as the top one.
	Include(ctx context.Context, frame *page.Frame)
	// Settle waits until the page has reacted; if painted, also for a rendered frame. It then asks the questions.
	Settle(ctx context.Context, painted bool, questions ...*page.Question) error
	// Expect sends a Settle with these questions ahead of the input that ends with the cue.
	Expect(ctx context.Context, cue page.Cue, painted bool, questions ...*page.Question) (cancel func())
	// Breathe lets the page do what it has due within a short window.
	Breathe(ctx context.Context, window time.Duration) error
	// Conceal keeps a secret out of its report.
	Conceal(secret string)
}

// Actor carries out one command on a tab whose lock the caller holds.
type Actor struct {
	Tab     *page.Tab
	Device  *input.Device
	Witness Witness
	Mask    redact.Masker
	Note    func(format string, args ...any)

	// Did says what has been done, as the first line of the report. It is set as the input leaves.
	Did string
	// Element is the last one that was acted on.
	Element locate.Element
	// Fields are the controls that were set, as they were read back.
	Fields []Field
	// Unfinished says how far an action of several steps has come, while some are left.
	Unfinished string

	sent           int // the gestures that have reached the page, or may have
	unsettled      bool
	tries          int // the gestures since the last Settle, stopped ones too
	painted        bool
	touched        []locate.Element
	cancelExpected func()
	toRead         []subject                  // what the checks will want once the page has settled
	asked          map[subject]*page.Question // since the last gesture
	guarded        []*page.Frame              // the element's first
}

// Changed records that the page has been acted on, and must be given time to react.
func (a *Actor) Changed() {
	a.sent, a.tries, a.unsettled, a.asked = a.sent+1, a.tries+1, true, nil
	a.forgetExpected()
}

// expect follows Changed. It sends the settling ahead, unless there is no cue or an earlier gesture may have made it.
func (a *Actor) expect(ctx context.Context, cue page.Cue) {
	if cue != "" && a.tries == 1 {
		a.cancelExpected = a.Witness.Expect(ctx, cue, a.painted, a.questions()...)
	}
}

func (a *Actor) forgetExpected() {
	if a.cancelExpected != nil {
		a.cancelExpected()
	}
}

// Sent reports whether anything has been done to the page.
func (a *Actor) Sent() bool { return a.sent > 0 }

// Settle waits for the page's reaction to what was done since the last Settle.
func (a *Actor) Settle(ctx context.Context) error {
	if !a.unsettled {
		return nil
	}
	painted := a.painted
	a.tries, a.unsettled, a.painted = 0, false, false
	err := a.Witness.Settle(ctx, painted, a.questions()...)
	if err == nil && !a.Tab.Navigating() {
		a.keepRefs(ctx)
	}
	return err
}

// begin records the element that input is about to go to.
func (a *Actor) begin(ctx context.Context, element locate.Element, verb string) {
	a.Element, a.Did, a.touched = element, verb+" "+element.String(), append(a.touched, element)
	a.Witness.Include(ctx, element.Frame)
}

// obstacle is why an element cannot take an action. Unless it is final, the action waits and tries again.
type obstacle struct {
	Why, Hint      string
	By             *locate.Info
	Final, Tooltip bool
	Code           fault.Code

	subject string
	frame   *page.Frame
}

func (o *obstacle) Error() string {
	text := strings.TrimSpace(o.subject + " " + locate.Printable(o.Why))
	if o.By != nil {
		text += " " + o.By.In(o.frame).String()
	}
	return text
}

// of returns the obstacle as the error of an element. It is nil where there is none.
func (o *obstacle) of(element locate.Element) error {
	if o == nil {
		return nil
	}
	if o.subject = element.String(); o.frame == nil {
		o.frame = element.Frame
	}
	return o
}

func (o *obstacle) failure(ending string) error {
	code, hint := fault.NotActionable, "a longer --timeout waits longer; a `snapshot` shows the page"
	if o.Code != "" {
		code = o.Code
	}
	if o.Hint != "" {
		hint = locate.Printable(o.Hint)
	}
	return fault.New(code, "%s%s", o.Error(), ending).WithHint("%s", hint)
}

// retry is the one loop of all actions. It calls attempt until that meets no obstacle, or the time is up.
// An attempt may return an obstacle only where the page has not acted on its input.
func (a *Actor) retry(ctx context.Context, attempt func(try int) error) error {
	var last *obstacle
	for try, began := 0, time.Now(); ; try++ {
		sentBefore := a.sent
		err := attempt(try)
		if ctx.Err() != nil {
			a.guarded = a.Tab.Frames() // A probe that is still on its way will put one up.
		}
		a.dropGuards()
		frame := a.Tab.Main()
		met, blocked := errors.AsType[*obstacle](err)
		switch {
		case blocked && met.Final:
			return met.failure("")
		case blocked:
			last, frame = met, met.frame
		case a.sent != sentBefore:
			return err
		case err == locate.ErrGone || errors.Is(err, page.ErrDocumentGone): //nolint:errorlint // a stale ref wraps ErrGone, and is final
		case last == nil || !errors.Is(err, context.DeadlineExceeded):
			return err
		}
		a.pause(ctx, frame, try)
		if err := a.Tab.Err(); err != nil {
			return err
		}
		if last != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return last.failure(fmt.Sprintf("; gave up after waiting %s for that to change", time.Since(began).Round(100*time.Millisecond)))
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

// longestPause bounds a wait in a frame that is out of view or runs no scripts, where no frame is rendered.
const longestPause = 150 * time.Millisecond

// pause lets the page render and, after the first few tries, waits briefly for it to change.
func (a *Actor) pause(ctx context.Context, frame *page.Frame, try int) {
	ctx, cancel := context.WithTimeout(ctx, longestPause)
	defer cancel()
	if frame.Call(ctx, script(), "pauseForPage", nil, min(try+1, 2), min(try/4, 1)*50) != nil {
		select {
		case <-ctx.Done():
		case <-a.Tab.Changed():
		}
	}
}

// probe waits for the plan's element, and calls a page function with it in the same task.
func (a *Actor) probe(ctx context.Context, plan target.Plan, function string, out any, args ...any) (locate.Element, error) {
	return locate.OneWith(ctx, a.Tab, plan, script(), function, out, args...)
}

// planOf is the plan that finds just this element.
func planOf(element locate.Element) target.Plan {
	plan, _ := target.Parse(element.Ref()) // A ref always parses.
	return plan
}
