package tools

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/home"
)

// sessions are a Toolbox's own, by name.
type sessions struct {
	config actions.Config

	mu     sync.Mutex // guards the rest, and each held's calls
	byName map[string]*held
	closed bool
}

type held struct {
	*actions.Session
	calls int
}

// hold returns the session of that name. One that is not running when its last call ends is forgotten.
func (s *sessions) hold(name string) (session *actions.Session, release func(), err error) {
	name = cmp.Or(name, "default")
	if err := home.CheckName("session", name); err != nil {
		return nil, nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.byName[name]
	switch {
	case s.closed:
		return nil, nil, fault.New(fault.NoSession, "the tools have been closed")
	case h == nil && len(s.byName) >= MaxSessions:
		return nil, nil, fault.New(fault.TooLarge, "there are %d sessions already", MaxSessions).
			WithHint("use or `close` one of: %s", strings.Join(slices.Sorted(maps.Keys(s.byName)), ", "))
	case h == nil:
		if h = (&held{Session: actions.New(s.config)}); s.byName == nil {
			s.byName = map[string]*held{}
		}
		s.byName[name] = h
	}
	h.calls++
	return h.Session, func() { s.release(name, h) }, nil
}

func (s *sessions) release(name string, h *held) {
	s.mu.Lock()
	h.calls--
	over := h.calls == 0 && (s.closed || !h.Running())
	if over {
		delete(s.byName, name)
	}
	s.mu.Unlock()
	if over {
		_ = h.Close() // It may hold a local Chrome for calls with their own URL.
	}
}

func (s *sessions) close() error {
	var group errgroup.Group
	s.mu.Lock()
	s.closed = true
	for _, h := range s.byName {
		group.Go(h.Close)
	}
	s.mu.Unlock()
	return group.Wait()
}
