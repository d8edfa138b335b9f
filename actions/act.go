package actions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/effects"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/snapshot"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Acting is part of the input of every action.
type Acting struct {
	Delta bool `json:"delta,omitempty" help:"also print what changed in the snapshot"`
}

// Effects is what an action set off: a navigation, dialogs, modals and messages, downloads, requests and page errors.
type Effects = effects.Effects

// FieldValue is a control as it was read back after an action.
type FieldValue = interact.Field

// ScrollPosition is how far a page or a pane is scrolled, and how far it can be.
type ScrollPosition = interact.Place

// ActionResult is what an action did, what it set off and what the page answered.
type ActionResult struct {
	// Did is the action in words, such as `clicked button "Save" [ref=e5]`.
	Did string `json:"did"`
	// Ref is that of the element that was acted on.
	Ref string `json:"ref,omitempty"`
	// URL is the tab's, after the action.
	URL    string          `json:"url"`
	Fields []FieldValue    `json:"fields,omitempty"`
	Scroll *ScrollPosition `json:"scroll,omitempty"`
	Effects
	// NewTabs are those that the page opened. The current tab stays current.
	NewTabs []TabInfo `json:"newTabs,omitempty"`
	// Delta is what changed in the snapshot, where that was asked for.
	Delta string `json:"delta,omitempty"`
	Report
}

func (r ActionResult) String() string {
	lines := []string{r.Did}
	for _, field := range r.Fields {
		if strings.Contains(r.Did, field.Element) {
			lines[0] += strings.TrimPrefix(field.String(), field.Element)
		} else {
			lines = append(lines, field.String())
		}
	}
	for _, tab := range r.NewTabs {
		lines = append(lines, fmt.Sprintf("new tab: %s; use it with `tab select %s`", tab, tab.ID))
	}
	lines = append(append(lines, r.Lines()...), r.Delta)
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// actWork is an action's own part: the input, and any reading back.
type actWork func(context.Context, *interact.Actor) error

// deltaChars bounds the delta of an action.
const deltaChars = 4000

// act does an action on the picked tab, waits for the page's reaction, and reports.
// A failure comes with a result where the page has said something.
func (c *call) act(ctx context.Context, acting Acting, work actWork) (result ActionResult, err error) {
	err = c.onTab(ctx, func(ctx context.Context, tab *page.Tab) (err error) {
		if acting.Delta {
			if err := snapshot.Baseline(ctx, tab); err != nil {
				return err
			}
		}
		result, err = c.actOnTab(ctx, tab, acting, work)
		return err
	})
	return result, err
}

// actOn is act for an action on one element.
func (c *call) actOn(ctx context.Context, element string, acting Acting, work func(context.Context, *interact.Actor, target.Plan) error) (ActionResult, error) {
	plan, err := target.Parse(element)
	if err != nil {
		return ActionResult{}, err
	}
	return c.act(ctx, acting, func(ctx context.Context, a *interact.Actor) error { return work(ctx, a, plan) })
}

func (c *call) actOnTab(ctx context.Context, tab *page.Tab, acting Acting, work actWork) (ActionResult, error) {
	for _, earlier := range tab.TakeDialogs() {
		c.note("before this command: %s", earlier)
	}
	recorder := effects.Start(ctx, tab, effects.Options{
		Limit: c.settleLimit(), Mask: c.mask, Explain: func(err error) error { return c.s.reach.explain(tab, err) },
	})
	actor := &interact.Actor{Tab: tab, Device: input.Of(tab), Witness: recorder, Mask: c.mask, Note: c.note}
	err := work(ctx, actor)
	if !actor.Sent() && dialogOpened(ctx) {
		return ActionResult{}, context.Cause(ctx)
	}
	if ctx.Err() == nil {
		err = cmp.Or(err, actor.Settle(ctx))
	}
	switch interrupted := dialogOpened(ctx) || actor.Sent() && recorder.TabClosed(ctx, err); {
	case interrupted && actor.Unfinished != "" && err != nil:
		err = fmt.Errorf("stopped %s: %w", actor.Unfinished, cmp.Or(context.Cause(ctx), tab.Err(), err))
	case interrupted:
		err = nil
	case err != nil && actor.Sent() && (isContextError(err) || tab.Err() != nil):
		err = fmt.Errorf("the input was sent, so this may have happened (%s); look before you repeat it: %w", actor.Did, err)
	}
	if isContextError(err) && tab.Navigating() {
		err = fmt.Errorf("the tab is waiting for a new page, and answers nothing until that comes: %w", err)
	}
	result := ActionResult{Did: recorder.Masked(actor.Did), URL: recorder.Masked(c.mask.URL(tab.URL())), Fields: actor.Fields, Effects: recorder.Finish(ctx)}
	if actor.Element.Frame != nil {
		result.Ref = actor.Element.Ref()
	}
	c.noteUnsettled(recorder.Unsettled)
	c.noteCondition(tab, recorder.Condition)
	for i, opened := range recorder.Activity.NewTabs() {
		if i == 0 {
			_ = tab.Context().RefreshTitles(ctx) // The action has happened; a title is not worth a failure.
		}
		result.NewTabs = append(result.NewTabs, c.tabInfo(opened))
	}
	if recorder.Activity.RefusedTabs() > 0 {
		c.note("the page opened a tab, which was closed: a session has at most %d; `tab close ID` makes room", page.MaxTabs)
	}
	if err != nil {
		result.Did = ""
		c.keepResult = actor.Sent() && result.String() != ""
	} else if acting.Delta && ctx.Err() == nil && tab.Err() == nil && !tab.Navigating() {
		result.Delta = recorder.Masked(c.deltaAfterAction(ctx, tab, result.Fields))
	}
	return result, err
}

// deltaAfterAction does not fail: the action has happened, and must not be repeated.
// A model is not told the reported fields' values a second time.
func (c *call) deltaAfterAction(ctx context.Context, tab *page.Tab, reported []FieldValue) string {
	var known []string
	unchanged := "(no change in the snapshot)"
	if c.caller.Model {
		for _, field := range reported {
			known, unchanged = append(known, field.Ref), "(no other change in the snapshot)"
		}
	}
	delta, err := snapshot.Delta(ctx, tab, deltaChars, known)
	if err != nil {
		c.note("the action is done, but the page could not be read after it: %v", err)
		return ""
	}
	return cmp.Or(strings.TrimRight(delta, "\n"), unchanged)
}

func actSpec(name, summary string, examples ...string) Spec {
	return Spec{Name: name, Group: "Act", Timeout: actTimeout, Summary: summary, Examples: examples}
}
