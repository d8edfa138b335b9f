package actions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// WaitInput is the input of Wait. Its conditions are awaited one after another; with none, the page must settle.
type WaitInput struct {
	Target   string   `json:"target,omitempty" arg:"TARGET" help:"the element to wait for, or in which to wait for text; a number is a time"`
	State    string   `json:"state,omitempty" enum:"visible,hidden,attached,detached,enabled,disabled,editable,checked,unchecked" help:"the target's state (default visible)"`
	Text     string   `json:"text,omitempty" help:"wait until this text shows"`
	TextGone string   `json:"textGone,omitempty" help:"wait until this text no longer shows"`
	URL      string   `json:"url,omitempty" help:"wait until the URL has this part, or fits this glob or /regular expression/"`
	Fn       string   `json:"fn,omitempty" help:"wait until this JavaScript gives a true value"`
	Load     string   `json:"load,omitempty" enum:"domcontentloaded,load,networkidle,settled" help:"wait until the page has come this far"`
	MS       Duration `json:"ms,omitempty" help:"wait this long first; it does not count against the default timeout"`
	Common
}

// common lengthens the default timeout by the time that is to pass.
func (in *WaitInput) common() *Common {
	common := in.Common
	common.Timeout = cmp.Or(common.Timeout, Duration(loadTimeout+in.MS.or(0)))
	return &common
}

// Wait waits for a time, a URL, a stage of loading, an element, a text or a script.
func (s *Session) Wait(ctx context.Context, in WaitInput) (ActionResult, error) {
	return waitOp().call(ctx, s, in)
}

func waitOp() declaration[WaitInput, ActionResult] {
	spec := actSpec("wait", "Wait for an element, a text, a URL, a script or a time", "wait --text Saved", "wait .spinner --state hidden", "wait --url '**/orders/*'", "wait 2000")
	spec.Timeout, spec.Aliases = loadTimeout, []string{"wait-for"}
	return declaration[WaitInput, ActionResult]{
		Spec: spec,
		words: func(in *WaitInput, words []string) ([]string, error) {
			if len(words) == 1 && in.MS == 0 && in.MS.UnmarshalText([]byte(words[0])) == nil {
				return nil, nil
			}
			return words, nil
		},
		handle: func(ctx context.Context, c *call, in *WaitInput) (ActionResult, error) {
			steps, err := in.steps(c)
			if err != nil {
				return ActionResult{}, err
			}
			return c.waitInTurn(ctx, steps)
		},
	}
}

// waitInTurn starts no activity of its own, so that what an earlier command began is still waited for.
func (c *call) waitInTurn(ctx context.Context, steps []waitStep) (result ActionResult, err error) {
	err = c.onTab(ctx, func(ctx context.Context, tab *page.Tab) error {
		actor := &interact.Actor{Tab: tab, Device: input.Of(tab)}
		var met []string
		for _, step := range steps {
			if err := step.wait(ctx, actor); isContextError(err) {
				return fmt.Errorf("waiting %s: %w", step.what, err)
			} else if err != nil {
				return err
			}
			met = append(met, step.what)
		}
		result = ActionResult{Did: c.mask.Text("waited " + strings.Join(met, ", then ")), URL: c.mask.URL(tab.URL())}
		return nil
	})
	return result, err
}

type waitStep struct {
	what string
	wait actWork
}

func (in *WaitInput) steps(c *call) (steps []waitStep, err error) {
	add := func(wanted bool, what string, wait actWork) {
		if wanted {
			steps = append(steps, waitStep{what, wait})
		}
	}
	plan, err := target.ParseOptional(in.Target)
	if err != nil {
		return nil, err
	}
	if in.State != "" && plan.IsZero() {
		return nil, fault.New(fault.Usage, "--state needs a target").WithHint("vera-browser wait .spinner --state hidden")
	}
	fits, err := interact.ParseURLPattern(in.URL)
	if err != nil {
		return nil, err
	}
	state, load := cmp.Or(in.State, "visible"), page.Until(in.Load)
	if in.Load == "" && in.MS == 0 && in.Target+in.Text+in.TextGone+in.URL+in.Fn == "" {
		load = page.Settled
	}
	loading := func(until page.Until) actWork {
		return func(ctx context.Context, a *interact.Actor) error {
			unsettled, err := a.Tab.WaitFor(ctx, page.Wait{Until: until, Limit: c.settleLimit()})
			c.noteUnsettled(unsettled)
			return err
		}
	}
	add(in.MS != 0, in.MS.or(0).Round(time.Millisecond).String(), func(ctx context.Context, a *interact.Actor) error {
		return a.Device.Pause(ctx, in.MS.or(0))
	})
	add(in.URL != "", "for the URL "+in.URL, func(ctx context.Context, a *interact.Actor) error {
		if err := a.WaitForURL(ctx, fits); err != nil {
			return err
		}
		return loading(page.DOMContentLoaded)(ctx, a)
	})
	add(load != "", fmt.Sprintf("for the page to reach %q", load), loading(load))
	add(in.State != "" || !plan.IsZero() && in.Text+in.TextGone == "", fmt.Sprintf("for %s to be %s", plan, state), func(ctx context.Context, a *interact.Actor) error {
		return a.WaitForState(ctx, plan, state)
	})
	add(in.Text != "", fmt.Sprintf("for the text %.200q", in.Text), func(ctx context.Context, a *interact.Actor) error {
		return a.WaitForText(ctx, plan, in.Text, true)
	})
	add(in.TextGone != "", fmt.Sprintf("for the text %.200q to go", in.TextGone), func(ctx context.Context, a *interact.Actor) error {
		return a.WaitForText(ctx, plan, in.TextGone, false)
	})
	add(in.Fn != "", "for the script to give a true value", func(ctx context.Context, a *interact.Actor) error { return a.WaitForScript(ctx, in.Fn) })
	return steps, nil
}
