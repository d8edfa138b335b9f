package actions

import (
	"context"
	"sync"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/record"
	"github.com/vera-browser/vera-browser/internal/trace"
)

type discardable interface{ Discard() }

// taking is a session's one recording or one trace, from its start until it is saved.
type taking[Work discardable] struct {
	mu      sync.Mutex // guards the rest
	running bool
	work    Work
	tab     *page.Tab
	out     string
}

func (t *taking[Work]) drop() {
	if t.running {
		t.running = false
		t.work.Discard()
	}
}

// startTaking begins on the current tab. A session with no tab gets a blank one, so that the first load is taken too.
func startTaking[Work discardable](ctx context.Context, c *call, command, doing, out string, start func(context.Context, *page.Tab) (Work, error)) (result StartedResult, err error) {
	if err := c.needTab(ctx); err != nil {
		return result, err
	}
	err = c.onTab(ctx, func(ctx context.Context, tab *page.Tab) (err error) {
		t := page.State[taking[Work]](tab.Context())
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.running {
			return fault.New(fault.Failed, "the session is %s already", doing).WithHint("`%s stop` saves that first", command)
		}
		t.work, err = start(ctx, tab)
		t.running, t.tab, t.out = err == nil, tab, out
		result = StartedResult{Doing: doing, Tab: tab.ID()}
		return err
	})
	return result, err
}

func (c *call) needTab(ctx context.Context) error {
	if err := c.s.opening.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.s.opening.Release(1)
	if browser := c.s.context(); c.s.lost() || c.Tab != "" || browser != nil && c.currentTab(browser.Tabs()) != nil {
		return nil
	}
	emulation, err := c.emulation(Emulation{})
	if err != nil {
		return err
	}
	tab, err := c.newTab(ctx, page.Listed, emulation)
	if err == nil {
		c.s.change(func() { c.s.current = tab })
	}
	return err
}

// finishTaking saves what was started. After a failure it is kept, for another try.
func finishTaking[Work discardable](c *call, browser *page.Context, command, doing string, save func(*taking[Work]) error) error {
	t := &taking[Work]{}
	if browser != nil {
		t = page.State[taking[Work]](browser)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.running {
		return fault.New(fault.Failed, "the session is not %s", doing).WithHint("begin with `%s start`", command)
	}
	if err := save(t); err != nil {
		return err
	}
	if current := locked(c.s, func() *page.Tab { return c.s.current }); current != nil && current != t.tab {
		c.note("the session was %s %s alone, and not the current tab, %s", doing, t.tab.ID(), current.ID())
	}
	t.drop()
	return nil
}

// saveUnfinished keeps a recording or trace from being lost when the session ends. browser may be nil.
func (c *call) saveUnfinished(ctx context.Context, browser *page.Context) {
	if browser == nil {
		return
	}
	saveIfRunning[*trace.Trace](c, browser, "trace", func() (Result, error) {
		ctx, cancel := context.WithTimeout(ctx, closeTimeout)
		defer cancel()
		return c.stopTrace(ctx, browser, "")
	})
	saveIfRunning[*record.Recording](c, browser, "recording", func() (Result, error) {
		ctx, cancel := context.WithTimeout(ctx, encodeTimeout)
		defer cancel()
		return c.stopRecording(ctx, browser, "")
	})
}

func saveIfRunning[Work discardable](c *call, browser *page.Context, what string, save func() (Result, error)) {
	t := page.State[taking[Work]](browser)
	t.mu.Lock()
	running := t.running
	t.mu.Unlock()
	if !running {
		return
	}
	if saved, err := save(); err != nil {
		c.note("the unfinished %s was lost: %v", what, err)
	} else {
		c.note("the unfinished %s was saved as %s", what, saved)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.drop()
}
