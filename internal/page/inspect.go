package page

import (
	"context"
	_ "embed"
	"fmt"
)

//go:embed js/inspect.js
var inspectSource string

var inspectScript = &Script{Source: inspectSource}

// Condition is what a visitor would notice first.
type Condition struct {
	Title string
	// Problem is empty, blank, spinner or overlay.
	Problem string
	// Message is the text of a dev server's error overlay or, for a blank page, its first error where that is known.
	Message string
}

// Note is the sentence that tells a user of the problem, or "".
func (c Condition) Note() string {
	switch c.Problem {
	case "blank":
		if c.Message != "" {
			return fmt.Sprintf("the page is blank after this error: %.300s; `console` and `network --failed` say more", c.Message)
		}
		return "the page is blank; `console` and `network --failed` may say why"
	case "spinner":
		return "the page shows only a spinner or a loading message; --wait-for TARGET waits for its content"
	case "overlay":
		return "the page is under its dev server's error overlay: " + c.Message
	}
	return ""
}

// Inspect returns the page's condition.
func (t *Tab) Inspect(ctx context.Context) (Condition, error) {
	return conditionOf(ctx, t.inspection())()
}

// Arrival is Inspect for a navigation that has just ended, which has most often brought the answer with it.
// It returns the function that waits for that.
func (t *Tab) Arrival(ctx context.Context) func() (Condition, error) {
	return conditionOf(ctx, t.arrival)
}

func (t *Tab) inspection() *Question { return t.main.Question(inspectScript, "inspectPage") }

func conditionOf(ctx context.Context, inspection *Question) func() (Condition, error) {
	pending := inspection.Ask(ctx)
	return func() (condition Condition, err error) {
		err = pending.Wait(ctx, &condition)
		return condition, err
	}
}

// ScrollPosition returns how far the page is scrolled.
func (t *Tab) ScrollPosition(ctx context.Context) (x, y float64, err error) {
	var position [2]float64
	err = t.main.Call(ctx, inspectScript, "pageScroll", &position)
	return position[0], position[1], err
}

// ScrollTo scrolls the page at once.
func (t *Tab) ScrollTo(ctx context.Context, x, y float64) error {
	return t.main.Call(ctx, inspectScript, "pageScroll", nil, [2]float64{x, y})
}
