package locate

import (
	"fmt"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/redact"
	"github.com/vera-browser/vera-browser/internal/target"
)

const takeSnapshot = "take a `snapshot` and use a ref from it"

// goneError is ErrGone, in words about a ref.
type goneError struct{ fault *fault.Error }

func (e goneError) Error() string   { return e.fault.Message }
func (e goneError) Unwrap() []error { return []error{e.fault, ErrGone} }

func goneRef(ref int, why string) error {
	return goneError{fault.New(fault.StaleRef, "the ref e%d is stale: %s", ref, why).WithHint(takeSnapshot)}
}

func changedRef(ref int, was Info, now Element) error {
	return fault.New(fault.StaleRef, "the ref e%d is stale: it was %s and is now %s", ref, was.label(), now).
		WithHint("use %s if that is still what you mean, or take a `snapshot`", now.Ref())
}

func ambiguous(plan target.Plan, found result) error {
	var list strings.Builder
	for _, m := range found.Elements {
		list.WriteString(strings.TrimRight("\n  - "+m.In(found.frame).String()+" "+Printable(redact.Text(m.Context)), " "))
	}
	if more := found.Count - len(found.Elements); more > 0 {
		fmt.Fprintf(&list, "\n  … and %d more", more)
	}
	what := "elements"
	if found.Rest != nil {
		what = "frames on its way"
	}
	return fault.New(fault.Ambiguous, "%s matches %d %s:%s", plan, found.Count, what, list.String()).
		WithHint("use one of these refs, or narrow the target; `>> nth=0` takes the first")
}
