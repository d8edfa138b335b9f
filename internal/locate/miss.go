package locate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/xrash/smetrics"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

const (
	maxSuggestions = 3
	minLikeness    = 0.82
	explainLimit   = 500 * time.Millisecond
)

// miss is a target that matched nothing, with the likeliest reason.
type miss struct {
	plan      target.Plan
	visible   bool
	why, hint string
}

func (m *miss) err() error {
	hint := cmp.Or(m.hint, "`snapshot` shows what the page has; raise --timeout if it is still to come")
	if m.visible {
		return fault.New(fault.Timeout, "the time ran out waiting for %s to be visible%s", m.plan, m.why).WithHint("%s", hint)
	}
	return fault.New(fault.NotFound, "nothing matched %s before the time ran out%s", m.plan, m.why).WithHint("%s", hint)
}

// explain tries the usual mistakes in turn. A try that fails only leaves the error plainer.
func (m *miss) explain(deadline context.Context, tab *page.Tab, found result) {
	ctx, cancel := context.WithTimeout(deadline, explainLimit)
	defer cancel()
	why, hint := m.reason(ctx, tab, found)
	if hint != "" || ctx.Err() == nil {
		m.why, m.hint = why, hint
	}
}

func (m *miss) reason(ctx context.Context, tab *page.Tab, found result) (why, hint string) {
	steps := found.asked.Steps
	try := func(frame *page.Frame, from *Info, steps ...target.Step) []Element {
		other, err := searchFrom(ctx, frame, m.plan, query{Steps: steps, From: from, Describe: maxSuggestions})
		if err != nil {
			return nil
		}
		return other.elements()
	}
	if hidden := try(found.frame, found.asked.From, includingHidden(steps)...); len(hidden) > 0 {
		return "; hidden: " + list(hidden), "open the menu, tab or section that holds it, or close the modal over it"
	}
	for _, frame := range tab.Frames() {
		if frame == found.frame || found.asked.From != nil {
			continue
		}
		if framed := try(frame, nil, steps...); len(framed) > 0 {
			return "; another frame has " + list(framed), "use that ref, or name the frame first, as in `iframe >> text=Pay`"
		}
	}
	if found.EmptyAfter >= len(steps) {
		return "", ""
	}
	if found.EmptyAfter > 0 {
		before := try(found.frame, found.asked.From, steps[:found.EmptyAfter]...)
		why = fmt.Sprintf("; step %d left nothing of %s", len(m.plan.Steps)-len(steps)+found.EmptyAfter+1, list(before))
	}
	step, wanted := steps[found.EmptyAfter], m.plan.Source
	if step.Match != nil {
		wanted = step.Match.Text
	} else if len(m.plan.Steps) == 1 && step.Kind == target.ByCSS {
		asText := target.Step{Kind: target.ByText, Match: &target.Match{Mode: target.Contains, Text: wanted, IgnoreCase: true}}
		if len(try(found.frame, nil, asText)) > 0 {
			return "; it was read as CSS", fmt.Sprintf("for the text, write `text=%s`", wanted)
		}
	}
	if similar := similarTargets(ctx, found.frame, wanted); len(similar) > 0 {
		hint = "the page has " + strings.Join(similar, ", ")
	}
	return why, hint
}

func includingHidden(steps []target.Step) []target.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].IncludeHidden = true
	}
	return steps
}

func list(elements []Element) string {
	described := make([]string, len(elements))
	for i, element := range elements {
		described[i] = element.String()
	}
	return strings.Join(described, ", ")
}

// similarTargets returns targets for the controls whose names are most like wanted.
func similarTargets(ctx context.Context, frame *page.Frame, wanted string) []string {
	var named []Info
	if frame.Call(ctx, Script, "namedElements", &named) != nil {
		return nil
	}
	wanted = strings.ToLower(strings.TrimLeft(wanted, "#."))
	likeness := map[string]float64{}
	var similar []string
	for _, info := range named {
		name := strings.ToLower(info.Name)
		score := smetrics.JaroWinkler(wanted, name, 0.7, 4)
		if len(wanted) > 2 && strings.Contains(name, wanted) {
			score = max(score, minLikeness)
		}
		spelled := fmt.Sprintf("role=%s[name=%s]", info.Role, strings.TrimPrefix(info.label(), info.Role+" "))
		if score >= minLikeness && likeness[spelled] == 0 {
			likeness[spelled] = score
			similar = append(similar, spelled)
		}
	}
	slices.SortStableFunc(similar, func(a, b string) int { return cmp.Compare(likeness[b], likeness[a]) })
	return similar[:min(len(similar), maxSuggestions)]
}
