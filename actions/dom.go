package actions

import (
	"context"
	"encoding/json"

	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// DOMInput is the input of DOM.
type DOMInput struct {
	Visit
	Target string `json:"target,omitempty" help:"one element instead of the document"`
	Shadow bool   `json:"shadow,omitempty" help:"include open shadow roots, as <template shadowrootmode>"`
	Common
}

// DOMResult is a page's HTML. As JSON it is that string alone.
type DOMResult struct {
	HTML string
	Report
}

func (r DOMResult) String() string { return r.HTML }

// MarshalJSON implements [json.Marshaler].
func (r DOMResult) MarshalJSON() ([]byte, error) { return json.Marshal(r.HTML) }

// DOM returns the page's HTML after its scripts have run.
func (s *Session) DOM(ctx context.Context, in DOMInput) (DOMResult, error) {
	return domOp().call(ctx, s, in)
}

func domOp() declaration[DOMInput, DOMResult] {
	return declaration[DOMInput, DOMResult]{
		Spec: Spec{
			Name: "dom", Aliases: []string{"html"}, Group: "Observe", Timeout: loadTimeout, ReadOnly: true, Verbatim: true,
			Summary: "Print the page's HTML after its scripts have run", Examples: []string{"dom localhost:5173 --target main"},
		},
		handle: func(ctx context.Context, c *call, in *DOMInput) (result DOMResult, err error) {
			plan, err := target.ParseOptional(in.Target)
			if err != nil {
				return result, err
			}
			err = c.observe(ctx, in.Visit, func(ctx context.Context, tab *page.Tab) error {
				return withElement(ctx, tab, plan, func(frame *page.Frame, element page.Object) (err error) {
					result.HTML, err = frame.HTML(ctx, element, in.Shadow)
					return err
				})
			})
			return result, err
		},
	}
}
