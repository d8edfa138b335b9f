package actions

import (
	"context"
	"encoding/json"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	// secondLook is how long a lost browser is tried again, to tell "restarted" from "still down".
	secondLook = 300 * time.Millisecond
	// thawWait is how long a browser that was found frozen gets before the session looks for another.
	thawWait = 2 * time.Second
)

func (s *Session) lost() bool {
	return locked(s, func() bool { return s.orphaned || s.browser != nil && s.browser.Conn().Err() != nil })
}

func (s *Session) reportLoss() { s.change(func() { s.lossReported = true }) }

func (s *Session) suspectBrowser() { s.change(func() { s.suspect = true }) }

// answers reports whether conn is worth keeping.
func (s *Session) answers(ctx context.Context, conn *cdpclient.Conn) bool {
	if !locked(s, func() bool { return s.suspect }) {
		return conn.Err() == nil
	}
	ctx, cancel := context.WithTimeout(ctx, thawWait)
	defer cancel()
	thawed := conn.Ping(ctx) == nil
	s.change(func() { s.suspect = !thawed })
	return thawed
}

func (s *Session) lossError(ctx context.Context) error {
	s.reportLoss()
	const hint = "`open URL` starts again, with the session's emulation, routes and profile"
	browser, cfg := s.context(), s.config()
	if browser == nil {
		return fault.New(fault.SessionLost, "the session's process ended, and its pages with it").WithHint(hint)
	}
	if cfg.BrowserURL != "" {
		ctx, cancel := context.WithTimeout(ctx, secondLook)
		defer cancel()
		conn, err := cdpclient.Connect(ctx, cfg.browser())
		if err != nil {
			return browser.Conn().Err()
		}
		_ = conn.Close()
	}
	return fault.New(fault.SessionLost, "the session's browser ended, and its pages with it").WithHint(hint)
}

// Memory is what a session needs to start again after its process has died.
type Memory struct {
	Config    Config          `json:"config"`
	Emulation Emulation       `json:"emulation"`
	Routes    json.RawMessage `json:"routes,omitempty"`
}

// Memory returns the session's settings as they are now.
func (s *Session) Memory() Memory {
	memory := locked(s, func() Memory { return Memory{Config: s.cfg, Emulation: s.emulation} })
	memory.Routes = s.reach.rememberRoutes()
	return memory
}

// Recall returns a session whose pages are lost: its calls say so until Open starts it again.
func Recall(memory Memory) *Session {
	s := New(memory.Config)
	s.emulation, s.orphaned = memory.Emulation, true
	s.reach.recallRoutes(memory.Routes)
	return s
}

// SetRules replaces the session's Allow and Deny lists, at once.
func (s *Session) SetRules(allow, deny []string) error {
	if err := s.reach.setRules(allow, deny); err != nil {
		return err
	}
	s.change(func() { s.cfg.Allow, s.cfg.Deny = allow, deny })
	return nil
}
