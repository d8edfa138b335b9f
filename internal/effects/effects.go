package effects

import (
	"fmt"
	"strings"

	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/transfer"
)

// Effects is what an action set off. All of its text is masked.
type Effects struct {
	Navigation *Navigation         `json:"navigation,omitempty"`
	Dialogs    []page.Dialog       `json:"dialogs,omitempty"`
	Notices    []Notice            `json:"notices,omitempty"`
	Downloads  []transfer.Download `json:"downloads,omitempty"`
	// FileChooser means that the page waits for files.
	FileChooser bool `json:"fileChooser,omitempty"`
	// Requests are those that write or that failed.
	Requests []Request `json:"requests,omitempty"`
	// Errors are the page's uncaught errors and console errors.
	Errors []string `json:"errors,omitempty"`
	// Omitted counts the notices, requests and errors past the first few of each.
	Omitted int `json:"omitted,omitempty"`
	// Closed means that the page closed its tab.
	Closed bool `json:"closed,omitempty"`
}

// Request is the first of those to one address that ended alike.
type Request struct {
	logs.Request
	Times int `json:"times"`
}

func (r Request) String() string {
	if r.Times > 1 {
		return fmt.Sprintf("%s (%d times)", r.Request, r.Times)
	}
	return r.Request.String()
}

// Navigation is where the tab went.
type Navigation struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
	// Status is the HTTP status, or 0 for a move within the document.
	Status int `json:"status,omitempty"`
	// Failure says why the page did not load.
	Failure string `json:"failure,omitempty"`
}

func (n Navigation) String() string {
	if n.Failure != "" {
		return "navigation failed: " + n.Failure
	}
	line := "navigated: " + n.URL
	if n.Title != "" {
		line += fmt.Sprintf(" %.200q", n.Title)
	}
	if n.Status >= 300 {
		line += fmt.Sprintf(" (HTTP %d)", n.Status)
	}
	return line
}

// Notice is something that the page has begun to show.
type Notice struct {
	// Kind is modal, menu, message (a toast, an alert or a status) or invalid (a field).
	Kind    string `json:"kind"`
	Element string `json:"element,omitempty"`
	Text    string `json:"text,omitempty"`
}

func (n Notice) String() string {
	parts := []string{n.Kind}
	if n.Element != "" {
		parts = append(parts, n.Element)
	}
	if n.Text != "" {
		parts = append(parts, fmt.Sprintf("%q", n.Text))
	}
	return strings.Join(parts, ": ")
}

// Lines is the report, a line an effect.
func (e Effects) Lines() (lines []string) {
	if e.Navigation != nil {
		lines = append(lines, e.Navigation.String())
	}
	lines = appendLines(lines, "", e.Dialogs)
	lines = appendLines(lines, "", e.Notices)
	lines = appendLines(lines, "request: ", e.Requests)
	lines = appendLines(lines, "page error: ", e.Errors)
	if e.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("… and %d more; see `snapshot`, `network` and `console`", e.Omitted))
	}
	if e.FileChooser {
		lines = append(lines, "a file chooser opened; give it files with `upload FILE`")
	}
	if e.Closed {
		lines = append(lines, "the page closed its tab")
	}
	return appendLines(lines, "", e.Downloads)
}

func appendLines[T any](lines []string, prefix string, items []T) []string {
	for _, item := range items {
		lines = append(lines, prefix+fmt.Sprint(item))
	}
	return lines
}
