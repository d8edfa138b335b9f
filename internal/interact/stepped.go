package interact

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/locate"
)

// segment is one part of a date or time field, and the keys that it is to get.
type segment struct {
	Part locate.Info
	Text string
}

// typeSegments gives each part of a field its keys. The field is read back as a whole.
func (a *Actor) typeSegments(ctx context.Context, field control) error {
	// A part that has the focus already would add the keys to earlier ones.
	if field.Focused {
		if err := a.leave(ctx, field.element); err != nil {
			return err
		}
	}
	for _, s := range field.Segments {
		_, err := a.withFocus(ctx, planOf(s.Part.In(field.element.Frame)), keyRequest{Purpose: "focus", Force: true}, "filled", func(control) error {
			for _, r := range s.Text {
				a.Device.TypeCharacter(ctx, r)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	a.begin(ctx, field.element, "filled")
	a.willRead(field.element, "readControl")
	return nil
}

// slideNatively takes the last step to a value with a key: many pages keep a range's value only once a key or the pointer is let go.
func (a *Actor) slideNatively(ctx context.Context, c control, text string) error {
	var key string
	if err := c.element.Call(ctx, script(), "moveRangeNear", &key, text); err != nil {
		return err
	}
	if key != "" {
		a.Device.Press(ctx, input.Keys(key))
		if err := a.Device.Flush(ctx); err != nil {
			return err
		}
	}
	c.element.Start(ctx, script(), "finishRange", text) // The page may have redrawn or left it. Reading it back tells.
	return nil
}

// slide moves an ARIA slider with the arrow keys, as near to a value as they take it.
func (a *Actor) slide(ctx context.Context, c control, text string) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return fault.New(fault.NotActionable, "%s is a slider, and takes a number", c.element).WithHint("give one such as 40")
	}
	was := c.Value
	if err := a.stepTo(ctx, &c, wanted, "ArrowUp", "ArrowDown"); err != nil || c.Value != was {
		return err
	}
	return a.stepTo(ctx, &c, wanted, "ArrowRight", "ArrowLeft")
}

// stepTo presses keys for as long as they bring c.Value nearer.
func (a *Actor) stepTo(ctx context.Context, c *control, wanted float64, more, less string) error {
	for gap := math.Inf(1); ; {
		at, err := strconv.ParseFloat(c.Value, 64)
		if err != nil || at == wanted || !(math.Abs(wanted-at) < gap) {
			return nil //nolint:nilerr // Reading it back tells.
		}
		key := more
		if gap = math.Abs(wanted - at); wanted < at {
			key = less
		}
		a.Device.Press(ctx, input.Keys(key))
		if err := a.Device.Flush(ctx); err != nil {
			return err
		}
		// Its value may follow only with the next rendered frame.
		for was, try := c.Value, 0; c.Value == was && try < 2; try++ {
			if try > 0 {
				a.pause(ctx, c.element.Frame, try)
			}
			if err := c.element.Call(ctx, script(), "valueOfControl", &c.Value); err != nil {
				return err
			}
		}
	}
}
