package actions

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/page"
)

// closeTimeout bounds saving the profile and tidying up, so that a frozen browser cannot hold up a close.
const closeTimeout = 5 * time.Second

// Session is one isolated browser context with its tabs. It is safe for concurrent use: calls on
// different tabs run side by side, and calls on one tab in turn.
type Session struct {
	// invalid is the fault in the Config, which every call reports.
	invalid error
	// owner is set for a throwaway session, which serves one call of its owner's.
	owner  *Session
	reach  reach
	logins logins
	// starting is taken while the session connects or stops.
	starting *semaphore.Weighted
	// opening is taken by an open that finds no tab, so that two at once make one.
	opening *semaphore.Weighted

	mu        sync.Mutex // guards the rest
	cfg       Config
	conn      *cdpclient.Conn
	browser   *page.Context
	spare     *page.Tab // the context's first tab, until a call takes it
	current   *page.Tab
	emulation Emulation
	// orphaned is set where the session's pages were lost with an earlier process.
	orphaned bool
	// lossReported is set once a call has failed for the loss, and suspect once one has found the browser frozen.
	lossReported, suspect bool
}

// New returns a session. It connects, or launches a Chrome, when a call first needs the browser.
func New(cfg Config) *Session {
	invalid := cfg.Check()
	return &Session{cfg: cfg, invalid: invalid, starting: semaphore.NewWeighted(1), opening: semaphore.NewWeighted(1)}
}

func locked[T any](s *Session, get func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return get()
}

func (s *Session) change(apply func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	apply()
}

func (s *Session) config() Config { return locked(s, func() Config { return s.cfg }) }

// context returns the browser context, which may be lost, or nil where the session is not running.
func (s *Session) context() *page.Context {
	return locked(s, func() *page.Context { return s.browser })
}

// Running reports whether the session has started and has not been closed. It may have lost its browser.
func (s *Session) Running() bool {
	return locked(s, func() bool { return s.browser != nil || s.orphaned })
}

// start returns the session's context, and makes one where there is none or it is lost.
// A new one comes with a first tab of that kind and emulation, which newTab hands out.
func (c *call) start(ctx context.Context, kind page.Kind, emulation page.Emulation) (*page.Context, error) {
	s := c.s
	if err := s.starting.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.starting.Release(1)
	old := s.context()
	if old != nil && s.answers(ctx, old.Conn()) {
		return old, nil
	}
	conn, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	if s.Running() {
		c.note("the session had lost its browser and starts again; its tabs are gone, and so is any login that no --profile keeps")
		s.dropContext()
	}
	s.keep(conn)
	options := page.Options{Dialogs: page.DialogPolicy(s.config().Dialog), OnTarget: []func(*page.Target){s.logins.onTarget, interact.Prepare}}
	first, err := s.reach.start(ctx, c, conn, options, kind, emulation)
	if err == nil {
		s.change(func() { s.browser, s.spare = first.Context(), first })
		err = s.logins.restore(ctx, c, first.Context())
	}
	if err != nil {
		s.dropContext()
		s.change(func() { s.orphaned = s.orphaned || old != nil })
		s.hangUp()
		return nil, err
	}
	s.change(func() { s.orphaned, s.lossReported, s.suspect = false, false, false })
	return first.Context(), nil
}

// connect returns a new connection or, for a local Chrome, the one that the session and its throwaways share.
func (s *Session) connect(ctx context.Context) (*cdpclient.Conn, error) {
	cfg := s.config()
	// On the browser's own network a context holds every new target, so it needs the connection to itself.
	if s.owner != nil && cfg.BrowserURL == "" && cfg.Network != "browser" {
		if err := s.owner.starting.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer s.owner.starting.Release(1)
		conn, err := s.owner.connect(ctx)
		if err == nil {
			s.owner.keep(conn)
		}
		return conn, err
	}
	idle := locked(s, func() *cdpclient.Conn {
		if s.conn != nil && s.conn.Err() == nil && !s.suspect {
			return s.conn
		}
		return nil
	})
	if idle != nil {
		return idle, nil
	}
	return cdpclient.Connect(ctx, cfg.browser())
}

// keep makes conn the session's connection, in place of any other.
func (s *Session) keep(conn *cdpclient.Conn) {
	if locked(s, func() bool { return s.conn != conn }) {
		s.hangUp()
		s.change(func() { s.conn = conn })
	}
}

// hangUp ends the connection, and with it all that the browser holds for the session.
func (s *Session) hangUp() {
	var conn *cdpclient.Conn
	s.change(func() { conn, s.conn = s.conn, nil })
	if conn != nil && !s.shares(conn) {
		_ = conn.Close()
	}
}

func (s *Session) shares(conn *cdpclient.Conn) bool {
	return s.owner != nil && locked(s.owner, func() bool { return s.owner.conn == conn })
}

func (s *Session) dropContext() {
	if browser := s.forgetContext(); browser != nil {
		browser.Discard()
	}
}

func (s *Session) forgetContext() (browser *page.Context) {
	s.change(func() { browser, s.browser, s.spare, s.current = s.browser, nil, nil, nil })
	s.reach.stop()
	return browser
}

// Close saves the profile and ends the session, but never a sidecar. A later call starts a new session.
func (s *Session) Close() error {
	_, err := closeOp().call(context.Background(), s, CloseInput{})
	return err
}

func (s *Session) stop(ctx context.Context, c *call) error {
	c.saveUnfinished(ctx, s.context())
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	if s.starting.Acquire(ctx, 1) == nil {
		defer s.starting.Release(1)
	}
	err := s.logins.close(ctx, c)
	// Hanging up disposes of the context. It comes last, since the browser's tidying would hold up our own.
	if browser := s.forgetContext(); browser != nil && s.shares(browser.Conn()) {
		browser.Discard()
	}
	s.reach.reset()
	s.hangUp()
	s.change(func() { s.emulation, s.orphaned, s.lossReported, s.suspect = Emulation{}, false, false, false })
	return err
}

// forPassingCall returns s where it is running and wanted, and otherwise a throwaway session.
func (s *Session) forPassingCall(c *call, fresh bool) *Session {
	lost := s.lost()
	if !fresh && s.Running() && !lost {
		return s
	}
	throwaway := New(s.config())
	throwaway.owner = s
	if !fresh && lost {
		if !locked(s, func() bool { return s.lossReported }) {
			return s // The call fails, as the first after a loss must.
		}
		c.note("the session has lost its browser, so this ran in a throwaway context; `open URL` starts the session again")
		throwaway.emulation = locked(s, func() Emulation { return s.emulation })
	}
	return throwaway
}

// running returns the context of a session that has started and is not lost.
func (c *call) running(ctx context.Context) (*page.Context, error) {
	if c.s.lost() {
		return nil, c.s.lossError(ctx)
	}
	if browser := c.s.context(); browser != nil {
		return browser, nil
	}
	return nil, fault.New(fault.NoSession, "no page is open").WithHint("start with `open URL`, or give this command a URL where it takes one")
}

// started is running for an operation that starts the session.
func (c *call) started(ctx context.Context) (*page.Context, error) {
	emulation, err := c.emulation(Emulation{})
	if err != nil {
		return nil, err
	}
	return c.start(ctx, page.Listed, emulation)
}

// newTab starts the session where need be, and returns a blank tab.
func (c *call) newTab(ctx context.Context, kind page.Kind, emulation page.Emulation) (*page.Tab, error) {
	browser, err := c.start(ctx, kind, emulation)
	if err != nil {
		return nil, err
	}
	var spare *page.Tab
	c.s.change(func() {
		if c.s.spare != nil && c.s.spare.Suits(kind, emulation) {
			spare, c.s.spare = c.s.spare, nil
		}
	})
	if spare == nil || spare.Err() != nil {
		return browser.NewTab(ctx, kind, emulation)
	}
	return spare, spare.Emulate(ctx, emulation)
}
