package actions

import (
	"context"

	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// withElement does work on the one element of a plan or, for no plan, on the top frame and no element.
func withElement(ctx context.Context, tab *page.Tab, plan target.Plan, work func(*page.Frame, page.Object) error) error {
	if plan.IsZero() {
		return work(tab.Main(), "")
	}
	element, err := locate.One(ctx, tab, plan)
	if err != nil {
		return err
	}
	object, err := element.Object(ctx)
	if err != nil {
		return err
	}
	defer element.Frame.Release(object)
	return work(element.Frame, object)
}
