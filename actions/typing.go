package actions

import (
	"context"
	"time"
	"unicode/utf8"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/target"
)

// FillInput is the input of Fill.
type FillInput struct {
	Target string `json:"target" arg:"TARGET" help:"the field or editor, or its label"`
	Text   string `json:"text" arg:"TEXT" stdin:"dash" help:"the new value; empty clears the field"`
	Submit bool   `json:"submit,omitempty" help:"press Enter afterwards"`
	Force  bool   `json:"force,omitempty" help:"do not wait for the field to be visible and clear of a modal"`
	Acting
	Common
}

// Fill replaces the text of a field or an editor, and reads it back once the page has reacted.
// Text that was refused or undone is a failure; text that was reformatted is reported.
func (s *Session) Fill(ctx context.Context, in FillInput) (ActionResult, error) {
	return fillOp().call(ctx, s, in)
}

func fillOp() declaration[FillInput, ActionResult] {
	return declaration[FillInput, ActionResult]{
		Spec: actSpec("fill", "Replace the text of a field or an editor, and read it back", "fill label=Email ada@example.com", "fill e7 'red shoes' --submit"),
		handle: func(ctx context.Context, c *call, in *FillInput) (ActionResult, error) {
			if err := checkText(in.Text); err != nil {
				return ActionResult{}, err
			}
			return c.actOn(ctx, in.Target, in.Acting, func(ctx context.Context, a *interact.Actor, plan target.Plan) error {
				if err := a.Fill(ctx, plan, in.Text, in.Force); err != nil || !in.Submit {
					return err
				}
				return a.Submit(ctx, plan)
			})
		},
	}
}

const mostTextBytes = 1 << 20

func checkText(text string) error {
	if len(text) > mostTextBytes {
		return fault.New(fault.TooLarge, "the text is over the limit of %d MB", mostTextBytes>>20).WithHint("give the page a file with `upload`")
	}
	if !utf8.ValidString(text) {
		return fault.New(fault.Usage, "the text is not valid UTF-8").WithHint("convert it first, as with iconv")
	}
	return nil
}

// checkTyping refuses, before the first key, a text that the time cannot suffice for.
func checkTyping(ctx context.Context, text string, delay time.Duration) error {
	needed := time.Duration(utf8.RuneCountInString(text)-1) * delay
	if deadline, bounded := ctx.Deadline(); bounded && needed > time.Until(deadline) {
		return fault.New(fault.Usage, "with that --delay the text takes %s, which is longer than the timeout", needed).WithHint("raise --timeout, or lower --delay")
	}
	return checkText(text)
}

// TypeInput is the input of Type.
type TypeInput struct {
	Target string   `json:"target" arg:"TARGET" help:"the field or editor, or its label"`
	Text   string   `json:"text" arg:"TEXT" stdin:"dash" help:"what to type; a line break is Enter"`
	Submit bool     `json:"submit,omitempty" help:"press Enter afterwards"`
	Clear  bool     `json:"clear,omitempty" help:"empty the field first"`
	Delay  Duration `json:"delay,omitempty" help:"the time between two keys"`
	Force  bool     `json:"force,omitempty" help:"do not wait for the field to be visible and clear of a modal"`
	Acting
	Common
}

// Type presses a key for each character: at the caret where the field has the focus, and otherwise after its text.
func (s *Session) Type(ctx context.Context, in TypeInput) (ActionResult, error) {
	return typeOp().call(ctx, s, in)
}

func typeOp() declaration[TypeInput, ActionResult] {
	return declaration[TypeInput, ActionResult]{
		Spec: actSpec("type", "Type into a field key by key, after its text", "type label=City Osl --delay 50"),
		handle: func(ctx context.Context, c *call, in *TypeInput) (ActionResult, error) {
			typing := interact.Typing{Delay: in.Delay.or(0), Clear: in.Clear, Force: in.Force}
			if err := checkTyping(ctx, in.Text, typing.Delay); err != nil {
				return ActionResult{}, err
			}
			return c.actOn(ctx, in.Target, in.Acting, func(ctx context.Context, a *interact.Actor, plan target.Plan) error {
				if err := a.Type(ctx, plan, in.Text, typing); err != nil || !in.Submit {
					return err
				}
				return a.Submit(ctx, plan)
			})
		},
	}
}

// PressInput is the input of Press.
type PressInput struct {
	Key    string `json:"key" arg:"KEY" help:"a key or a chord: Enter, ArrowDown, a, Control+A"`
	Target string `json:"target,omitempty" help:"the element to focus first; by default the keys go where the focus is"`
	Acting
	Common
}

// Press presses a key or a chord, and lets it go.
func (s *Session) Press(ctx context.Context, in PressInput) (ActionResult, error) {
	return pressOp().call(ctx, s, in)
}

func pressOp() declaration[PressInput, ActionResult] {
	return declaration[PressInput, ActionResult]{
		Spec: actSpec("press", "Press a key or a chord", "press Enter", "press Control+A --target e7"),
		handle: func(ctx context.Context, c *call, in *PressInput) (ActionResult, error) {
			chord, err := input.ParseChord(in.Key)
			if err != nil {
				return ActionResult{}, err
			}
			plan, err := target.ParseOptional(in.Target)
			if err != nil {
				return ActionResult{}, err
			}
			return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error { return a.Press(ctx, plan, chord) })
		},
	}
}

// ElementInput is the input of Focus, Blur and SelectText.
type ElementInput struct {
	Target string `json:"target" arg:"TARGET" help:"the element"`
	Acting
	Common
}

// Focus gives an element the keyboard's focus.
func (s *Session) Focus(ctx context.Context, in ElementInput) (ActionResult, error) {
	return focusOp().call(ctx, s, in)
}

// Blur takes the focus from an element, which is when many forms check a field.
func (s *Session) Blur(ctx context.Context, in ElementInput) (ActionResult, error) {
	return blurOp().call(ctx, s, in)
}

// SelectText selects all the text of an element.
func (s *Session) SelectText(ctx context.Context, in ElementInput) (ActionResult, error) {
	return selectTextOp().call(ctx, s, in)
}

func focusOp() declaration[ElementInput, ActionResult] {
	return elementOp(actSpec("focus", "Give an element the focus", "focus label=Search"), (*interact.Actor).Focus)
}

func blurOp() declaration[ElementInput, ActionResult] {
	return elementOp(actSpec("blur", "Take the focus from an element", "blur label=Email"), (*interact.Actor).Blur)
}

func selectTextOp() declaration[ElementInput, ActionResult] {
	return elementOp(actSpec("select-text", "Select all the text of an element", "select-text h1"), (*interact.Actor).SelectText)
}

func elementOp(spec Spec, action func(*interact.Actor, context.Context, target.Plan) error) declaration[ElementInput, ActionResult] {
	return declaration[ElementInput, ActionResult]{
		Spec: spec,
		handle: func(ctx context.Context, c *call, in *ElementInput) (ActionResult, error) {
			return c.actOn(ctx, in.Target, in.Acting, func(ctx context.Context, a *interact.Actor, plan target.Plan) error { return action(a, ctx, plan) })
		},
	}
}
