package interact

import (
	"context"
	"fmt"

	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/target"
)

// control is what the page function readControl says of a field, a list or a toggle.
type control struct {
	Obstacle *obstacle
	// Control is set where the target only labels or holds the control.
	Control                *locate.Info
	Kind, Value, Complaint string
	// Row is the text of the one-character boxes from this one on.
	Row      string
	Segments []segment

	// Keyhole is a textarea that nobody sees.
	Keyhole bool
	// Unmarked is the field of a select that has no role, and Picks that of a picker.
	Unmarked, Picks bool

	Secret, OffersList, Partial, Focused, Apple, Guarded, SelectsAll, Drawn, Pastes bool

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
	nativeRange  = "range"
	segmented    = "segments"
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
