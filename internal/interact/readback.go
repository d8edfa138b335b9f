package interact

import (
	"context"
	"errors"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
)

// subject is a page function that reads an element or, where that has no id, its frame.
type subject struct {
	element  locate.Element
	function string
}

func (s subject) prepare() *page.Question {
	if s.element.ID == 0 {
		return s.element.Frame.Question(script(), s.function)
	}
	return s.element.Question(script(), s.function)
}

// readBack is what a check is going to reread. It is asked as the page settles.
type readBack struct {
	subject
	question *page.Question
	after    int // that many gestures
}

func (a *Actor) willRead(element locate.Element, function string) {
	a.readBack = readBack{subject: subject{element, function}}
}

// askAhead sends the questions of several checks in one round trip. No input may follow.
func (a *Actor) askAhead(ctx context.Context, subjects []subject) {
	asked := map[subject]*page.Question{}
	for _, s := range subjects {
		if asked[s] == nil && !a.Tab.Navigating() {
			asked[s] = a.questionOn(s)
			asked[s].Ask(ctx)
		}
	}
	a.askedAhead = asked
}

// questionOn returns one that has been asked since the last gesture, or else a new one.
func (a *Actor) questionOn(s subject) *page.Question {
	if early := a.readBack; early.question != nil && early.after == a.sent && early.subject == s {
		return early.question
	}
	if ahead := a.askedAhead[s]; ahead != nil {
		return ahead
	}
	return s.prepare()
}

func (a *Actor) takeQuestion(s subject) *page.Question {
	question := a.questionOn(s)
	a.readBack = readBack{}
	return question
}

// readFrame decodes what willRead has named of a frame. Where the document has gone, out stays as it is.
func (a *Actor) readFrame(ctx context.Context, out any) error {
	if err := a.takeQuestion(a.readBack.subject).Ask(ctx).Wait(ctx, out); !errors.Is(err, page.ErrDocumentGone) {
		return err
	}
	return nil
}

// reread calls a page function on a control after the page has reacted, or on the twin that has taken its place.
// It reports false, with a note, where the control has gone, as when a choice loads another page.
func (a *Actor) reread(ctx context.Context, c control, function string, out any) (found bool, err error) {
	staying, cancel := a.Tab.WhileStaying(ctx)
	defer cancel()
	err = locate.Answer(staying, a.takeQuestion(subject{c.element, function}), out)
	found = err == nil
	if errors.Is(err, locate.ErrGone) && c.plan.Ref() == 0 && c.element.Frame.Document() == c.document {
		var name string
		// After a list has changed, the same target may well stand for the next row.
		if _, err = locate.Peek(staying, a.Tab, c.plan, script(), "nameOfControl", &name); err == nil && name == c.element.Role+" "+c.element.Name {
			found, err = locate.Peek(staying, a.Tab, c.plan, script(), function, out)
		}
	}
	if found {
		return true, nil
	}
	if err == nil || errors.Is(err, locate.ErrGone) || fault.Is(err, fault.Ambiguous) || errors.Is(context.Cause(staying), page.ErrLeaving) {
		a.Note("%s left the page before it could be read back", c.element)
		return false, nil
	}
	return false, err
}

// check reads a control back once the page has settled, and fails unless it holds what was meant.
type check func(context.Context) error

// confirm runs the check of an action that has not failed.
func (a *Actor) confirm(ctx context.Context, verify check, err error) error {
	if err == nil {
		err = a.Settle(ctx)
	}
	if err != nil || verify == nil {
		return err
	}
	return verify(ctx)
}
