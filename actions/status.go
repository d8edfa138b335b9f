package actions

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"
)

// statusTimeout is how long the browser gets before status calls it unresponsive.
const statusTimeout = 2 * time.Second

// StatusInput is the input of Status.
type StatusInput struct{ Common }

// StatusResult describes a session.
type StatusResult struct {
	Running bool `json:"running"`
	// Problem says why a running session cannot be used.
	Problem   string         `json:"problem,omitempty"`
	Browser   string         `json:"browser,omitempty"`
	Version   string         `json:"version,omitempty"`
	Network   string         `json:"network,omitempty"`
	Allow     []string       `json:"allow,omitempty"`
	Deny      []string       `json:"deny,omitempty"`
	Profile   *ProfileStatus `json:"profile,omitempty"`
	Emulation *EmulateResult `json:"emulation,omitempty"`
	Tabs      []TabInfo      `json:"tabs"`
	// PID and Goroutines are of the process that holds the session.
	PID        int `json:"pid,omitempty"`
	Goroutines int `json:"goroutines,omitempty"`
	Report
}

func (r StatusResult) String() string {
	if !r.Running {
		return "not running"
	}
	lines := []string{fmt.Sprintf("running in process %d", r.PID)}
	add := func(label, value string) {
		if value = strings.TrimSpace(value); value != "" {
			lines = append(lines, label+": "+value)
		}
	}
	add("problem", r.Problem)
	add("browser", r.Browser+" "+r.Version)
	add("network", r.Network)
	add("allow", strings.Join(r.Allow, ","))
	add("deny", strings.Join(r.Deny, ","))
	if r.Profile != nil {
		add("profile", r.Profile.String())
	}
	add("emulation", r.Emulation.String())
	for _, tab := range r.Tabs {
		add("tab", tab.String())
	}
	return strings.Join(lines, "\n")
}

// Status describes the session. It works whatever state that is in.
func (s *Session) Status(ctx context.Context) (StatusResult, error) {
	return statusOp().call(ctx, s, StatusInput{})
}

func statusOp() declaration[StatusInput, StatusResult] {
	return declaration[StatusInput, StatusResult]{
		Spec:   Spec{Name: "status", Group: "Session", Scope: AnySession, ReadOnly: true, Summary: "Describe the session: its browser, network, profile, emulation and tabs"},
		handle: status,
	}
}

func status(ctx context.Context, c *call, _ *StatusInput) (StatusResult, error) {
	s := c.s
	if !s.Running() {
		return StatusResult{Tabs: []TabInfo{}}, nil
	}
	emulation, _ := c.describeEmulation()
	cfg := s.config()
	result := StatusResult{
		Running: true, Allow: cfg.Allow, Deny: cfg.Deny, Profile: s.logins.status(), Emulation: &emulation, Tabs: []TabInfo{},
		PID: os.Getpid(), Goroutines: runtime.NumGoroutine(),
	}
	browser := s.context()
	if browser == nil || s.lost() {
		result.Problem = "its pages are lost; `open URL` starts again"
		return result, nil
	}
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	if browser.RefreshTitles(ctx) != nil {
		result.Problem = "the browser does not answer"
	}
	result.Browser, result.Version, result.Network, result.Tabs = browser.Conn().Link().Name, browser.Product(), s.reach.mode(), c.tabInfos(browser)
	return result, nil
}

// CloseInput is the input of the close operation.
type CloseInput struct{ Common }

// CloseResult says whether there was a session to close.
type CloseResult struct {
	Closed bool `json:"closed"`
	Report
}

func (r CloseResult) String() string {
	if r.Closed {
		return "closed"
	}
	return "not running"
}

func closeOp() declaration[CloseInput, CloseResult] {
	return declaration[CloseInput, CloseResult]{
		Spec: Spec{Name: "close", Aliases: []string{"quit", "exit"}, Group: "Session", Scope: AnySession, Summary: "End the session, never the sidecar"},
		handle: func(ctx context.Context, c *call, _ *CloseInput) (CloseResult, error) {
			result := CloseResult{Closed: c.s.Running()}
			return result, c.s.stop(context.WithoutCancel(ctx), c)
		},
	}
}
