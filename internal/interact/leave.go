package interact

import (
	"context"
	"errors"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
)

// leave lets the page take in a field, and then takes the focus from it.
func (a *Actor) leave(ctx context.Context, field locate.Element) error {
	return a.nudge(ctx, field, "takeFocusFrom")
}

// nudge has a page function act on a field, unless that has gone. The page settles before and after.
func (a *Actor) nudge(ctx context.Context, field locate.Element, function string) error {
	if err := a.Settle(ctx); err != nil || a.Tab.Navigating() {
		return err
	}
	if err := a.callAsInput(ctx, field, function, nil); err != nil && !errors.Is(err, locate.ErrGone) {
		return err
	}
	return a.Settle(ctx)
}

// unfinished is what the page function unfinishedIn says.
type unfinished struct{ Escapes, Hangs, Picker, Untagged bool }

// finishField closes a picker that has outlasted its field's focus. The field then shows whether it has taken its text.
func (a *Actor) finishField(ctx context.Context, field subject) error {
	look := func() (left unfinished) {
		if reading := a.asked[field]; reading != nil && !a.Tab.Navigating() {
			_ = locate.Answer(ctx, reading, &left) // A field that has gone has none.
		}
		return left
	}
	if look().Escapes {
		if err := a.escape(ctx); err != nil {
			return err
		}
	}
	if look().Hangs {
		if err := a.nudge(ctx, field.element, "pressBeside"); err != nil {
			return err
		}
	}
	switch left := look(); {
	case left.Picker:
		return fault.New(fault.NoEffect, "the picker of %s stays open, so its text may be only a draft", field.element).
			WithHint("take a `snapshot`, and `click` the picker's own button")
	case left.Untagged:
		return fault.New(fault.NoEffect, "%s has made no tag of its text", field.element).WithHint("`fill --submit` presses Enter after it")
	}
	return ctx.Err()
}
