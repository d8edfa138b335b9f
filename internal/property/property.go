// Package property reads one fact about the elements of a target, unaltered.
package property

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/snapshot"
	"github.com/vera-browser/vera-browser/internal/target"
)

//go:embed js/property.js
var source string

var script = &page.Script{Source: source, Needs: []*page.Script{snapshot.Script}}

// Question names a property.
type Question struct {
	What  string
	Names []string // the attribute, or the style properties
}

// Answer is a property's value.
type Answer struct {
	// Value is a string, a bool, a locate.Box, a map of styles, or nil where there is none.
	Value any
	Text  string
}

type reply struct {
	Value   json.RawMessage
	Unfit   string
	Element locate.Info
}

// Read answers for the one element of the plan. It waits for that element, unless the question
// is whether it is visible: what is absent is hidden.
func Read(ctx context.Context, tab *page.Tab, plan target.Plan, q Question) (Answer, error) {
	var r reply
	if q.What == "visible" || q.What == "hidden" {
		found, err := locate.Peek(ctx, tab, plan, script, "readProperty", &r, q.What, q.Names)
		if err != nil && !errors.Is(err, locate.ErrGone) {
			return Answer{}, err
		}
		if !found {
			return plain(q.What == "hidden"), nil
		}
		return q.answer(r, nil, locate.Placement{})
	}
	element, err := locate.OneWith(ctx, tab, plan, script, "readProperty", &r, q.What, q.Names)
	if err != nil {
		return Answer{}, err
	}
	answers, err := q.answers(ctx, element.Frame, []reply{r})
	if err != nil {
		return Answer{}, err
	}
	return answers[0], nil
}

// ReadAll answers for each element that matches now.
func ReadAll(ctx context.Context, tab *page.Tab, plan target.Plan, q Question) ([]Answer, error) {
	replies, frame, err := locate.EachIn[reply](ctx, tab, plan, script, "readProperty", q.What, q.Names)
	if err != nil {
		return nil, err
	}
	return q.answers(ctx, frame, replies)
}

func (q Question) answers(ctx context.Context, frame *page.Frame, replies []reply) (answers []Answer, err error) {
	var placement locate.Placement
	if q.What == "box" {
		if placement, err = locate.PlacementOf(ctx, frame); err != nil {
			return nil, err
		}
	}
	answers = make([]Answer, len(replies))
	for i, r := range replies {
		if answers[i], err = q.answer(r, frame, placement); err != nil {
			return nil, err
		}
	}
	return answers, nil
}

func (q Question) answer(r reply, frame *page.Frame, placement locate.Placement) (Answer, error) {
	switch {
	case r.Unfit != "":
		return Answer{}, fault.New(fault.NotActionable, "%s %s", r.Element.In(frame), r.Unfit).
			WithHint("`get text`, `get attr` and `get styles` with no property work on any element")
	case string(r.Value) == "null":
		return Answer{}, nil
	case q.What == "box":
		var box locate.Box
		err := json.Unmarshal(r.Value, &box)
		box = placement.Apply(box)
		round := func(n float64) float64 { return math.Round(n*100) / 100 }
		return Answer{box, fmt.Sprintf("x=%.10g y=%.10g width=%.10g height=%.10g", round(box.X), round(box.Y), round(box.Width), round(box.Height))}, err
	case q.What == "styles":
		var pairs [][2]string
		err := json.Unmarshal(r.Value, &pairs)
		return styles(pairs), err
	}
	var value any
	err := json.Unmarshal(r.Value, &value)
	return plain(value), err
}

func plain(value any) Answer { return Answer{value, fmt.Sprint(value)} }

// styles prints one property as its value alone, and several as declarations.
func styles(pairs [][2]string) Answer {
	values, lines := map[string]string{}, make([]string, len(pairs))
	for i, pair := range pairs {
		values[pair[0]], lines[i] = pair[1], pair[0]+": "+pair[1]
	}
	if len(pairs) == 1 {
		return Answer{values, pairs[0][1]}
	}
	return Answer{values, strings.Join(lines, "\n")}
}
