package interact

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// until tests a condition in the retry loop. unmet says how things stand while it does not hold.
func (a *Actor) until(ctx context.Context, holds func() (bool, error), unmet func() string) error {
	return a.retry(ctx, func(int) error {
		if ok, err := holds(); ok || err != nil {
			return err
		}
		return &obstacle{Why: unmet(), Code: fault.Timeout, frame: a.Tab.Main()}
	})
}

// WaitForState waits until some match is in a state or, for hidden and detached, until all are.
func (a *Actor) WaitForState(ctx context.Context, plan target.Plan, state string) error {
	if state == "visible" {
		return locate.WaitVisible(ctx, a.Tab, plan)
	}
	var matches []bool
	ofAll := state == "hidden" || state == "detached"
	return a.until(ctx, func() (_ bool, err error) {
		matches, err = locate.Each[bool](ctx, a.Tab, plan, script(), "isInState", state)
		if ofAll && errors.Is(err, locate.ErrGone) {
			return true, nil
		}
		return err == nil && (ofAll && !slices.Contains(matches, false) || !ofAll && slices.Contains(matches, true)), err
	}, func() string {
		if len(matches) == 0 {
			return fmt.Sprintf("nothing matches %s", plan)
		}
		return fmt.Sprintf("%s is not %s", plan, state)
	})
}

// WaitForText waits until a text shows, or no longer does, in an element or else in any frame.
func (a *Actor) WaitForText(ctx context.Context, within target.Plan, text string, shows bool) error {
	return a.until(ctx, func() (bool, error) {
		found, err := a.showsText(ctx, within, text)
		return err == nil && found == shows, err
	}, func() string {
		if shows {
			return fmt.Sprintf("the text %.200q does not show", text)
		}
		return fmt.Sprintf("the text %.200q shows", text)
	})
}

func (a *Actor) showsText(ctx context.Context, within target.Plan, text string) (bool, error) {
	if !within.IsZero() {
		found, err := locate.Each[bool](ctx, a.Tab, within, script(), "showsText", text)
		if errors.Is(err, locate.ErrGone) {
			err = nil
		}
		return slices.Contains(found, true), err
	}
	var asked []*page.Pending
	for _, frame := range a.Tab.Frames() {
		asked = append(asked, frame.Start(ctx, script(), "showsText", nil, text))
	}
	for i, answer := range asked {
		var found bool
		if err := answer.Wait(ctx, &found); found || err != nil && (i == 0 || !errors.Is(err, page.ErrDocumentGone)) {
			return found, err
		}
	}
	return false, nil
}

// ParseURLPattern reads a part of a URL, a glob for the whole of it, or a /regular expression/.
// In a glob * stops at a slash and ** does not.
func ParseURLPattern(pattern string) (func(url string) bool, error) {
	source := regexp.QuoteMeta(pattern)
	switch {
	case isRegularExpression(pattern):
		source = pattern[1 : len(pattern)-1]
	case strings.Contains(pattern, "*"):
		source = strings.NewReplacer(`\*\*`, ".*", `\*`, "[^/]*").Replace(source) + "$"
	}
	compiled, err := regexp.Compile(source)
	if err != nil {
		return nil, fault.New(fault.Usage, "--url is no pattern: %w", err).WithHint("give a part of the URL, a glob such as **/orders/*, or a /regular expression/")
	}
	return compiled.MatchString, nil
}

// isRegularExpression tells /\d+/ from the path /orders/.
func isRegularExpression(pattern string) bool {
	slashed := len(pattern) > 2 && pattern[0] == '/' && pattern[len(pattern)-1] == '/'
	return slashed && (strings.ContainsAny(pattern, `\^$|[(+`) || strings.Contains(pattern, ".*"))
}

// WaitForURL waits until the tab's URL fits.
func (a *Actor) WaitForURL(ctx context.Context, fits func(string) bool) error {
	return a.until(ctx, func() (bool, error) { return fits(a.Tab.URL()), nil }, func() string { return "the URL is " + a.Tab.URL() })
}

// WaitForScript waits until a user's script gives a true value. One that throws is tried again, as what it reads may be yet to come.
func (a *Actor) WaitForScript(ctx context.Context, source string) error {
	var last string
	truth := "async () => { const value = await (" + strings.TrimRight(source, "; \t\r\n") + "\n); return Boolean(typeof value === 'function' ? await value() : value) }"
	return a.until(ctx, func() (bool, error) {
		value, err := a.Tab.Main().Evaluate(ctx, truth, "")
		if isSyntaxError(err) && truth != source {
			truth = source // It is statements.
			value, err = a.Tab.Main().Evaluate(ctx, truth, "")
		}
		if fault.Is(err, fault.Script) && !isSyntaxError(err) {
			last = err.Error()
			return false, nil
		}
		last = "the script gives no true value"
		return err == nil && !slices.Contains([]string{"false", "null", "0", `""`}, string(value)), err
	}, func() string { return last })
}

func isSyntaxError(err error) bool {
	return fault.Is(err, fault.Script) && strings.HasPrefix(err.Error(), "the script does not parse")
}
