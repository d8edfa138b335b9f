package interact

import (
	"context"
	"strconv"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/target"
)

// SetChecked clicks a checkbox, radio button or switch unless it is as wanted, and reads it back.
func (a *Actor) SetChecked(ctx context.Context, plan target.Plan, on bool, aim Aim) error {
	c, err := a.inspect(ctx, plan)
	if err != nil {
		return err
	}
	verify, err := a.setChecked(ctx, c, on, aim)
	return a.confirm(ctx, verify, err)
}

func (a *Actor) setChecked(ctx context.Context, c control, on bool, aim Aim) (check, error) {
	wanted, verb := strconv.FormatBool(on), "unchecked"
	if on {
		verb = "checked"
	}
	verify := func(ctx context.Context) error {
		var now control
		if found, err := a.reread(ctx, c, "readControl", &now); !found {
			return err
		}
		if now.Value != wanted {
			return fault.New(fault.NoEffect, "%s is not %s: the page refused the click, or undid it", c.element, verb).
				WithHint("a `snapshot` may show why; if a dialog asked, repeat with --dialog accept")
		}
		a.record(c.element, wanted, false)
		return nil
	}
	switch {
	case c.Kind != checkbox && c.Kind != radio:
		return nil, fault.New(fault.NotActionable, "%s is no checkbox, radio button or switch", c.element).WithHint("name the control or its label, or use `click`")
	case c.Value == wanted:
		a.Element, a.Did = c.element, c.element.String()+" was already "+verb
		return verify, nil
	case c.Kind == radio && !on:
		return nil, fault.New(fault.NotActionable, "%s is a radio button, which cannot be unchecked", c.element).WithHint("`check` another of its group")
	}
	// The caller's own target finds a redrawn control again.
	plan := c.plan
	if c.Control != nil && aim.Position == nil {
		plan = planOf(c.element)
	}
	a.willRead(c.element, "readControl")
	err := a.Click(ctx, plan, Click{Aim: aim})
	if err != nil || aim.Trial {
		return nil, err
	}
	if c.Value == "mixed" {
		// A click takes a mixed box to either state.
		var now control
		if err = a.Settle(ctx); err == nil {
			_, err = a.reread(ctx, c, "readControl", &now)
		}
		if err == nil && now.Value == strconv.FormatBool(!on) {
			err = a.Click(ctx, plan, Click{Aim: aim})
		}
	}
	a.Element, a.Did = c.element, verb+" "+c.element.String()
	return verify, err
}
