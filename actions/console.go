package actions

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
)

// defaultLogLines keeps a noisy page from filling a model's context.
const defaultLogLines = 500

// ConsoleInput is the input of Console.
type ConsoleInput struct {
	Visit
	Level  string `json:"level,omitempty" enum:"error,warning,warn,info,log,debug" help:"only messages of this level or a more severe one"`
	Filter string `json:"filter,omitempty" help:"only messages that contain this text"`
	Limit  *int   `json:"limit,omitempty" help:"the most lines, newest kept (default 500); 0 for all"`
	Clear  bool   `json:"clear,omitempty" help:"empty the log after printing it"`
	Common
}

// ConsoleMessage is a line of the console, or an uncaught error.
type ConsoleMessage = logs.Message

// ConsoleResult is a tab's messages, oldest first.
type ConsoleResult struct {
	Messages []ConsoleMessage `json:"messages"`
	// Dropped counts the messages that the full buffer has lost.
	Dropped int `json:"dropped,omitempty"`
	Report

	load int // the tab's present one
}

// String marks where the tab loaded another page, so that an old error is not taken for a new one.
func (r ConsoleResult) String() string {
	var lines []string
	for i, m := range r.Messages {
		if i > 0 && m.Load != r.Messages[i-1].Load {
			lines = append(lines, "-- then loaded "+m.Page)
		}
		lines = append(lines, m.String())
	}
	if len(lines) > 0 && r.Messages[len(r.Messages)-1].Load < r.load {
		lines = append(lines, "-- then loaded the present page, which has none")
	}
	return strings.Join(lines, "\n")
}

// Console returns what the page has logged, from before its first script.
func (s *Session) Console(ctx context.Context, in ConsoleInput) (ConsoleResult, error) {
	return consoleOp().call(ctx, s, in)
}

func consoleOp() declaration[ConsoleInput, ConsoleResult] {
	return declaration[ConsoleInput, ConsoleResult]{
		Spec: Spec{
			Name: "console", Aliases: []string{"logs"}, Group: "Observe", Timeout: loadTimeout, ReadOnly: true,
			Summary: "Print the page's console messages and uncaught errors", Examples: []string{"console --level error", "console localhost:5173"},
		},
		handle: func(ctx context.Context, c *call, in *ConsoleInput) (result ConsoleResult, err error) {
			err = c.readLog(ctx, in.Visit, func(_ context.Context, tab *page.Tab) error {
				all, dropped := logs.ReadMessages(tab, logs.Query{Reveal: in.Reveal, Clear: in.Clear})
				wanted := slices.DeleteFunc(all, func(m ConsoleMessage) bool {
					return severity(m.Level) < severity(cmp.Or(in.Level, "debug")) || !containsFold(m.Text+" "+m.Source, in.Filter)
				})
				result = ConsoleResult{Messages: newest(c, wanted, in.Limit, dropped, "messages"), Dropped: dropped, load: logs.Load(tab)}
				return nil
			})
			return result, err
		},
	}
}

func severity(level string) int {
	switch level {
	case "error":
		return 3
	case "warning", "warn":
		return 2
	case "debug":
		return 0
	}
	return 1
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// readLog is observe, but reads the current tab's log also where that tab hangs, has crashed or is behind a dialog.
func (c *call) readLog(ctx context.Context, visit Visit, work tabWork) error {
	if !reflect.ValueOf(visit).IsZero() {
		return c.observe(ctx, visit, work)
	}
	tab, err := c.pickTab(ctx)
	if err != nil {
		return err
	}
	if err := tab.Err(); err != nil {
		c.note("%v", err)
	}
	return work(ctx, tab)
}

// newest cuts a log to its limit, and notes all that the user does not see.
func newest[Entry any](c *call, entries []Entry, limit *int, dropped int, noun string) []Entry {
	if dropped > 0 {
		c.note("%d older %s were dropped, as the log was full", dropped, noun)
	}
	if len(entries) == 0 {
		c.note("no %s", noun)
		return []Entry{}
	}
	most := *cmp.Or(limit, new(defaultLogLines))
	if most <= 0 || len(entries) <= most {
		return entries
	}
	c.note("these are the last %d of %d %s; --limit 0 gives all", most, len(entries), noun)
	return entries[len(entries)-most:]
}
