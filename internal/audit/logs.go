package audit

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

// mostCauses bounds the findings of one rule at one size, here as in the page.
const mostCauses = 50

// addLogs adds what the console and the network tell, and says why each broken image is broken.
func (v *View) addLogs(tab *page.Tab) {
	requests := logs.Requests(tab, logs.SinceLoad(tab))
	images := map[string]bool{}
	for i := range v.Findings {
		image := &v.Findings[i]
		if image.Rule != "broken-image" {
			continue
		}
		address := redact.URL(image.Cause)
		images[address] = true
		outcome := "does not load"
		if at := slices.IndexFunc(requests, func(r logs.Request) bool { return r.URL == address }); at >= 0 {
			outcome = outcomeOf(requests[at])
		}
		image.Cause = shortAddress(address, tab.URL())
		image.Message = image.Cause + " " + outcome
	}

	var failed []Finding
	for _, request := range requests {
		address := shortAddress(request.URL, tab.URL())
		// Browsers ask for this icon unbidden.
		if images[request.URL] || address == "/favicon.ico" || request.Cancelled && request.Status < 400 {
			continue
		}
		finding := Finding{Severity: Error, Rule: "failed-request", Message: address + " " + outcomeOf(request)}
		finding.Cause, _, _ = strings.Cut(address, "?")
		switch isPageInstead := request.Status/100 == 2 && request.MIME == "text/html"; {
		case request.Type == "image" && isPageInstead && isSameSite(address):
			finding.Rule, finding.Cause = "broken-image", address
		case request.Failed():
			finding.Message = request.Method + " " + finding.Message
		default:
			continue
		}
		failed = countIn(failed, finding)
	}
	for _, found := range [][]Finding{failed, consoleErrors(tab)} {
		if len(found) > mostCauses {
			v.CutShort = append(v.CutShort, found[mostCauses].Rule)
		}
		v.Findings = append(v.Findings, found[:min(len(found), mostCauses)]...)
	}
}

func consoleErrors(tab *page.Tab) (found []Finding) {
	for _, message := range logs.Messages(tab, logs.SinceLoad(tab)) {
		if message.Level != "error" || message.Network {
			continue
		}
		line, _, _ := strings.Cut(strings.TrimSpace(message.Text), "\n")
		line = shorten(line, 120)
		// Ids and times would make one error a new cause at each load.
		finding := Finding{Severity: Error, Rule: "console-error", Message: line, Cause: strings.Map(withoutDigits, line)}
		if message.Source != "" {
			finding.Message += " (" + shortAddress(message.Source, tab.URL()) + ")"
		}
		found = countIn(found, finding)
	}
	return found
}

func withoutDigits(r rune) rune {
	if r >= '0' && r <= '9' {
		return -1
	}
	return r
}

func countIn(findings []Finding, finding Finding) []Finding {
	at := slices.IndexFunc(findings, finding.hasSameCause)
	if at < 0 {
		at, findings = len(findings), append(findings, finding)
	}
	findings[at].Count++
	return findings
}

func outcomeOf(request logs.Request) string {
	switch {
	case request.Status >= 400:
		return "answered " + strconv.Itoa(request.Status)
	case request.Status != 0 && request.Type == "image":
		return fmt.Sprintf("answered %d with %s, not an image", request.Status, request.MIME)
	}
	return "failed: " + shorten(request.Failure, 100)
}

// shortAddress leaves out the page's own origin, so that a baseline holds when a dev server changes its port.
func shortAddress(address, pageURL string) string {
	if own, err := url.Parse(pageURL); err == nil {
		if path, isOwn := strings.CutPrefix(address, own.Scheme+"://"+own.Host+"/"); isOwn {
			address = "/" + path
		}
	}
	return shorten(address, 120)
}

// isSameSite tells the page's own addresses from those of counters, which answer an image's request with anything.
func isSameSite(short string) bool { return strings.HasPrefix(short, "/") }
