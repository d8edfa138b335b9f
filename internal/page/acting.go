package page

import (
	"context"
	"errors"
	"fmt"
)

// ErrLeaving is the cause with which a context of WhileStaying ends.
var ErrLeaving = errors.New("the page is being left")

// WhileStaying returns a context that ends once the tab waits for a new document, since the old one then answers no call.
func (t *Tab) WhileStaying(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		if t.await(ctx, t.navigating) == nil {
			cancel(ErrLeaving)
		}
	}()
	return ctx, func() { cancel(nil) }
}

// Resume is Watch that tells the page nothing, so that what it has pending still counts, as behind a dialog.
func (t *Tab) Resume() *Activity {
	return &Activity{tab: t, before: read(t.context, t.tally)}
}

// RunFirst has each of the target's new documents run a script in our isolated world, before any script of its own.
func (t *Target) RunFirst(source string) {
	if t.Type != WorkerTarget {
		t.Setup("Page.addScriptToEvaluateOnNewDocument", map[string]any{"source": source, "worldName": worldName})
	}
}

// Tidy calls a function that undoes what the script has set up. It never blocks, outlives any
// command, and returns nil where the frame's present document does not have the script.
func (f *Frame) Tidy(script *Script, function string) *Pending {
	w := read(f.tab.context, func() *world { return f.isolated })
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.installed[script] {
		return nil
	}
	return &Pending{call: w.call(context.Background(), fmt.Sprintf(valueCall, function))}
}
