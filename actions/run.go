package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
	"github.com/vera-browser/vera-browser/internal/threads"
)

// call is one run of an operation. Its methods may be used from several goroutines.
type call struct {
	Common
	// s is the session or, for a passing call where that is not running, a throwaway one.
	s      *Session
	caller Caller
	mask   redact.Masker
	// keepResult is set by a handler whose failure comes with a result.
	keepResult bool

	mu    sync.Mutex // guards the rest
	notes []string
	tab   *page.Tab // the last one used, which a timeout's diagnosis examines
}

// note tells the user something beside the result, once. URLs in it are masked.
func (c *call) note(format string, args ...any) {
	text := c.mask.Text(fmt.Sprintf(format, args...))
	c.mu.Lock()
	defer c.mu.Unlock()
	if text != "" && !slices.Contains(c.notes, text) {
		c.notes = append(c.notes, text)
	}
}

// progress says how long work is going.
func (c *call) progress(format string, args ...any) {
	if c.caller.Progress != nil {
		c.caller.Progress(fmt.Sprintf(format, args...))
	}
}

func (c *call) settleLimit() time.Duration {
	return max(time.Nanosecond, cmp.Or(c.Settle, c.s.config().Settle).or(page.DefaultSettleLimit))
}

// Run is the one path of every call: checks, deadline, session, handler, and the error's code.
// input comes from NewInput or Decode.
func (op *Operation) Run(ctx context.Context, s *Session, caller Caller, input any) Outcome {
	defer threads.Command()()
	c := &call{s: s, caller: caller}
	result, err := op.run(ctx, c, input)
	outcome := Outcome{Notes: c.notes}
	if err == nil || c.keepResult {
		outcome.Result = result
	}
	if err != nil {
		outcome.Err = fault.From(err)
		outcome.Err.Message, outcome.Err.Hint = c.mask.Text(outcome.Err.Message), c.mask.Text(outcome.Err.Hint)
	}
	return outcome
}

func (op *Operation) run(ctx context.Context, c *call, input any) (result Result, err error) {
	if op.ShellOnly && c.caller.Model {
		return nil, fault.New(fault.Blocked, "a model's tool call cannot use %s", op.Name)
	}
	if c.s.invalid != nil && op.Scope != AnySession {
		return nil, c.s.invalid
	}
	if err := normalize(input, op.Fields(), c.caller); err != nil {
		return nil, err
	}
	if in, ok := input.(interface{ common() *Common }); ok {
		c.Common = *in.common()
	}
	c.mask.Reveal = c.Reveal
	if passing, fresh := op.Passing(input); passing {
		owner := c.s
		if c.s = owner.forPassingCall(c, fresh); c.s != owner {
			defer func() { err = cmp.Or(err, c.s.stop(context.WithoutCancel(ctx), c)) }()
		}
	} else if fresh {
		return nil, op.misused("--fresh needs a URL")
	}
	deadline := c.startDeadline(ctx, op.TimeoutOf(input))
	defer deadline.stop()
	result, err = op.handle(deadline.ctx, c, input)
	if err != nil {
		err = fmt.Errorf("%s: %w", op.Name, deadline.explain(err))
	}
	if op.Scope != NoSession {
		c.s.logins.afterCall(c, op.ReadOnly)
	}
	return result, err
}

// isContextError tells a bare end of time from an error that has explained itself.
func isContextError(err error) bool {
	_, explained := errors.AsType[*Error](err)
	return !explained && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled))
}
