package interact

import (
	"context"
	"errors"
	"fmt"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// control is what the page function readControl says of a field, a list or a toggle.
type control struct {
	Obstacle *obstacle
	// Control is set where the target only labels or holds the control.
	Control                *locate.Info
	Kind, Value, Complaint string

	Secret, OffersList, Partial, Focused, Apple, Guarded, WholeEditor bool

	plan     target.Plan
	element  locate.Element
	document int
}

// The kinds of control.
const (
	oneLine      = "line"
	manyLines    = "lines"
	editor       = "editor"
	whole        = "whole"
	slider       = "slider"
	checkbox     = "checkbox"
	radio        = "radio"
	nativeSelect = "select"
	list         = "list"
)

func (c *control) resolve(plan target.Plan, found locate.Element) {
	if c.plan, c.element = plan, found; c.Control != nil {
		c.element = c.Control.In(found.Frame)
	}
	if found.Frame != nil {
		c.document = found.Frame.Document()
	}
}

// inspect waits for a control and reads it.
func (a *Actor) inspect(ctx context.Context, plan target.Plan) (c control, err error) {
	element, err := a.probe(ctx, plan, "readControl", &c)
	c.resolve(plan, element)
	return c, err
}

// reread calls a page function on a control after the page has reacted, or on the twin that has taken its place.
// It reports false, with a note, where the control has gone, as when a choice loads another page.
func (a *Actor) reread(ctx context.Context, c control, function string, out any) (found bool, err error) {
	staying, cancel := a.Tab.WhileStaying(ctx)
	defer cancel()
	question := c.element.Question(script(), function)
	if early := a.readBack; early.question != nil && early.after == a.sent && early.element == c.element && early.function == function {
		question = early.question
	}
	a.readBack = readBack{}
	err = locate.Answer(staying, question, out)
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

// Field is a control as it was read back.
type Field struct {
	Ref string `json:"ref"`
	// Element describes it as a snapshot does.
	Element string `json:"element"`
	// Value is masked for a password, and cut where it is long.
	Value string `json:"value"`
	// Reformatted means that the page holds the value in another form than it was given.
	Reformatted bool `json:"reformatted,omitempty"`
}

func (f Field) String() string {
	if f.Reformatted {
		return fmt.Sprintf("%s: %q (reformatted by the page)", f.Element, f.Value)
	}
	return fmt.Sprintf("%s: %q", f.Element, f.Value)
}

const longestEcho = 200

// echo is a control's value as a report may show it.
func (a *Actor) echo(value string, secret bool) string {
	if secret {
		return a.Mask.Secret(value)
	}
	if runes := []rune(value); len(runes) > longestEcho {
		value = string(runes[:longestEcho]) + "…"
	}
	return a.Mask.Text(value)
}

func (a *Actor) record(element locate.Element, value string, reformatted bool) {
	a.Fields = append(a.Fields, Field{Ref: element.Ref(), Element: element.String(), Value: value, Reformatted: reformatted})
}

// readBack is what a check is going to reread. It is asked as the page settles.
type readBack struct {
	element  locate.Element
	function string
	question *page.Question
	after    int // that many gestures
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
