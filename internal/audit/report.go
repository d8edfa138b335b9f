// Package audit finds what is broken in a page's layout, accessibility and loading, and reports it a line a cause.
package audit

import (
	"cmp"
	"slices"
)

// Severity says how bad a finding is.
type Severity string

// An Error keeps visitors from reading or using something. A Warning makes it harder.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Report is the audit of one page at several sizes.
type Report struct {
	URL       string     `json:"url"`
	Title     string     `json:"title"`
	Viewports []Viewport `json:"viewports"`
	Findings  []Finding  `json:"findings"`
	// CutShort names the rules that stopped at their limit.
	CutShort []string `json:"cutShort,omitempty"`
	// Unaudited holds targets for the visible frames that did not answer, or were too many.
	Unaudited []string    `json:"unaudited,omitempty"`
	Baseline  *Comparison `json:"baseline,omitempty"`
}

// Viewport is one size at which the page was audited.
type Viewport struct {
	Name  string `json:"name"`
	Width int    `json:"width"`
	// Vitals are absent where the page was resized to this viewport and not loaded at it.
	Vitals *Vitals `json:"vitals,omitempty"`
	// Screenshot is the name of the marked picture in the report's folder.
	Screenshot string `json:"screenshot,omitempty"`
}

// Vitals are the measurements of one load, without throttling.
type Vitals struct {
	LCP  int     `json:"lcpMs,omitempty"`
	CLS  float64 `json:"cls"`
	TTFB int     `json:"ttfbMs"`
}

// Finding is one cause, with all the elements and widths at which it breaks a rule.
type Finding struct {
	Severity Severity `json:"severity"`
	Rule     string   `json:"rule"`
	Widths   []int    `json:"widths"`
	// Selector is a target for the first element; empty for a console error or a failed request.
	Selector string `json:"selector,omitempty"`
	// Also holds targets for a few more of the Count elements.
	Also  []string `json:"also,omitempty"`
	Count int      `json:"count"`
	// Message holds the measurement at the first of the widths.
	Message string       `json:"message"`
	CSS     *Declaration `json:"css,omitempty"`
	// Cause tells findings of one rule apart, across viewports and from one audit to the next.
	Cause string `json:"cause"`

	places []place
}

// Declaration is the CSS behind a finding.
type Declaration struct {
	Property string `json:"property"`
	Value    string `json:"value"`
	File     string `json:"file"`
}

// View is what was found at one viewport.
type View struct {
	Viewport
	URL, Title          string
	Findings            []Finding
	CutShort, Unaudited []string

	documents []marked
}

const mostAlso = 4

// Merge makes one report of the views, with one finding for each cause, the gravest first.
func Merge(views []View) *Report {
	views = slices.Clone(views)
	slices.SortStableFunc(views, func(a, b View) int { return cmp.Compare(a.Width, b.Width) })
	report := &Report{URL: views[0].URL, Title: views[0].Title, Findings: []Finding{}}
	for _, view := range views {
		report.Viewports = append(report.Viewports, view.Viewport)
		report.CutShort = appendNew(report.CutShort, view.CutShort...)
		report.Unaudited = appendNew(report.Unaudited, view.Unaudited...)
		for _, finding := range view.Findings {
			finding.Widths = []int{view.Width}
			if at := slices.IndexFunc(report.Findings, finding.hasSameCause); at >= 0 {
				report.Findings[at].absorb(finding)
			} else {
				report.Findings = append(report.Findings, finding)
			}
		}
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(rank(a.Rule), rank(b.Rule)), cmp.Compare(b.Count, a.Count))
	})
	return report
}

// Count returns how many findings have the severity.
func (r *Report) Count(severity Severity) int {
	count := 0
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

func (r *Report) widths() []int {
	var widths []int
	for _, viewport := range r.Viewports {
		widths = appendNew(widths, viewport.Width)
	}
	return widths
}

func (f *Finding) hasSameCause(other Finding) bool {
	return f.Rule == other.Rule && f.Cause == other.Cause
}

func (f *Finding) absorb(other Finding) {
	f.Widths = appendNew(f.Widths, other.Widths...)
	f.places = append(f.places, other.places...)
	f.Count = max(f.Count, other.Count)
	if other.Severity == Error {
		f.Severity = Error
	}
	if f.Selector != "" {
		selectors := appendNew(f.selectors(), other.selectors()...)
		f.Also = selectors[1:min(len(selectors), 1+mostAlso)]
		f.Count = max(f.Count, 1+len(f.Also))
	}
}

func (f *Finding) selectors() []string {
	if f.Selector == "" {
		return nil
	}
	return append([]string{f.Selector}, f.Also...)
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
