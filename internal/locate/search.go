package locate

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// query is the page script's PlanQuery.
type query struct {
	Steps    []target.Step `json:"steps"`
	From     *Info         `json:"from,omitempty"`
	Visible  bool          `json:"visible,omitempty"`
	Describe int           `json:"describe"`
	Function string        `json:"fn,omitempty"`
	Args     []any         `json:"args,omitempty"`
	Single   bool          `json:"single,omitempty"`

	script *page.Script // holds Function
}

type match struct {
	Info
	Context string
}

// result is the answer of the frame in which a search ended.
type result struct {
	Invalid    string
	Gone       bool
	Was        *Info // what a ref's element was, if it has changed
	Count      int
	Elements   []match
	Rest       *int // the steps from here on belong in the matched frame
	EmptyAfter int
	Values     []json.RawMessage

	frame *page.Frame
	asked query
}

// search follows the plan once, from frame to frame.
func search(ctx context.Context, tab *page.Tab, plan target.Plan, q query) (result, error) {
	frame := tab.Main()
	q.Steps = plan.Steps
	if plan.IsZero() {
		return result{}, target.Invalid("", "it is empty")
	}
	if ref := plan.Ref(); ref != 0 {
		start, err := elementOfRef(tab, ref)
		if err != nil {
			return result{}, err
		}
		frame, q.From, q.Steps = start.Frame, &start.Info, plan.Steps[1:]
	}
	return searchFrom(ctx, frame, plan, q)
}

func searchFrom(ctx context.Context, frame *page.Frame, plan target.Plan, q query) (result, error) {
	found := result{frame: frame, asked: q}
	err := frame.Call(ctx, withOurs(q.script), "findElements", &found, q)
	left := errors.Is(err, page.ErrDocumentGone)
	switch {
	case q.From != nil && (left || found.Gone):
		return found, goneRef(plan.Ref(), "its element has left the page")
	case err != nil:
		return found, err
	case found.Invalid != "":
		return found, target.Invalid(plan.Source, found.Invalid)
	case found.Was != nil:
		return found, changedRef(plan.Ref(), *found.Was, found.Elements[0].In(frame))
	case found.Rest == nil || found.Count == 0:
		return found, nil
	case found.Count > 1:
		return found, ambiguous(plan, found)
	}
	owner := found.Elements[0].In(frame)
	inner, err := owner.ContentFrame(ctx)
	switch {
	case errors.Is(err, ErrGone) || err == nil && inner == nil && owner.Role == "iframe":
		return found, page.ErrDocumentGone
	case err != nil:
		return found, err
	case inner == nil:
		return found, fault.New(fault.NotActionable, "%s goes into %s, which is not a frame", plan, owner).
			WithHint("name the iframe element, or use locator() in place of frameLocator()")
	}
	q.From, q.Steps = nil, q.Steps[*found.Rest:]
	return searchFrom(ctx, inner, plan, q)
}

func (r result) elements() []Element {
	elements := make([]Element, len(r.Elements))
	for i, m := range r.Elements {
		elements[i] = m.In(r.frame)
	}
	return elements
}
