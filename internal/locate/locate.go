// Package locate finds the elements that a target's plan stands for, in any frame, and keeps
// the session's refs.
package locate

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Count returns how many elements match now.
func Count(ctx context.Context, tab *page.Tab, plan target.Plan) (int, error) {
	found, err := searchNow(ctx, tab, plan, query{})
	return found.Count, err
}

// Each calls a function of the script with each element that matches now, and returns the results.
func Each[T any](ctx context.Context, tab *page.Tab, plan target.Plan, script *page.Script, function string, args ...any) ([]T, error) {
	values, _, err := EachIn[T](ctx, tab, plan, script, function, args...)
	return values, err
}

// EachIn is Each, and also returns the frame that the matches are in.
func EachIn[T any](ctx context.Context, tab *page.Tab, plan target.Plan, script *page.Script, function string, args ...any) ([]T, *page.Frame, error) {
	found, err := searchNow(ctx, tab, plan, query{Function: function, Args: args, script: script})
	if err != nil {
		return nil, nil, err
	}
	values := make([]T, len(found.Values))
	for i, value := range found.Values {
		if err := json.Unmarshal(value, &values[i]); err != nil {
			return nil, nil, err
		}
	}
	return values, found.frame, nil
}

// One waits until an element matches, shown or not. Several matches are an error, at once.
func One(ctx context.Context, tab *page.Tab, plan target.Plan) (Element, error) {
	return OneWith(ctx, tab, plan, nil, "", nil)
}

// OneWith is One and Element.Call in one round trip: the page has no time to replace the element in between.
func OneWith(ctx context.Context, tab *page.Tab, plan target.Plan, script *page.Script, function string, out any, args ...any) (Element, error) {
	found, err := await(ctx, tab, plan, query{Single: true, Function: function, Args: args, script: script})
	if err != nil {
		return Element{}, err
	}
	return found.only(plan, out)
}

// Peek is OneWith without the wait. It reports whether there was a match.
func Peek(ctx context.Context, tab *page.Tab, plan target.Plan, script *page.Script, function string, out any, args ...any) (bool, error) {
	found, err := searchNow(ctx, tab, plan, query{Single: true, Function: function, Args: args, script: script})
	if err != nil || found.Count == 0 {
		return false, err
	}
	_, err = found.only(plan, out)
	return err == nil, err
}

// WaitVisible waits until any match is visible.
func WaitVisible(ctx context.Context, tab *page.Tab, plan target.Plan) error {
	_, err := await(ctx, tab, plan, query{Visible: true})
	return err
}

func (r result) only(plan target.Plan, out any) (Element, error) {
	if r.Count > 1 {
		return Element{}, ambiguous(plan, r)
	}
	element := r.Elements[0].In(r.frame)
	if out == nil {
		return element, nil
	}
	return element, json.Unmarshal(r.Values[0], out)
}

// searchNow is search, begun again if a document on its way is replaced.
func searchNow(ctx context.Context, tab *page.Tab, plan target.Plan, q query) (result, error) {
	for {
		changed := tab.Changed()
		found, err := search(ctx, tab, plan, q)
		if !errors.Is(err, page.ErrDocumentGone) {
			return found, err
		}
		select {
		case <-changed:
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return found, context.Cause(ctx)
		}
	}
}

const (
	// watchSlice is how long the page watches for a match before the search starts again from the top.
	watchSlice = 250 * time.Millisecond
	// slicesPerExplanation spaces out the search for a miss's cause, which must precede the deadline.
	slicesPerExplanation = 8
)

// await searches until there is a match.
func await(ctx context.Context, tab *page.Tab, plan target.Plan, q query) (result, error) {
	var missed *miss
	for slice := 0; ; slice++ {
		found, err := searchNow(ctx, tab, plan, q)
		if err != nil && missed != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return found, missed.err()
		}
		if err != nil || found.Count > 0 {
			return found, err
		}
		if missed == nil {
			missed = &miss{plan: plan, visible: q.Visible}
		}
		if slice%slicesPerExplanation == 1 {
			missed.explain(ctx, tab, found)
		}
		found.watch(ctx)
	}
}

// watch returns when the search is worth another try. Its errors are left for that try to meet.
func (r result) watch(ctx context.Context) {
	// A frame that may run no scripts fires no timers.
	ctx, cancel := context.WithTimeout(ctx, watchSlice)
	defer cancel()
	_ = r.frame.Call(ctx, Script, "awaitElements", nil, r.asked, watchSlice.Milliseconds())
}
