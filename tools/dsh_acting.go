package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

type dshPointerArgs struct {
	Selector string `json:"selector,omitempty" help:"a node's id from browser_snapshot, or a CSS selector"`
	Text     string `json:"text,omitempty" help:"or the element's visible text"`
	Delta    bool   `json:"delta,omitempty" help:"also say which nodes changed"`
}

func (a dshPointerArgs) target() (string, error) {
	switch {
	case (a.Selector == "") == (a.Text == ""):
		return "", fault.New(fault.Usage, "it needs one element").WithHint("give either selector or text")
	case a.Text != "":
		return "getByText(" + toJSON(a.Text) + ")", nil
	}
	return a.Selector, nil
}

type dshTypeArgs struct {
	Selector string   `json:"selector" help:"a node's id from browser_snapshot, or a CSS selector"`
	Text     string   `json:"text" help:"what to type"`
	Clear    bool     `json:"clear,omitempty" help:"replace the field's text instead of adding to it"`
	Enter    finalKey `json:"enter,omitempty" help:"a key to press afterwards, or true for Enter"`
	Delta    bool     `json:"delta,omitempty" help:"also say which nodes changed"`
}

// finalKey is a key's name, for which true and false stand too.
type finalKey string

// JSONTypes is for [actions.Schema].
func (*finalKey) JSONTypes() []string { return []string{"string", "boolean"} }

// UnmarshalJSON implements [json.Unmarshaler].
func (k *finalKey) UnmarshalJSON(data []byte) error {
	switch strings.Trim(string(data), `"`) {
	case "true":
		*k = "Enter"
	case "false":
		*k = ""
	default:
		return json.Unmarshal(data, (*string)(k))
	}
	return nil
}

type dshScrollArgs struct {
	X float64 `json:"x,omitempty" help:"pixels to the right"`
	Y float64 `json:"y,omitempty" help:"pixels down"`
}

type dshWaitArgs struct {
	Selector  string           `json:"selector,omitempty" help:"an element that is to be visible"`
	MS        actions.Duration `json:"ms,omitempty" help:"milliseconds to wait"`
	TimeoutMS actions.Duration `json:"timeoutMs,omitempty" help:"the most to wait for the element"`
}

type dshEvaluateArgs struct {
	Expression string `json:"expression" help:"JavaScript; a promise is awaited"`
}

func dshActingTools() []tool {
	point := func(op string, input func(target string) any) func(context.Context, *call, dshPointerArgs) error {
		return func(ctx context.Context, c *call, args dshPointerArgs) error {
			target, err := args.target()
			if err != nil {
				return err
			}
			return dshAct(ctx, c, args.Delta, func(value object) error {
				report, err := dshDo(ctx, c, op, input(target))
				value["newUrl"] = report.URL
				return err
			})
		}
	}
	return []tool{
		define("browser_click", "Click an element", point("click", func(target string) any { return &actions.ClickInput{Target: target} })),
		define("browser_hover", "Move the mouse over an element", point("hover", func(target string) any { return &actions.HoverInput{Target: target} })),
		define("browser_type", "Type into a field", dshType),
		define("browser_press", "Press a key", func(ctx context.Context, c *call, args keyArgs) error {
			_, err := dshDo(ctx, c, "press", &actions.PressInput{Key: args.Key})
			c.value = object{"success": true}
			return err
		}),
		define("browser_scroll", "Scroll by a distance, and return the new position", func(ctx context.Context, c *call, args dshScrollArgs) error {
			report, err := dshDo(ctx, c, "scroll", &actions.ScrollInput{By: &actions.Point{X: args.X, Y: args.Y}})
			if report.Scroll != nil {
				c.value = object{"x": report.Scroll.X, "y": report.Scroll.Y}
			}
			return err
		}),
		define("browser_wait", "Wait for an element or for a time, and return the milliseconds that it took", dshWait),
		define("browser_evaluate", "Run JavaScript in the page", func(ctx context.Context, c *call, args dshEvaluateArgs) error {
			result, err := do[actions.EvalResult](ctx, c, "eval", &actions.EvalInput{Script: args.Expression})
			c.value = object{"result": result.Value}
			return err
		}),
	}
}

// dshDo does an action, and keeps what it set off as notes.
func dshDo(ctx context.Context, c *call, op string, input any) (actions.ActionResult, error) {
	report, err := do[actions.ActionResult](ctx, c, op, input)
	if err == nil {
		c.note(strings.Split(report.String(), "\n")[1:]...)
	}
	return report, err
}

// dshAct gives an action's value, with the change in the nodes where that is wanted.
func dshAct(ctx context.Context, c *call, wantsDelta bool, act func(value object) error) (err error) {
	var before []dshNode
	if wantsDelta {
		if before, err = dshNodes(ctx, c); err != nil {
			return err
		}
	}
	value := object{"success": true}
	if c.value, err = value, act(value); err != nil || !wantsDelta {
		return err
	}
	if after, err := dshNodes(ctx, c); err != nil {
		c.note("there is no delta: " + err.Error())
	} else {
		value["delta"] = dshDelta(c, before, after, dshMaxNodes)
	}
	return nil
}

func dshType(ctx context.Context, c *call, args dshTypeArgs) error {
	submit := strings.EqualFold(string(args.Enter), "Enter")
	op, input := "type", any(&actions.TypeInput{Target: args.Selector, Text: args.Text, Submit: submit})
	if args.Clear {
		op, input = "fill", &actions.FillInput{Target: args.Selector, Text: args.Text, Submit: submit}
	}
	return dshAct(ctx, c, args.Delta, func(object) error {
		if _, err := dshDo(ctx, c, op, input); err != nil || submit || args.Enter == "" {
			return err
		}
		if _, err := dshDo(ctx, c, "press", &actions.PressInput{Key: string(args.Enter)}); err != nil {
			return fmt.Errorf("the text was typed, but: %w", err)
		}
		return nil
	})
}

func dshWait(ctx context.Context, c *call, args dshWaitArgs) (err error) {
	began, value := time.Now(), object{}
	if args.Selector != "" {
		in := &actions.WaitInput{Target: args.Selector, State: "visible"}
		in.Timeout, value["visible"] = args.TimeoutMS, true
		_, err = dshDo(ctx, c, "wait", in)
	}
	if err == nil && (args.MS != 0 || args.Selector == "") {
		_, err = dshDo(ctx, c, "wait", &actions.WaitInput{MS: args.MS})
	}
	value["waited"], c.value = time.Since(began).Milliseconds(), value
	return err
}
