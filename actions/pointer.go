package actions

import (
	"context"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Point is a place or a distance in CSS pixels. As text it is X,Y.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Point) UnmarshalText(text []byte) error {
	parts := strings.Fields(strings.NewReplacer(",", " ", "px", "").Replace(string(text)))
	if len(parts) == 2 {
		x, errX := strconv.ParseFloat(parts[0], 64)
		y, errY := strconv.ParseFloat(parts[1], 64)
		if errX == nil && errY == nil && math.Hypot(x, y) < 1e9 {
			*p = Point{x, y}
			return nil
		}
	}
	return fault.New(fault.Usage, "%.60q is not a point", text).WithHint("give X,Y in CSS pixels, such as 0,400")
}

// UnmarshalJSON takes {"x":…,"y":…} or the text.
func (p *Point) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		return p.UnmarshalText([]byte(text))
	}
	return json.Unmarshal(data, (*input.Point)(p))
}

// Checks says how an action treats the checks on its element, and which keys it holds.
type Checks struct {
	Modifiers List `json:"modifiers,omitempty" alias:"modifier" split:"," help:"keys to hold: Alt, Control, Meta or Shift"`
	Force     bool `json:"force,omitempty" help:"do not wait for the element to be still, enabled and uncovered; the input goes to whatever is there"`
	Trial     bool `json:"trial,omitempty" help:"make the checks, but send no input"`
}

// Aiming says where and how the pointer goes to an element.
type Aiming struct {
	Position *Point `json:"position,omitempty" help:"X,Y from the element's top left corner; by default a free spot near its middle"`
	Checks
}

func (a Aiming) aim() (interact.Aim, error) {
	modifiers, err := input.ParseModifiers(a.Modifiers)
	return interact.Aim{Position: (*input.Point)(a.Position), Modifiers: modifiers, Force: a.Force, Trial: a.Trial}, err
}

// Clicking says which clicks to make.
type Clicking struct {
	Button string   `json:"button,omitempty" enum:"left,right,middle" help:"the mouse button (default left)"`
	Double bool     `json:"double,omitempty" help:"click twice"`
	Count  int      `json:"count,omitempty" help:"the number of clicks, up to 100"`
	Delay  Duration `json:"delay,omitempty" help:"the time between press and release"`
}

const mostClicks = 100

func (c Clicking) click(aiming Aiming) (interact.Click, error) {
	aim, err := aiming.aim()
	click := interact.Click{Aim: aim, Button: buttonNamed(c.Button), Count: max(c.Count, 1), Delay: c.Delay.or(0)}
	switch {
	case c.Count < 0 || c.Count > mostClicks:
		return click, fault.New(fault.Usage, "--count cannot be %d", c.Count).WithHint("give 1 to %d", mostClicks)
	case c.Double && c.Count != 0 && c.Count != 2:
		return click, fault.New(fault.Usage, "it has both --double and --count").WithHint("give one of them")
	case c.Double:
		click.Count = 2
	}
	return click, err
}

func buttonNamed(name string) input.Button {
	if name == "" {
		return input.Left
	}
	return input.Button(name)
}

// ClickInput is the input of Click.
type ClickInput struct {
	Target string `json:"target" arg:"TARGET" help:"the element: a ref such as e12, CSS, text=…, role=… or label=…"`
	Clicking
	Aiming
	Acting
	Common
}

// Click clicks an element once it is visible, still, enabled and uncovered. On a touch device it taps.
func (s *Session) Click(ctx context.Context, in ClickInput) (ActionResult, error) {
	return clickOp().call(ctx, s, in)
}

func clickOp() declaration[ClickInput, ActionResult] {
	return declaration[ClickInput, ActionResult]{
		Spec: actSpec("click", "Click an element, or tap it on a touch device", "click e12", "click 'text=Sign in' --delta", "click '#row' --button right"),
		handle: func(ctx context.Context, c *call, in *ClickInput) (ActionResult, error) {
			click, err := in.click(in.Aiming)
			if err != nil {
				return ActionResult{}, err
			}
			return c.actOn(ctx, in.Target, in.Acting, func(ctx context.Context, a *interact.Actor, plan target.Plan) error {
				return a.Click(ctx, plan, click)
			})
		},
	}
}

// HoverInput is the input of Hover.
type HoverInput struct {
	Target string `json:"target" arg:"TARGET" help:"the element"`
	Aiming
	Acting
	Common
}

// CheckInput is the input of Check and Uncheck.
type CheckInput = HoverInput

// Hover moves the mouse onto an element, where it stays until another action moves it.
func (s *Session) Hover(ctx context.Context, in HoverInput) (ActionResult, error) {
	return hoverOp().call(ctx, s, in)
}

// Check turns a checkbox, radio button or switch on, and reads it back.
func (s *Session) Check(ctx context.Context, in CheckInput) (ActionResult, error) {
	return checkOp().call(ctx, s, in)
}

// Uncheck turns a checkbox or switch off, and reads it back.
func (s *Session) Uncheck(ctx context.Context, in CheckInput) (ActionResult, error) {
	return uncheckOp().call(ctx, s, in)
}

func hoverOp() declaration[HoverInput, ActionResult] {
	return aimedOp(actSpec("hover", "Move the mouse onto an element, and leave it there", "hover text=Account"), (*interact.Actor).Hover)
}

func checkOp() declaration[CheckInput, ActionResult] {
	return aimedOp(actSpec("check", "Turn a checkbox, radio button or switch on", "check 'label=I agree'"), settingChecked(true))
}

func uncheckOp() declaration[CheckInput, ActionResult] {
	return aimedOp(actSpec("uncheck", "Turn a checkbox or switch off", "uncheck label=Newsletter"), settingChecked(false))
}

type aimedAction func(*interact.Actor, context.Context, target.Plan, interact.Aim) error

func settingChecked(on bool) aimedAction {
	return func(a *interact.Actor, ctx context.Context, plan target.Plan, aim interact.Aim) error {
		return a.SetChecked(ctx, plan, on, aim)
	}
}

func aimedOp(spec Spec, action aimedAction) declaration[HoverInput, ActionResult] {
	return declaration[HoverInput, ActionResult]{
		Spec: spec,
		handle: func(ctx context.Context, c *call, in *HoverInput) (ActionResult, error) {
			aim, err := in.aim()
			if err != nil {
				return ActionResult{}, err
			}
			return c.actOn(ctx, in.Target, in.Acting, func(ctx context.Context, a *interact.Actor, plan target.Plan) error {
				return action(a, ctx, plan, aim)
			})
		},
	}
}

// DragInput is the input of Drag.
type DragInput struct {
	From         string `json:"from" arg:"FROM" help:"the element to pick up"`
	To           string `json:"to" arg:"TO" help:"the element to drop it on"`
	FromPosition *Point `json:"fromPosition,omitempty" help:"X,Y from the first element's top left corner"`
	ToPosition   *Point `json:"toPosition,omitempty" help:"X,Y from the second element's top left corner"`
	Checks
	Acting
	Common
}

// Drag drags one element onto another, by HTML drag and drop or by pointer events, whichever the page uses.
func (s *Session) Drag(ctx context.Context, in DragInput) (ActionResult, error) {
	return dragOp().call(ctx, s, in)
}

func dragOp() declaration[DragInput, ActionResult] {
	return declaration[DragInput, ActionResult]{
		Spec: actSpec("drag", "Drag one element onto another", "drag '#card' '#done'"),
		handle: func(ctx context.Context, c *call, in *DragInput) (ActionResult, error) {
			aim, err := Aiming{Position: in.FromPosition, Checks: in.Checks}.aim()
			if err != nil {
				return ActionResult{}, err
			}
			to, err := target.Parse(in.To)
			if err != nil {
				return ActionResult{}, err
			}
			return c.actOn(ctx, in.From, in.Acting, func(ctx context.Context, a *interact.Actor, from target.Plan) error {
				return a.Drag(ctx, from, to, aim, (*input.Point)(in.ToPosition))
			})
		},
	}
}
