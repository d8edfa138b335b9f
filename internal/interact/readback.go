package interact

import (
	"context"
	"errors"
	"slices"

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

func (a *Actor) willRead(element locate.Element, function string) subject {
	a.toRead = []subject{{element, function}}
	return a.toRead[0]
}

func renaming(element locate.Element) subject { return subject{element, "isRenamed"} }

// questions are for the page once it has settled. They must change nothing: they may also be asked after input that was stopped.
func (a *Actor) questions() (questions []*page.Question) {
	subjects := slices.Clone(a.toRead)
	if len(a.Tab.Frames()) == 1 {
		for _, element := range a.touched {
			subjects = append(subjects, renaming(element))
		}
	}
	a.asked = map[subject]*page.Question{}
	for _, s := range subjects {
		if a.asked[s] == nil {
			a.asked[s] = s.prepare()
			questions = append(questions, a.asked[s])
		}
	}
	return questions
}

// keepRefs lets the touched elements keep their refs, but for those that the settling has shown to have their old names.
func (a *Actor) keepRefs(ctx context.Context) {
	for _, element := range a.touched {
		renamed := true
		if question := a.asked[renaming(element)]; question != nil && question.Answered() {
			_ = locate.Answer(ctx, question, &renamed) // Where that fails, the call is sent.
		}
		if renamed {
			element.KeepRef(ctx)
		}
	}
	a.touched = nil
}

// takeQuestion returns one that has been asked since the last gesture, or else a new one.
func (a *Actor) takeQuestion(s subject) *page.Question {
	a.toRead = nil
	if question := a.asked[s]; question != nil {
		return question
	}
	return s.prepare()
}

// readFrame decodes a reading of a frame. Where the document has gone, out stays as it is.
func (a *Actor) readFrame(ctx context.Context, s subject, out any) error {
	if err := a.takeQuestion(s).Ask(ctx).Wait(ctx, out); !errors.Is(err, page.ErrDocumentGone) {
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
