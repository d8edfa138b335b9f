package interact

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Entry is one field of a form, and its value. Only a list takes several, or none.
type Entry struct {
	Plan   target.Plan
	Values []string
}

// Form sets each field in the way of its kind and leaves it. At the end it reads them all back,
// since leaving a field may change it, and a later field may reset an earlier one.
func (a *Actor) Form(ctx context.Context, entries []Entry) error {
	var checks []check
	var subjects []subject
	for i, entry := range entries {
		a.Unfinished = fmt.Sprintf("at field %d of %d", i+1, len(entries))
		verify, err := a.enter(ctx, entry)
		if err == nil {
			err = a.Settle(ctx)
		}
		checks, subjects = append(checks, verify), append(subjects, a.toRead...)
		if i == len(entries)-1 {
			a.toRead = subjects
		}
		left := subject{a.Element, "unfinishedIn"}
		a.toRead = append(slices.Clip(a.toRead), left)
		if err == nil {
			err = a.leave(ctx, a.Element)
		}
		if err == nil {
			err = a.finishField(ctx, left)
		}
		a.toRead = nil
		if err != nil {
			return fmt.Errorf("field %d of %d%s: %w", i+1, len(entries), earlierFields(i), err)
		}
	}
	a.Did, a.Unfinished = fmt.Sprintf("set %d fields", len(entries)), ""
	if len(entries) == 1 {
		a.Did = "set 1 field"
	}
	var failures []error
	for _, verify := range checks {
		failures = append(failures, verify(ctx))
	}
	return errors.Join(failures...)
}

func earlierFields(count int) string {
	if count == 0 {
		return ""
	}
	return " (those before it were set)"
}

func (a *Actor) enter(ctx context.Context, entry Entry) (check, error) {
	c, err := a.inspect(ctx, entry.Plan)
	if err != nil {
		return nil, err
	}
	text := strings.Join(entry.Values, "")
	choice := Choice{Values: entry.Values}
	if text == "" {
		choice.Values = nil
	}
	switch {
	case c.Kind == nativeSelect || c.Kind == list:
		return a.choose(ctx, entry.Plan, choice)
	case c.OffersList || c.Unmarked:
		verify, err := a.choose(ctx, entry.Plan, choice)
		if !fault.Is(err, fault.NotFound) || len(entry.Values) != 1 || !c.OffersList && !errors.Is(err, errNoOptions) {
			return verify, err
		}
		// Its list may only suggest. If it does not take free text, it empties once it is left.
		verify, refusal := a.fill(ctx, entry.Plan, text, false)
		if refusal != nil {
			return nil, err
		}
		return func(ctx context.Context) error {
			if refusal := verify(ctx); !fault.Is(refusal, fault.NoEffect) {
				return refusal
			}
			return err
		}, nil
	case len(entry.Values) > 1:
		return nil, fault.New(fault.NotActionable, "%s takes one value, not %d", c.element, len(entry.Values)).WithHint("give a list only to a multiple select")
	case c.Kind == checkbox || c.Kind == radio:
		on, known := parseSwitch(text)
		if !known && (c.Kind != radio || !strings.EqualFold(text, c.element.Name)) {
			return nil, fault.New(fault.NotActionable, "%s takes true or false", c.element).WithHint("to choose a radio button by its label, name its group")
		}
		return a.setChecked(ctx, c, on || !known, Aim{})
	case c.Picks:
		return a.fillPicker(ctx, c, text)
	}
	return a.fill(ctx, entry.Plan, text, false)
}

// fillPicker goes a user's way through a picker's field. One that has seen neither the click nor the Tab key
// may go on showing a text that it has not taken.
func (a *Actor) fillPicker(ctx context.Context, c control, text string) (check, error) {
	if err := cmp.Or(a.Click(ctx, planOf(c.element), Click{}), a.Settle(ctx)); err != nil {
		return nil, err
	}
	verify, err := a.fill(ctx, c.plan, text, true) // The picker may now lie over it.
	if err != nil {
		return verify, err
	}
	return verify, a.nudge(ctx, a.Element, "feignTab")
}

func parseSwitch(text string) (on, known bool) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "on", "yes", "1", "checked", "check":
		return true, true
	case "false", "off", "no", "0", "unchecked", "uncheck":
		return false, true
	}
	return false, false
}
