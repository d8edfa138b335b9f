package interact

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Fill replaces a field's value, and reads it back.
func (a *Actor) Fill(ctx context.Context, plan target.Plan, text string, force bool) error {
	verify, err := a.fill(ctx, plan, text, force)
	return a.confirm(ctx, verify, err)
}

func (a *Actor) fill(ctx context.Context, plan target.Plan, text string, force bool) (check, error) {
	text = withPlainLineEnds(text)
	before, err := a.withFocus(ctx, plan, keyRequest{Purpose: "replace", Text: text, Force: force, cue: page.InsertedCue}, "filled", func(c control) error {
		switch c.Kind {
		case slider:
			return a.slide(ctx, c, text)
		case nativeRange:
			return a.slideNatively(ctx, c, text)
		}
		if err := a.selectAllIn(ctx, c); err != nil {
			return err
		}
		// An editor may put a bracket around the selection, or learn of a deletion across paragraphs only from a key.
		if c.SelectsAll && (!c.Drawn || text == "") || c.Value != "" && text == "" {
			a.Device.Press(ctx, input.Keys("Delete"))
		}
		switch {
		case text == "":
		case c.Pastes: // A code editor takes inserted text for typed, and adds its own indents and brackets.
			if err := a.Device.Flush(ctx); err != nil {
				return err
			}
			return c.element.Call(ctx, script(), "pasteClip", nil, map[string]string{"text/plain": text})
		default:
			a.Device.Insert(ctx, text)
		}
		return nil
	})
	if err == nil && before.Kind == segmented {
		err = a.typeSegments(ctx, before)
	}
	return func(ctx context.Context) error { return a.checkText(ctx, before, text) }, err
}

// selectAllIn selects an editor's text with its own shortcut: it may have drawn only a part, and may ignore the DOM's selection.
func (a *Actor) selectAllIn(ctx context.Context, c control) error {
	if !c.SelectsAll {
		return nil
	}
	modifier := "Control"
	if c.Apple {
		modifier = "Meta"
	}
	reach := "part"
	// Some editors select the caret's block first, and all at the second press.
	for presses := 0; reach == "part" && presses < 2; presses++ {
		a.Device.Press(ctx, input.Keys(modifier, "a"))
		if err := a.Device.Flush(ctx); err != nil {
			return err
		}
		a.pause(ctx, c.element.Frame, 0) // It hears of a new selection in a later task.
		if err := c.element.Call(ctx, script(), "reachOfSelection", &reach); err != nil {
			return err
		}
	}
	if reach != "more" {
		return nil
	}
	return fault.New(fault.NoEffect, "selecting the text of %s selected more than that, so nothing was replaced", c.element).
		WithHint("`click` it to drop the selection; `type` adds to its text")
}

func (a *Actor) checkText(ctx context.Context, before control, wanted string) error {
	var now control
	if found, err := a.reread(ctx, before, "readControl", &now); !found {
		return err
	}
	if now.Row == wanted && wanted != "" {
		now.Value = now.Row
	}
	secret := before.Secret || now.Secret
	shown := a.echo(now.Value, secret)
	result := compareIn(before, wanted, now)
	if result == same || result == reformatted {
		if a.record(before.element, shown, result == reformatted); now.Complaint != "" && !secret {
			a.Note("%s has the value, but objects: %s", before.element, now.Complaint)
		}
		return nil
	}
	if before.Kind == oneLine && now.Value == "" && !secret && a.recordTag(ctx, before.element, wanted) {
		return nil
	}
	return fault.New(fault.NoEffect, "%s %s: it holds %q, not %q", before.element, result, shown, a.echo(wanted, secret)).
		WithHint("it may want another format, Enter (`fill --submit`), single keys (`type`), or a choice from its list (`select`)")
}

// recordTag reports whether a field that has emptied itself shows the text as a tag.
func (a *Actor) recordTag(ctx context.Context, field locate.Element, text string) bool {
	var shown display
	if field.Call(ctx, script(), "shownChoiceOf", &shown) != nil || !slices.ContainsFunc(shown, func(p piece) bool { return p.isTag() && p.Text == text }) {
		return false
	}
	a.record(field, a.echo(shown.text(), false), true)
	return true
}

// caretBreath covers the timer with which a masked field places its caret once it has the focus.
const caretBreath = 150 * time.Millisecond

// Typing says how to type.
type Typing struct {
	// Delay is the time between two keys.
	Delay time.Duration
	// Clear replaces the field's text instead of adding to it.
	Clear, Force bool
}

// Type presses a key for each character in an element, and checks that a field has taken them.
func (a *Actor) Type(ctx context.Context, plan target.Plan, text string, typing Typing) error {
	text = withPlainLineEnds(text)
	if typing.Clear {
		if err := a.Fill(ctx, plan, "", typing.Force); err != nil {
			return err
		}
		a.Fields = nil
	}
	before, err := a.withFocus(ctx, plan, keyRequest{Purpose: "append", Text: text, Force: typing.Force}, "typed into", func(c control) error {
		if !c.Focused {
			if err := a.Witness.Breathe(ctx, caretBreath); err != nil {
				return err
			}
		}
		return a.typeText(ctx, text, typing.Delay)
	})
	return a.confirm(ctx, func(ctx context.Context) error { return a.checkTyped(ctx, before, text) }, err)
}

func (a *Actor) checkTyped(ctx context.Context, before control, typed string) error {
	// Enter may have sent the text off and emptied the field.
	if before.Kind != oneLine && before.Kind != manyLines && before.Kind != editor && before.Kind != whole || typed == "" || strings.HasSuffix(typed, "\n") {
		return nil
	}
	var now control
	if found, err := a.reread(ctx, before, "readControl", &now); !found {
		return err
	}
	shown := a.echo(now.Value, before.Secret || now.Secret)
	intact := strings.Contains(strings.Join(strings.Fields(now.Value), " "), strings.Join(strings.Fields(typed), " "))
	switch {
	case now.Keyhole && !intact:
		a.Note("%s only passes keys on, as in a terminal, so they could not be read back", before.element)
	case now.Value == before.Value && now.Value != typed:
		return fault.New(fault.NoEffect, "%s refused the keys: it still holds %q", before.element, shown).WithHint("it may be full, or take only certain characters")
	case !intact && now.Focused && isCut(before.Value+typed, now.Value):
		return fault.New(fault.NoEffect, "%s took only a part of the keys: it holds %q", before.element, shown).WithHint("`fill` replaces its text")
	case !intact && now.Focused && !tookKeys(before.Kind, typed, now.Value):
		return fault.New(fault.NoEffect, "%s dropped or moved some of the keys: it holds %q", before.element, shown).
			WithHint("`fill` replaces its text in one piece; --delay types slower")
	case intact || now.Focused:
		a.record(before.element, shown, !intact)
	default:
		a.record(before.element, shown, false)
		a.Note("the page moved the focus while the keys were typed, and the rest went there")
	}
	return nil
}
