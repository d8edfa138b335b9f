// Package trace records a tab's performance trace, in the form that Chrome's DevTools opens.
package trace

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/spool"
)

// BufferMegabytes bounds the browser's memory for a trace, which ends when that is full.
const BufferMegabytes = 100

// categories are what the Performance panel draws: the main thread, JavaScript samples, frames, requests, timings and the filmstrip.
const categories = `devtools.timeline v8.execute v8 loading latencyInfo blink.console blink.user_timing
	disabled-by-default-devtools.timeline disabled-by-default-devtools.timeline.frame disabled-by-default-devtools.timeline.stack
	disabled-by-default-v8.cpu_profiler disabled-by-default-devtools.screenshot`

// Trace is one that has been started.
type Trace struct {
	Tab *page.Tab
	// Full is set by Stop where events were lost.
	Full bool

	stopping *cdpclient.Call
	complete chan completion
	off      func()
	events   *spool.File
}

type completion struct {
	Stream           string `json:"stream"`
	DataLossOccurred bool   `json:"dataLossOccurred"`
}

// Start begins a trace of the tab.
func Start(ctx context.Context, tab *page.Tab) (*Trace, error) {
	t := &Trace{Tab: tab, complete: make(chan completion, 1)}
	t.off = cdpclient.On(tab.Session(), "Tracing.tracingComplete", func(done *completion) {
		select {
		case t.complete <- *done:
		default:
		}
	})
	err := tab.Session().Go(ctx, "Tracing.start", cdpclient.Params{
		"transferMode": "ReturnAsStream", "streamFormat": "json",
		"traceConfig": cdpclient.Params{
			"recordMode": "recordUntilFull", "traceBufferSizeInKb": BufferMegabytes << 10,
			"includedCategories": strings.Fields(categories), "excludedCategories": []string{"*"},
		},
	}).Wait(ctx, nil)
	if refusal, refused := errors.AsType[*cdpclient.ProtocolError](err); refused {
		t.off()
		return nil, fault.New(fault.Failed, "the browser refused to trace: %s", refusal.Message).
			WithHint("a browser records one trace at a time, for all of its sessions; try again once the other trace or Lighthouse run has ended")
	} else if err != nil {
		t.Discard()
		return nil, err
	}
	return t, nil
}

// Stop ends the trace and fetches it. Once it has, it does nothing.
func (t *Trace) Stop(ctx context.Context, tempDir string) error {
	if t.events != nil {
		return nil
	}
	session := t.Tab.Session()
	if t.stopping == nil {
		t.stopping = session.Go(context.WithoutCancel(ctx), "Tracing.end", nil)
	}
	if err := t.stopping.Wait(ctx, nil); err != nil {
		return err
	}
	var done completion
	select {
	case done = <-t.complete:
	case <-session.Done():
		return session.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
	stream := session.Stream(ctx, done.Stream)
	defer stream.Close()
	events, err := spool.New(tempDir)
	if err != nil {
		return err
	}
	if _, err := io.Copy(events, stream); err != nil {
		events.Discard()
		return err
	}
	t.events, t.Full = &events, done.DataLossOccurred
	return nil
}

// Write gives the tab's own events of a stopped trace, each after mask. It returns how many there are.
func (t *Trace) Write(w io.Writer, mask func(string) string) (int, error) {
	return filter(w, t.events, t.Tab.Main().ID(), mask)
}

// Discard ends the trace, where it still runs, and frees it.
func (t *Trace) Discard() {
	t.off()
	if t.stopping == nil {
		t.Tab.Session().Go(context.Background(), "Tracing.end", nil)
	}
	if t.events != nil {
		t.events.Discard()
	}
}
