package actions

import (
	"context"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/interact"
)

// MouseMoveInput is the input of MouseMove.
type MouseMoveInput struct {
	X     float64 `json:"x" arg:"X" help:"CSS pixels from the viewport's left edge"`
	Y     float64 `json:"y" arg:"Y" help:"CSS pixels from the viewport's top edge"`
	Steps int     `json:"steps,omitempty" help:"the number of moves on the way (default 1)"`
	Acting
	Common
}

// MouseClickInput is the input of MouseClick.
type MouseClickInput struct {
	X float64 `json:"x" arg:"X" help:"CSS pixels from the viewport's left edge"`
	Y float64 `json:"y" arg:"Y" help:"CSS pixels from the viewport's top edge"`
	Clicking
	Modifiers List `json:"modifiers,omitempty" split:"," help:"keys to hold: Alt, Control, Meta or Shift"`
	Acting
	Common
}

// MouseButtonInput is the input of MouseDown and MouseUp.
type MouseButtonInput struct {
	Button string `json:"button,omitempty" arg:"BUTTON" enum:"left,right,middle" help:"the mouse button (default left)"`
	Acting
	Common
}

// MouseWheelInput is the input of MouseWheel.
type MouseWheelInput struct {
	X float64 `json:"x,omitempty" arg:"DX" help:"pixels to the right"`
	Y float64 `json:"y,omitempty" arg:"DY" help:"pixels down; a lone number is this one"`
	Acting
	Common
}

// MouseMove moves the mouse to a point of the viewport.
func (s *Session) MouseMove(ctx context.Context, in MouseMoveInput) (ActionResult, error) {
	return mouseMoveOp().call(ctx, s, in)
}

// MouseClick clicks whatever is at a point of the viewport.
func (s *Session) MouseClick(ctx context.Context, in MouseClickInput) (ActionResult, error) {
	return mouseClickOp().call(ctx, s, in)
}

// MouseDown presses a button where the mouse is. It stays down until MouseUp.
func (s *Session) MouseDown(ctx context.Context, in MouseButtonInput) (ActionResult, error) {
	return mouseDownOp().call(ctx, s, in)
}

// MouseUp lets a button go.
func (s *Session) MouseUp(ctx context.Context, in MouseButtonInput) (ActionResult, error) {
	return mouseUpOp().call(ctx, s, in)
}

// MouseWheel turns the wheel where the mouse is.
func (s *Session) MouseWheel(ctx context.Context, in MouseWheelInput) (ActionResult, error) {
	return mouseWheelOp().call(ctx, s, in)
}

// pointWords lets X,Y be one word.
func pointWords[In any](_ *In, words []string) ([]string, error) {
	return strings.Fields(strings.ReplaceAll(strings.Join(words, " "), ",", " ")), nil
}

const mostSteps = 500

func mouseMoveOp() declaration[MouseMoveInput, ActionResult] {
	return declaration[MouseMoveInput, ActionResult]{
		Spec: actSpec("mouse move", "Move the mouse to a point of the viewport", "mouse move 200 150 --steps 10"), words: pointWords[MouseMoveInput],
		handle: func(ctx context.Context, c *call, in *MouseMoveInput) (ActionResult, error) {
			if in.Steps < 0 || in.Steps > mostSteps {
				return ActionResult{}, fault.New(fault.Usage, "--steps cannot be %d", in.Steps).WithHint("give 1 to %d", mostSteps)
			}
			return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error {
				return a.MoveMouse(ctx, input.Point{X: in.X, Y: in.Y}, max(in.Steps, 1))
			})
		},
	}
}

func mouseClickOp() declaration[MouseClickInput, ActionResult] {
	return declaration[MouseClickInput, ActionResult]{
		Spec: actSpec("mouse click", "Click whatever is at a point of the viewport", "mouse click 200 150"), words: pointWords[MouseClickInput],
		handle: func(ctx context.Context, c *call, in *MouseClickInput) (ActionResult, error) {
			click, err := in.click(Aiming{Checks: Checks{Modifiers: in.Modifiers}})
			if err != nil {
				return ActionResult{}, err
			}
			return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error {
				return a.ClickPoint(ctx, input.Point{X: in.X, Y: in.Y}, click)
			})
		},
	}
}

func mouseDownOp() declaration[MouseButtonInput, ActionResult] {
	return mouseButtonOp(actSpec("mouse down", "Press a mouse button and keep it down", "mouse down"), true)
}

func mouseUpOp() declaration[MouseButtonInput, ActionResult] {
	return mouseButtonOp(actSpec("mouse up", "Let a mouse button go", "mouse up"), false)
}

func mouseButtonOp(spec Spec, down bool) declaration[MouseButtonInput, ActionResult] {
	return declaration[MouseButtonInput, ActionResult]{
		Spec: spec,
		handle: func(ctx context.Context, c *call, in *MouseButtonInput) (ActionResult, error) {
			return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error {
				return a.SetButton(ctx, buttonNamed(in.Button), down)
			})
		},
	}
}

func mouseWheelOp() declaration[MouseWheelInput, ActionResult] {
	return declaration[MouseWheelInput, ActionResult]{
		Spec: actSpec("mouse wheel", "Turn the wheel where the mouse is", "mouse wheel 0 400"),
		words: func(in *MouseWheelInput, words []string) ([]string, error) {
			if words, _ = pointWords(in, words); len(words) == 1 {
				words = []string{"0", words[0]}
			}
			return words, nil
		},
		handle: func(ctx context.Context, c *call, in *MouseWheelInput) (ActionResult, error) {
			if in.X == 0 && in.Y == 0 {
				return ActionResult{}, fault.New(fault.Usage, "the distance is missing").WithHint("vera-browser mouse wheel 0 400")
			}
			return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error { return a.Wheel(ctx, input.Point{X: in.X, Y: in.Y}) })
		},
	}
}

// KeyInput is the input of KeyDown and KeyUp.
type KeyInput struct {
	Key string `json:"key" arg:"KEY" help:"one key, such as Shift"`
	Acting
	Common
}

// KeyboardTypeInput is the input of KeyboardType.
type KeyboardTypeInput struct {
	Text  string   `json:"text" arg:"TEXT" stdin:"dash" help:"what to type; a line break is Enter"`
	Delay Duration `json:"delay,omitempty" help:"the time between two keys"`
	Acting
	Common
}

// KeyboardInsertInput is the input of KeyboardInsert.
type KeyboardInsertInput struct {
	Text string `json:"text" arg:"TEXT" stdin:"dash" help:"what to insert"`
	Acting
	Common
}

// KeyDown presses a key. It stays down, also for clicks, until KeyUp.
func (s *Session) KeyDown(ctx context.Context, in KeyInput) (ActionResult, error) {
	return keyDownOp().call(ctx, s, in)
}

// KeyUp lets a key go.
func (s *Session) KeyUp(ctx context.Context, in KeyInput) (ActionResult, error) {
	return keyUpOp().call(ctx, s, in)
}

// KeyboardType presses a key for each character, wherever the focus is.
func (s *Session) KeyboardType(ctx context.Context, in KeyboardTypeInput) (ActionResult, error) {
	return keyboardTypeOp().call(ctx, s, in)
}

// KeyboardInsert enters text at the caret in one piece, without key events.
func (s *Session) KeyboardInsert(ctx context.Context, in KeyboardInsertInput) (ActionResult, error) {
	return keyboardInsertOp().call(ctx, s, in)
}

func keyDownOp() declaration[KeyInput, ActionResult] {
	return keyOp(actSpec("keyboard down", "Press a key and keep it down", "keyboard down Shift"), true)
}

func keyUpOp() declaration[KeyInput, ActionResult] {
	return keyOp(actSpec("keyboard up", "Let a key go", "keyboard up Shift"), false)
}

func keyOp(spec Spec, down bool) declaration[KeyInput, ActionResult] {
	return declaration[KeyInput, ActionResult]{
		Spec: spec,
		handle: func(ctx context.Context, c *call, in *KeyInput) (ActionResult, error) {
			key, err := input.ParseKey(in.Key)
			if err != nil {
				return ActionResult{}, err
			}
			return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error { return a.SetKey(ctx, key, down) })
		},
	}
}

func keyboardTypeOp() declaration[KeyboardTypeInput, ActionResult] {
	return declaration[KeyboardTypeInput, ActionResult]{
		Spec: actSpec("keyboard type", "Type wherever the focus is", "keyboard type hello"),
		handle: func(ctx context.Context, c *call, in *KeyboardTypeInput) (ActionResult, error) {
			if err := checkTyping(ctx, in.Text, in.Delay.or(0)); err != nil {
				return ActionResult{}, err
			}
			return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error { return a.TypeAtFocus(ctx, in.Text, in.Delay.or(0)) })
		},
	}
}

func keyboardInsertOp() declaration[KeyboardInsertInput, ActionResult] {
	return declaration[KeyboardInsertInput, ActionResult]{
		Spec: actSpec("keyboard insert", "Insert text at the caret, without key events", "keyboard insert 你好"),
		handle: func(ctx context.Context, c *call, in *KeyboardInsertInput) (ActionResult, error) {
			if err := checkText(in.Text); err != nil {
				return ActionResult{}, err
			}
			return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error { return a.InsertAtFocus(ctx, in.Text) })
		},
	}
}
