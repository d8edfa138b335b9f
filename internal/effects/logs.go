package effects

import (
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/logs"
)

func (r *Recorder) readRequests(e *Effects) {
	requests := logs.Requests(r.tab, r.logged)
	// Failures come first, so that a burst of good writes cannot crowd one out.
	for _, failed := range []bool{true, false} {
		for _, request := range requests {
			background := request.Type == "ping" || strings.HasSuffix(request.URL, "/favicon.ico")
			if request.Failed() != failed || !failed && !request.Writes() || background {
				continue
			}
			request.URL = r.Masked(request.URL)
			if i := slices.IndexFunc(e.Requests, func(known Request) bool { return alike(known.Request, request) }); i >= 0 {
				e.Requests[i].Times++
			} else {
				e.Requests = keepFew(e.Requests, Request{request, 1}, &e.Omitted)
			}
		}
	}
}

// alike ignores the query, where a page puts its timestamps.
func alike(a, b logs.Request) bool {
	pathA, _, _ := strings.Cut(a.URL, "?")
	pathB, _, _ := strings.Cut(b.URL, "?")
	return pathA == pathB && a.Method == b.Method && a.Status == b.Status && a.Failure == b.Failure
}

func (r *Recorder) readErrors(e *Effects) {
	for _, message := range logs.Messages(r.tab, r.logged) {
		if message.Level == "error" && !message.Network {
			first, _, _ := strings.Cut(message.Text, "\n")
			if line := strings.TrimSpace(cutTo(r.Masked(first), 300) + " " + r.Masked(message.Source)); !slices.Contains(e.Errors, line) {
				e.Errors = keepFew(e.Errors, line, &e.Omitted)
			}
		}
	}
}

func cutTo(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

const mostOfAKind = 6

func keepFew[T any](kept []T, next T, omitted *int) []T {
	if len(kept) == mostOfAKind {
		*omitted++
		return kept
	}
	return append(kept, next)
}
