package audit

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// A report with every rule at its limit of causes is far smaller than this.
const maxReportBytes = 16 << 20

// Comparison sorts findings by what has become of them since an earlier audit.
type Comparison struct {
	// URL is the page of the earlier audit.
	URL       string    `json:"url"`
	Fixed     []Finding `json:"fixed"`
	New       []Finding `json:"new"`
	Remaining []Finding `json:"remaining"`
	// Unchecked are earlier findings that this audit could not have seen: at other widths, or past a rule's limit.
	Unchecked []Finding `json:"unchecked,omitempty"`
}

// Load reads an earlier report from its folder, or from the report.json itself.
func Load(path string) (*Report, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, jsonName)
	}
	report, err := readReport(path)
	if err != nil {
		return nil, fault.New(fault.File, "cannot read the baseline %s: %w", path, err).
			WithHint("name a folder that an earlier `audit --out DIR` wrote")
	}
	return report, nil
}

func readReport(path string) (*Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	var report Report
	text := transform.NewReader(io.LimitReader(file, maxReportBytes), unicode.BOMOverride(transform.Nop))
	if err := json.NewDecoder(text).Decode(&report); err != nil {
		return nil, err
	}
	if len(report.Viewports) == 0 || report.Findings == nil {
		return nil, errors.New("it is not an audit's report")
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
	return !slices.Contains(r.CutShort, finding.Rule) && slices.ContainsFunc(r.Viewports, func(viewport Viewport) bool {
		return slices.Contains(finding.Widths, viewport.Width) && (!needsLoad || viewport.Vitals != nil)
	})
}
