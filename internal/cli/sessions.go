package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/daemon"
)

type sessionStatus struct {
	Name string `json:"name"`
	actions.StatusResult
}

type sessionList []sessionStatus

func (sessions sessionList) String() string {
	lines := make([]string, len(sessions))
	for i, s := range sessions {
		lines[i] = fmt.Sprintf("%s: %s", s.Name, cmp.Or(s.Problem, fmt.Sprintf("%s, tabs %d", s.Browser, len(s.Tabs))))
		for _, tab := range s.Tabs {
			if tab.Current {
				lines[i] += ", at " + tab.URL
			}
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "no sessions")
}

func sessionsCommand() command {
	return command{
		Operation: actions.Describe[struct{}](actions.Spec{Name: "sessions", Aliases: []string{"session list"}, Group: "Session", Summary: "List the running sessions"}),
		run: func(ctx context.Context, inv *invocation) daemon.Reply {
			sessions := sessionList{}
			for _, place := range daemon.List(inv.env.Home) {
				status, err := inv.askStatus(ctx, place)
				if errors.Is(err, daemon.ErrNotRunning) {
					continue
				} else if err != nil {
					status.Problem = err.Error()
				}
				sessions = append(sessions, sessionStatus{place.Name, status})
			}
			return daemon.Render(actions.Outcome{Result: sessions}, inv.JSON)
		},
	}
}
