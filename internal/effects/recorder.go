// Package effects tells what an action set off, and what the page answered.
package effects

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
	"github.com/vera-browser/vera-browser/internal/transfer"
)

//go:embed js/notices.js
var noticesSource string

var script = &page.Script{Source: noticesSource, Needs: []*page.Script{locate.Script}}

// Options are a command's.
type Options struct {
	// Limit is the longest wait for the page to settle.
	Limit time.Duration
	Mask  redact.Masker
	// Explain gives a failed navigation its true cause.
	Explain func(error) error
}

// Recorder follows a tab through one action.
type Recorder struct {
	// Activity also knows the tabs that were opened.
	Activity *page.Activity
	// Unsettled is set where a wait for the page was given up.
	Unsettled *page.Unsettled
	// Condition is that of a page that the action has led to. Finish sets it.
	Condition page.Condition

	Options
	tab       *page.Tab
	url       string
	logged    logs.Position
	transfers transfer.Position
	frames    []*page.Frame
	answers   []*page.Pending // by frame
	secrets   []string
}

// Start begins to record. It does not wait: a round trip to the page must come before any input.
// Behind a dialog it carries on from the action that raised it.
func Start(ctx context.Context, tab *page.Tab, options Options) *Recorder {
	r := &Recorder{Options: options, tab: tab, url: tab.URL(), logged: logs.Mark(tab), transfers: transfer.Mark(tab), frames: []*page.Frame{tab.Main()}}
	if tab.OpenDialog() != nil {
		r.Activity = tab.Resume()
		return r
	}
	r.Activity = tab.Watch(ctx)
	tab.Main().Start(ctx, script, "beginNotices")
	return r
}

// Include makes the recorder listen to what a frame says, too.
func (r *Recorder) Include(ctx context.Context, frame *page.Frame) {
	if !slices.Contains(r.frames, frame) && frame.Call(ctx, script, "beginNotices", nil) == nil {
		r.frames = append(r.frames, frame)
	}
}

// Conceal masks a password wherever the page repeats it.
func (r *Recorder) Conceal(secret string) {
	// Masking a few letters everywhere would give them away.
	if len(secret) > 3 && !r.Mask.Reveal {
		r.secrets = append(r.secrets, secret)
	}
}

// Masked is a page's text as a report may show it.
func (r *Recorder) Masked(text string) string {
	for _, secret := range r.secrets {
		text = strings.ReplaceAll(text, secret, redact.Mask)
	}
	return r.Mask.Text(locate.Printable(text))
}

func (r *Recorder) whatIsSaid() (questions []*page.Question) {
	for _, frame := range r.frames {
		questions = append(questions, frame.Question(script, "newNotices"))
	}
	return questions
}

// Expect sends a Settle with these questions ahead of the input that ends with the cue.
func (r *Recorder) Expect(ctx context.Context, cue page.Cue, painted bool, questions ...*page.Question) (cancel func()) {
	r.Activity.Painted = painted
	return r.Activity.Expect(ctx, cue, append(r.whatIsSaid(), questions...)...)
}

// Breathe lets the page do what it has due within a short window.
func (r *Recorder) Breathe(ctx context.Context, window time.Duration) error {
	return r.Activity.Breathe(ctx, window)
}

// Settle waits for the page's reaction. It then asks what the page says, and the action's own questions.
func (r *Recorder) Settle(ctx context.Context, painted bool, questions ...*page.Question) error {
	limit := r.Limit
	if r.Unsettled != nil {
		limit = min(limit, time.Second) // An action of many steps does not sit out the same request at each.
	}
	r.Activity.Painted, r.answers = painted, nil
	said := r.whatIsSaid()
	unsettled, err := r.Activity.Settle(ctx, limit, slices.Concat(said, questions)...)
	if r.Unsettled == nil || unsettled == nil {
		r.Unsettled = unsettled
	}
	if err == nil && !r.tab.Navigating() {
		for _, question := range said {
			r.answers = append(r.answers, question.Ask(ctx))
		}
	}
	return err
}

func (r *Recorder) navigated() bool { return r.Activity.NewDocument() || r.tab.URL() != r.url }

// TabClosed reports whether an action's error only means that the page has closed its tab.
func (r *Recorder) TabClosed(ctx context.Context, err error) bool {
	if errors.Is(err, cdpclient.ErrDetached) || errors.Is(err, page.ErrDocumentGone) {
		// The session ends a moment before the tab is known to have.
		patience := time.After(250 * time.Millisecond)
		for changed := r.tab.Changed(); r.tab.Err() == nil; changed = r.tab.Changed() {
			select {
			case <-changed:
			case <-patience:
				return false
			case <-ctx.Done():
				return false
			}
		}
	}
	return fault.Is(r.tab.Err(), fault.NoTab)
}

// Finish returns what has happened since Start. It waits for downloads, within the limit.
func (r *Recorder) Finish(ctx context.Context) Effects {
	limit := r.Limit
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)*3/4)
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var e Effects
	title := r.readNotices(ctx, &e)
	e.Downloads = transfer.Downloads(ctx, r.tab, r.transfers)
	e.FileChooser = transfer.ChooserOpened(r.tab, r.transfers)
	e.Closed = fault.Is(r.tab.Err(), fault.NoTab)
	for _, dialog := range r.tab.TakeDialogs() {
		dialog.Message = r.Masked(dialog.Message)
		e.Dialogs = append(e.Dialogs, dialog)
	}
	if r.navigated() {
		e.Navigation = &Navigation{URL: r.Masked(r.Mask.URL(r.tab.URL())), Title: r.Masked(title)}
		if r.Activity.NewDocument() {
			e.Navigation.Status = r.tab.Main().Status()
		}
		if err := r.Explain(r.tab.LoadErr()); err != nil {
			e.Navigation.Failure = r.Masked(strings.TrimSuffix(err.Error()+"; "+fault.From(err).Hint, "; "))
		}
	}
	r.readRequests(&e)
	r.readErrors(&e)
	return e
}

func (r *Recorder) readNotices(ctx context.Context, e *Effects) (title string) {
	if r.tab.OpenDialog() != nil {
		return ""
	}
	staying, cancel := r.tab.WhileStaying(ctx)
	defer cancel()
	if len(r.answers) > 0 && r.navigated() && r.tab.LoadErr() == nil {
		r.Condition, _ = r.tab.Inspect(staying) // A page that has gone has none.
	}
	for i, answer := range r.answers {
		var said struct {
			Title   string
			Notices []struct {
				Kind, Text string
				Element    *locate.Info
			}
		}
		_ = answer.Wait(staying, &said) // A page that has gone says nothing.
		if i == 0 {
			title = said.Title
		}
		for _, found := range said.Notices {
			notice := Notice{Kind: found.Kind, Text: r.Masked(found.Text)}
			if found.Element != nil {
				notice.Element = r.Masked(found.Element.In(r.frames[i]).String())
			}
			e.Notices = keepFew(e.Notices, notice, &e.Omitted)
		}
	}
	return title
}
