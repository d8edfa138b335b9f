package audit

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/textfile"
)

// Comparison sorts findings by what has become of them since an earlier audit.
type Comparison struct {
	// URL is the page of the earlier audit.
	URL       string    `json:"url"`
	Fixed     []Finding `json:"fixed"`
	New       []Finding `json:"new"`
	Remaining []Finding `json:"remaining"`
	// Unchecked are earlier findings that this audit could not have seen: at other widths, past a rule's limit, or in a frame that it left out.
	Unchecked []Finding `json:"unchecked,omitempty"`
}

// ReportPath returns the path of report.json, given that or its folder.
func ReportPath(given string) string {
	if info, err := os.Stat(given); err == nil && info.IsDir() {
		return filepath.Join(given, jsonName)
	}
	return given
}

// Load reads an earlier audit's report.json.
func Load(path string) (*Report, error) {
	var report Report
	text, err := textfile.Read(path)
	if err == nil && (json.Unmarshal([]byte(text), &report) != nil || len(report.Viewports) == 0 || report.Findings == nil) {
		err = fmt.Errorf("%s is not an audit's report", path)
	}
	if err != nil {
		return nil, fault.New(fault.File, "the baseline: %w", err).WithHint("name a folder that an earlier `audit --out DIR` wrote")
	}
	return &report, nil
}

// CompareWith sets r.Baseline.
func (r *Report) CompareWith(earlier *Report) {
	comparison := &Comparison{URL: earlier.URL, Fixed: []Finding{}, New: []Finding{}, Remaining: []Finding{}}
	for _, finding := range r.Findings {
		if slices.ContainsFunc(earlier.Findings, finding.continues) {
			comparison.Remaining = append(comparison.Remaining, finding)
		} else {
			comparison.New = append(comparison.New, finding)
		}
	}
	for _, finding := range earlier.Findings {
		switch {
		case slices.ContainsFunc(r.Findings, finding.continues):
		case r.wouldShow(finding):
			finding.Widths = slices.DeleteFunc(slices.Clone(finding.Widths), func(width int) bool { return !slices.Contains(r.widths(), width) })
			comparison.Fixed = append(comparison.Fixed, finding)
		default:
			comparison.Unchecked = append(comparison.Unchecked, finding)
		}
	}
	r.Baseline = comparison
}

// continues reports whether two findings are one fault, perhaps changed by a fix that fell short.
func (f *Finding) continues(other Finding) bool {
	// One tag can be at fault in two unrelated ways.
	sameElement := f.Rule == other.Rule && f.Rule != "viewport-tag" &&
		slices.ContainsFunc(f.selectors(), func(selector string) bool { return slices.Contains(other.selectors(), selector) })
	return sameElement || f.hasSameCause(other)
}

// wouldShow reports whether this audit looked where an earlier finding was.
func (r *Report) wouldShow(finding Finding) bool {
	needsLoad := slices.Contains([]string{"lcp", "cls", "ttfb"}, finding.Rule)
	return !slices.Contains(r.CutShort, finding.Rule) && !finding.isIn(r.Unaudited) && slices.ContainsFunc(r.Viewports, func(viewport Viewport) bool {
		return slices.Contains(finding.Widths, viewport.Width) && (!needsLoad || viewport.Vitals != nil)
	})
}
