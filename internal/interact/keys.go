package interact

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// keyRequest is the request of the page function prepareForKeys.
type keyRequest struct {
	Purpose string `json:"purpose"`
	Text    string `json:"text"`
	Force   bool   `json:"force"`
	Guard   bool   `json:"guard"`

	// cue ends the input, where that goes to a plain field.
	cue page.Cue
}

// withFocus gives the plan's control the focus and sends keys to it, again if the focus was taken away before the first.
// It returns the control as it was before.
func (a *Actor) withFocus(ctx context.Context, plan target.Plan, request keyRequest, verb string, send func(control) error) (c control, err error) {
	request.Guard = send != nil
	err = a.retry(ctx, func(int) error {
		c = control{}
		element, err := a.probe(ctx, plan, "prepareForKeys", &c, request)
		if err != nil {
			return err
		}
		if c.resolve(plan, element); c.Obstacle != nil {
			return c.Obstacle.of(c.element)
		}
		if c.Guarded {
			a.guarded = append(a.guarded, element.Frame)
		}
		if c.Control != nil {
			a.touched = append(a.touched, element)
		}
		if request.Purpose != "focus" {
			a.willRead(c.element, "readControl")
		}
		if a.begin(ctx, c.element, verb); c.Kind == whole && request.Purpose == "replace" {
			return a.callAsInput(ctx, c.element, "setWholeValue", nil, request.Text)
		} else if !c.Guarded {
			a.Changed()
			return nil
		}
		if c.Secret {
			a.Witness.Conceal(request.Text)
		}
		var how delivery
		if request.Purpose == "focus" || request.Text != "" && (c.Kind == oneLine || c.Kind == manyLines) {
			how.cue = request.cue
		}
		v, err := a.deliver(ctx, how, func() error { return send(c) })
		if err == nil && v.Outcome == missed {
			return (&obstacle{Why: "loses the focus before it can be typed in"}).of(c.element)
		}
		return err
	})
	return c, err
}

// Focus gives an element the focus.
func (a *Actor) Focus(ctx context.Context, plan target.Plan) error {
	c, err := a.withFocus(ctx, plan, keyRequest{Purpose: "focus"}, "focused", nil)
	if err != nil {
		return err
	}
	// Passing the focus on, as into a popup, is how many controls answer it.
	has, known, err := a.focusOnceSettled(ctx, c, "holdsFocus")
	if known && !has {
		a.Did += "; the page then moved the focus elsewhere"
	}
	return err
}

func (a *Actor) focusOnceSettled(ctx context.Context, c control, function string) (has, known bool, err error) {
	a.willRead(c.element, function)
	if err = a.Settle(ctx); err == nil {
		known, err = a.reread(ctx, c, function, &has)
	}
	return has, known, err
}

// Blur takes the focus from an element.
func (a *Actor) Blur(ctx context.Context, plan target.Plan) error {
	var had bool
	element, err := a.probe(ctx, plan, "takeFocusFrom", &had)
	if err != nil {
		return err
	}
	if a.begin(ctx, element, "left"); !had {
		a.Did = element.String() + " did not have the focus"
		return nil
	}
	a.Changed()
	var c control
	c.resolve(plan, element)
	has, _, err := a.focusOnceSettled(ctx, c, "keepsFocus")
	if has {
		return fault.New(fault.NoEffect, "%s has taken the focus back", element).WithHint("it may hold a value that the page refuses; a `snapshot` may show why")
	}
	return err
}

// SelectText selects all the text of an element.
func (a *Actor) SelectText(ctx context.Context, plan target.Plan) error {
	return a.retry(ctx, func(int) error {
		var selected struct{ Obstacle *obstacle }
		element, err := a.probe(ctx, plan, "selectTextOf", &selected)
		if err != nil {
			return err
		}
		if selected.Obstacle == nil {
			a.begin(ctx, element, "selected the text of")
			a.Changed()
		}
		return selected.Obstacle.of(element)
	})
}

// Press presses a chord on an element or, for no plan, wherever the focus is.
func (a *Actor) Press(ctx context.Context, plan target.Plan, chord input.Chord) (err error) {
	if a.offerClip(ctx, chord); plan.IsZero() {
		err = a.pressAtFocus(ctx, chord)
	} else {
		_, err = a.withFocus(ctx, plan, keyRequest{Purpose: "focus", cue: cueOf(chord)}, "pressed a key on", func(c control) error {
			a.Did = "pressed " + a.keyName(chord, c.Secret) + " on " + c.element.String()
			a.Device.Press(ctx, chord)
			return nil
		})
	}
	if err == nil && chord.Scrolls() {
		a.awaitScrollEnd(ctx, false)
	}
	return err
}

func (a *Actor) escape(ctx context.Context) error {
	a.Changed()
	a.Device.Press(ctx, input.Keys("Escape"))
	return cmp.Or(a.Device.Flush(ctx), a.Settle(ctx))
}

// cueOf returns the event with which a chord's work is over, if there is one.
func cueOf(chord input.Chord) (cue page.Cue) {
	if len(chord) == 1 && !chord.Scrolls() {
		return page.KeyUpCue
	}
	return cue
}

// Submit presses Enter in the field that has just been filled, or in the twin that the plan now finds.
func (a *Actor) Submit(ctx context.Context, plan target.Plan) error {
	did, field := a.Did, a.Element
	if len(a.Fields) == 0 && (a.Tab.Navigating() || field.Call(ctx, script(), "holdsFocus", nil) != nil) {
		a.Did += "; the page then moved on by itself, so Enter was not pressed"
		return ctx.Err()
	}
	err := a.Press(ctx, plan, input.Keys("Enter"))
	a.Did = did + " and pressed Enter"
	return err
}

// typeText presses a key for each character, wherever the focus is. Each waits for the one before,
// so that the page keeps up and nothing is on its way when the time runs out.
func (a *Actor) typeText(ctx context.Context, text string, delay time.Duration) error {
	characters, keys := []rune(withPlainLineEnds(text)), 0
	for i, r := range characters {
		if input.HasKey(r) {
			keys++
		}
		if a.Unfinished = "before the last key"; i == len(characters)-1 {
			if a.Unfinished, delay = "", 0; input.HasKey(r) {
				a.expect(ctx, page.KeyUpCue.Nth(keys))
			}
		}
		a.Device.TypeCharacter(ctx, r)
		if err := a.Device.Pause(ctx, delay); err != nil {
			return fmt.Errorf("stopped at character %d of %d: %w", i+1, len(characters), err)
		}
	}
	return nil
}

func withPlainLineEnds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}
