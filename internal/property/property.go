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

//go:embed js/title.js
var titleSource string

var (
	script      = &page.Script{Source: source, Needs: []*page.Script{snapshot.Script}}
	titleScript = &page.Script{Source: titleSource}
)

// Question names a property, and whose it is.
type Question struct {
	what  string
	plan  target.Plan
	names []string // the attribute, or the style properties
	all   bool
}

// NewQuestion checks that what has the target and names that it needs, and no others.
func NewQuestion(what, source string, names []string, all bool) (Question, error) {
	ofPage := what == "title" || what == "url"
	if source == "" && (what == "text" || what == "html") {
		source = "body"
	}
	switch {
	case what == "":
		return Question{}, misuse("WHAT is missing", "get title")
	case ofPage && source != "":
		return Question{}, misuse(what+" is the page's and takes no target", "get attr TARGET NAME")
	case !ofPage && source == "":
		return Question{}, misuse(what+" needs a target", "get "+what+" e12")
	case what == "attr" && len(names) != 1:
		return Question{}, misuse("attr needs the name of one attribute", "get attr e12 href")
	case what != "attr" && what != "styles" && len(names) > 0:
		return Question{}, misuse(what+" takes one target; quote one that has spaces", "get "+what+" 'nav a'")
	}
	plan, err := target.ParseOptional(source)
	return Question{what: what, plan: plan, names: names, all: all}, err
}

func misuse(why, example string) error {
	return fault.New(fault.Usage, "%s", why).WithHint("for example: %s", example)
}

// Answer is a property's value.
type Answer struct {
	// Value is a string, a bool, an int, a locate.Box, a map of styles, a list of those, or nil where there is none.
	Value      any
	Text, Note string
}

type reply struct {
	Value   json.RawMessage
	Text    *string
	Unfit   string
	Element locate.Info
}

// Ask reads the property.
func (q Question) Ask(ctx context.Context, tab *page.Tab) (Answer, error) {
	switch {
	case q.what == "url":
		return plain(tab.URL()), nil
	case q.what == "title":
		var title string
		err := snapshot.CallMain(ctx, tab, titleScript, "documentTitle", &title)
		return plain(title), err
	case q.what == "count":
		count, err := locate.Count(ctx, tab, q.plan)
		if errors.Is(err, locate.ErrGone) {
			err = nil
		}
		return plain(count), err
	case q.all:
		return q.askAll(ctx, tab)
	case q.what == "visible" || q.what == "hidden":
		return q.askVisibility(ctx, tab)
	}
	var r reply
	element, err := locate.OneWith(ctx, tab, q.plan, script, "readProperty", &r, q.what, q.names)
	if err != nil {
		return Answer{}, err
	}
	answers, err := q.answers(ctx, element.Frame, []reply{r})
	switch {
	case err != nil:
		return Answer{}, err
	case answers[0].Value != nil:
		return answers[0], nil
	case q.what == "attr":
		return Answer{Note: fmt.Sprintf("%s has no attribute %q", element, q.names[0])}, nil
	}
	return Answer{}, locate.NoBox(element)
}

// askVisibility does not wait for the element: what is absent is hidden.
func (q Question) askVisibility(ctx context.Context, tab *page.Tab) (Answer, error) {
	visible := false
	found, err := locate.Peek(ctx, tab, q.plan, locate.Script, "isVisible", &visible)
	if err != nil && !errors.Is(err, locate.ErrGone) {
		return Answer{}, err
	}
	answer := plain(visible == (q.what == "visible"))
	if !found {
		answer.Note = "nothing matches " + q.plan.Source
	}
	return answer, nil
}

func (q Question) askAll(ctx context.Context, tab *page.Tab) (Answer, error) {
	replies, frame, err := locate.EachIn[reply](ctx, tab, q.plan, script, "readProperty", q.what, q.names)
	if err != nil {
		return Answer{}, err
	}
	answers, err := q.answers(ctx, frame, replies)
	values, lines := make([]any, len(answers)), make([]string, len(answers))
	for i, answer := range answers {
		values[i], lines[i] = answer.Value, answer.Text
	}
	separator := "\n"
	if q.what == "styles" && len(q.names) != 1 {
		separator = "\n\n"
	}
	all := Answer{Value: values, Text: strings.Join(lines, separator)}
	if len(answers) == 0 {
		all.Note = "nothing matches " + q.plan.Source
	}
	return all, err
}

func (q Question) answers(ctx context.Context, frame *page.Frame, replies []reply) (answers []Answer, err error) {
	var placement locate.Placement
	if q.what == "box" {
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
	case r.Text != nil:
		return Answer{Value: *r.Text, Text: *r.Text}, nil
	case string(r.Value) == "null":
		return Answer{}, nil
	case q.what == "box":
		var box locate.Box
		err := json.Unmarshal(r.Value, &box)
		box = placement.Apply(box)
		round := func(n float64) float64 { return math.Round(n*100) / 100 }
		return Answer{Value: box, Text: fmt.Sprintf("x=%.10g y=%.10g width=%.10g height=%.10g", round(box.X), round(box.Y), round(box.Width), round(box.Height))}, err
	case q.what == "styles":
		var pairs [][2]string
		err := json.Unmarshal(r.Value, &pairs)
		return styles(pairs), err
	}
	var value any
	err := json.Unmarshal(r.Value, &value)
	return plain(value), err
}

func plain(value any) Answer { return Answer{Value: value, Text: fmt.Sprint(value)} }

// styles prints one property as its value alone, and several as declarations.
func styles(pairs [][2]string) Answer {
	values, lines := map[string]string{}, make([]string, len(pairs))
	for i, pair := range pairs {
		values[pair[0]], lines[i] = pair[1], pair[0]+": "+pair[1]
	}
	if len(pairs) == 1 {
		return Answer{Value: values, Text: pairs[0][1]}
	}
	return Answer{Value: values, Text: strings.Join(lines, "\n")}
}
