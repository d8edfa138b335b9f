package actions

import (
	"cmp"
	"context"

	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// address reads a URL as the caller typed it.
func (c *call) address(text string) (address.Address, error) {
	to, err := address.Parse(text, c.caller.Dir)
	if c.caller.Model && (to.File != "" || fault.Is(err, fault.File)) {
		return address.Address{}, fault.New(fault.Blocked, "a model's tool call cannot open a local file").
			WithHint("serve the file and open its localhost URL")
	}
	return to, err
}

func (w Waiting) check() error {
	_, err := target.ParseOptional(w.WaitFor)
	return err
}

// navigate loads a page in a tab that the call holds, and waits. given holds the command's own emulation flags.
func (c *call) navigate(ctx context.Context, tab *page.Tab, to address.Address, given Emulation, waiting Waiting) error {
	url, err := c.s.reach.prepare(ctx, tab, to, given)
	if err != nil {
		return err
	}
	return c.wait(ctx, tab, waiting, func(ctx context.Context, wait page.Wait) (*page.Unsettled, error) {
		return tab.Navigate(ctx, url, wait)
	})
}

// wait runs a move of the tab's under the waiting rules.
func (c *call) wait(ctx context.Context, tab *page.Tab, waiting Waiting, move func(context.Context, page.Wait) (*page.Unsettled, error)) error {
	plan, err := target.ParseOptional(waiting.WaitFor)
	if err != nil {
		return err
	}
	wait := page.Wait{Until: page.Until(waiting.WaitUntil), Limit: c.settleLimit(), GoesOn: !plan.IsZero()}
	if !plan.IsZero() {
		wait.Until = cmp.Or(wait.Until, page.DOMContentLoaded)
	}
	unsettled, err := move(ctx, wait)
	if err = c.s.reach.explain(tab, err); err != nil {
		return err
	}
	c.noteUnsettled(unsettled)
	if plan.IsZero() {
		return nil
	}
	return locate.WaitVisible(ctx, tab, plan)
}

func (c *call) noteCondition(tab *page.Tab, condition page.Condition) {
	c.note("%s", logs.Explained(tab, condition).Note())
}

func (c *call) noteUnsettled(unsettled *page.Unsettled) {
	if unsettled != nil {
		c.note("%s", unsettled)
	}
}
