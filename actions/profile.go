package actions

import (
	"context"

	"github.com/vera-browser/vera-browser/internal/page"
)

// logins keeps a session's --profile and --state.
type logins struct{}

// onTarget runs in the reader for each new tab, cross-site frame and worker.
func (l *logins) onTarget(*page.Target) {}

// restore comes before a new context's first navigation, also after the browser was lost.
func (l *logins) restore(context.Context, *call, *page.Context) error { return nil }

// afterCall comes after each operation, also where the session is not running. It must not block.
func (l *logins) afterCall(_ *call, _ bool) {}

// close saves for the last time. browser is nil where the session never started, and may be lost.
func (l *logins) close(context.Context, *call, *page.Context) error { return nil }

// status is nil where the session has no profile.
func (l *logins) status() *ProfileStatus { return nil }

// ProfileStatus is the state of a session's profile.
type ProfileStatus struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	// Copy is set where the profile is in use elsewhere, so that this session's changes are not saved.
	Copy bool `json:"copy"`
}

func (p ProfileStatus) String() string {
	if p.Copy {
		return p.Name + " (in use elsewhere: this is a copy that is not saved)"
	}
	return p.Name
}
