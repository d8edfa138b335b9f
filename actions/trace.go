package actions

import (
	"cmp"
	"context"
	"io"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/trace"
)

// TraceInput is the input of TraceStart and TraceStop.
type TraceInput struct {
	Out string `json:"out,omitempty" arg:"FILE" alias:"o,output,path" path:"out" help:"the JSON file, or a folder (default <temp>/vera-browser)"`
	Common
}

// TraceResult is a saved trace.
type TraceResult struct {
	Path   string `json:"path"`
	Events int    `json:"events"`
	Report
}

func (r TraceResult) String() string { return r.Path }

// TraceStart begins a performance trace of the current tab.
func (s *Session) TraceStart(ctx context.Context, in TraceInput) (StartedResult, error) {
	return traceStartOp().call(ctx, s, in)
}

// TraceStop saves the trace.
func (s *Session) TraceStop(ctx context.Context, in TraceInput) (TraceResult, error) {
	return traceStopOp().call(ctx, s, in)
}

func traceStartOp() declaration[TraceInput, StartedResult] {
	return declaration[TraceInput, StartedResult]{
		Spec: Spec{
			Name: "trace start", Group: "Session", Scope: StartsSession, Timeout: loadTimeout,
			Summary: "Begin a performance trace of the current tab", Examples: []string{"trace start"},
		},
		handle: func(ctx context.Context, c *call, in *TraceInput) (StartedResult, error) {
			return startTaking(ctx, c, "trace", "tracing", in.Out, trace.Start)
		},
	}
}

func traceStopOp() declaration[TraceInput, TraceResult] {
	return declaration[TraceInput, TraceResult]{
		Spec: Spec{
			Name: "trace stop", Group: "Session", Timeout: encodeTimeout,
			Summary: "Save the trace for the Performance panel of Chrome's DevTools, and print its path", Examples: []string{"trace stop --out load.json"},
		},
		handle: func(ctx context.Context, c *call, in *TraceInput) (TraceResult, error) {
			return c.stopTrace(ctx, c.s.context(), in.Out)
		},
	}
}

func (c *call) stopTrace(ctx context.Context, browser *page.Context, out string) (result TraceResult, err error) {
	err = finishTaking(c, browser, "trace", "tracing", func(taken *taking[*trace.Trace]) error {
		t := taken.work
		c.progress("fetching the trace")
		if err := t.Stop(ctx, c.caller.TempDir); err != nil {
			taken.drop()
			if t.Tab.Err() != nil {
				return fault.New(fault.NoTab, "the trace was lost with its tab: %w", t.Tab.Err()).WithHint("stop a trace before its tab is closed")
			}
			return err
		}
		if t.Full {
			c.note("the trace filled its %d MB in the browser, so its end is missing; trace a shorter time", trace.BufferMegabytes)
		}
		c.progress("writing the trace")
		result.Path = c.outputPath(cmp.Or(out, taken.out), t.Tab.URL(), "json")
		return atomicfile.Write(result.Path, atomicfile.Shared, func(w io.Writer) (err error) {
			result.Events, err = t.Write(w, c.mask.Text)
			return err
		})
	})
	return result, err
}
