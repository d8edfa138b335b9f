package logs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

const (
	longestMessage = 8 << 10
	// releaseEvery is how many messages may pin their arguments in the page's memory.
	releaseEvery = 200
)

// Message is a line of the console.
type Message struct {
	// Level is error, warning, info, log or debug.
	Level string `json:"level"`
	Text  string `json:"text"`
	// Source is the script's URL and line, or the URL that failed to load.
	Source string `json:"source,omitempty"`
	// Uncaught marks an exception or a rejection that the page did not handle.
	Uncaught bool `json:"uncaught,omitempty"`
	// Network marks the browser's own report of a failed request.
	Network bool `json:"network,omitempty"`
	// Page is the tab's URL at the time, and Load counts its documents.
	Page string `json:"page,omitempty"`
	Load int    `json:"load,omitempty"`

	at        Position
	exception string // names it to Runtime.exceptionRevoked
}

// String indents all lines but the first, so that a message cannot pass for several.
func (m Message) String() string {
	first, rest, long := strings.Cut(m.Text, "\n")
	line := "[" + m.Level + "] " + first
	if m.Source != "" {
		line += " (" + keep(m.Source, longestShownURL) + ")"
	}
	if long {
		line += "\n  " + strings.ReplaceAll(rest, "\n", "\n  ")
	}
	return line
}

func (m *Message) size() int       { return len(m.Text) + len(m.Source) + 128 }
func (m *Message) isProblem() bool { return m.Level == "error" }

// Messages returns the masked messages after a position.
func Messages(tab *page.Tab, since Position) []Message {
	messages, _ := ReadMessages(tab, Query{Since: since})
	return messages
}

// ReadMessages also returns how many messages the full buffer has dropped.
func ReadMessages(tab *page.Tab, query Query) (messages []Message, dropped int) {
	l := page.State[log](tab)
	l.mu.Lock()
	for _, m := range l.messages.entries {
		if m.at > query.Since {
			messages = append(messages, *m)
		}
	}
	if dropped = l.messages.dropped; query.Clear {
		l.messages = buffer[*Message]{}
	}
	l.mu.Unlock()
	mask := redact.Masker{Reveal: query.Reveal}
	for i := range messages {
		m := &messages[i]
		m.Text, m.Source, m.Page = mask.Data(m.Text), mask.URL(m.Source), mask.URL(m.Page)
	}
	return messages, dropped
}

func (l *log) say(m Message) {
	l.now++
	m.at, m.Page, m.Load = l.now, l.page, l.documents
	m.Text, m.Source = keep(m.Text, longestMessage), keep(m.Source, longestURL)
	l.messages.add(&m)
}

func (l *log) followConsole(target *page.Target, explain Explain) {
	calls := 0
	l.on(target, "Runtime.consoleAPICalled", func(e gjson.Result) {
		if calls++; calls%releaseEvery == 0 {
			target.Session.Go(context.Background(), "Runtime.releaseObjectGroup", map[string]string{"objectGroup": "console"})
		}
		kind, text := e.Get("type").Str, formatArguments(e.Get("args").Array())
		switch kind {
		case "endGroup", "clear":
			return
		case "assert":
			text = "Assertion failed: " + text
		}
		l.say(Message{Level: levelOf(kind), Text: text, Source: sourceOf(e.Get("stackTrace.callFrames.0"))})
	})
	exceptionKey := func(id gjson.Result) string { return target.Session.ID() + id.Raw }
	l.on(target, "Runtime.exceptionThrown", func(e gjson.Result) {
		details := e.Get("exceptionDetails")
		l.say(Message{
			Level: "error", Uncaught: true, Text: describeException(details), exception: exceptionKey(details.Get("exceptionId")),
			Source: cmp.Or(sourceOf(details), sourceOf(details.Get("stackTrace.callFrames.0"))),
		})
	})
	l.on(target, "Runtime.exceptionRevoked", func(e gjson.Result) { // The rejection got its handler after all.
		key := exceptionKey(e.Get("exceptionId"))
		l.messages.entries = slices.DeleteFunc(l.messages.entries, func(m *Message) bool { return m.exception == key })
	})
	l.on(target, "Log.entryAdded", func(e gjson.Result) { l.browserSaid(e.Get("entry"), explain) })
	l.on(target, "Page.frameNavigated", func(e gjson.Result) {
		if frame := e.Get("frame"); !frame.Get("parentId").Exists() && target.Type == page.TabTarget {
			l.page = keep(cmp.Or(frame.Get("unreachableUrl").Str, frame.Get("url").Str), longestURL)
			l.documents++
			l.loadBegan = l.now
			if request := l.byID[frame.Get("loaderId").Str]; request != nil && e.Get("type").Str != "BackForwardCacheRestore" {
				l.loadBegan = request.at - 1
			}
		}
	})
}

// browserSaid records what the browser itself reports: failed loads, CORS, CSP and the like.
func (l *log) browserSaid(entry gjson.Result, explain Explain) {
	origin, text, address := entry.Get("source").Str, entry.Get("text").Str, entry.Get("url").Str
	if entry.Get("workerId").Exists() || origin == "network" && strings.HasSuffix(address, "/favicon.ico") {
		return // A worker's messages come from its own session.
	}
	m := Message{Level: levelOf(entry.Get("level").Str), Text: text, Source: sourceOf(entry), Network: origin == "network"}
	if strings.HasPrefix(text, "Blocked script execution in ") {
		// A sandboxed frame refuses our own scripts too, and not all of those reports differ from the page's.
		if address == "" {
			return
		}
		m.Level, m.Text = "info", text+" (The script may be vera-browser's own.)"
	}
	if m.Network {
		if start, reason, ok := strings.Cut(text, "' failed: "); ok {
			if cause := explain(start[strings.IndexByte(start, '\'')+1:], reason); cause != nil {
				m.Text = start + "' failed: " + cause.Error()
			}
		} else if start, reason, ok := strings.Cut(text, ": "); ok {
			if cause := explain(address, reason); cause != nil {
				m.Text = start + ": " + cause.Error()
			}
		}
	}
	l.say(m)
}

func levelOf(kind string) string {
	switch kind {
	case "error", "assert":
		return "error"
	case "warning":
		return "warning"
	case "info":
		return "info"
	case "debug", "verbose":
		return "debug"
	}
	return "log"
}

func sourceOf(place gjson.Result) string {
	address, line := place.Get("url").Str, place.Get("lineNumber")
	if address == "" || !line.Exists() {
		return address
	}
	return fmt.Sprintf("%s:%d", address, line.Int()+1)
}

func describeException(details gjson.Result) string {
	text, thrown := details.Get("text").Str, details.Get("exception")
	if !thrown.Exists() {
		return text
	}
	prefix := "Uncaught "
	if strings.HasPrefix(text, "Uncaught (in promise)") {
		prefix += "(in promise) "
	}
	return prefix + formatValue(thrown)
}
