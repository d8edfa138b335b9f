package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// textBudget is about how many characters a report takes from an agent's context.
const textBudget = 2000

// shortestLine bounds how many lines are worth trying against the budget.
const shortestLine = 20

// longestAlso keeps long paths from crowding a line that has one selector already.
const longestAlso = 30

// entry is one finding's line.
type entry struct {
	Finding
	status string // "fixed", "new" or "remaining", against a baseline
}

// String is the report as an agent reads it.
func (r *Report) String() string {
	text, _ := r.Brief()
	return text
}

// Whole is the report with a line for each finding.
func (r *Report) Whole() string { return r.render(r.entries(), nil, true) }

// Brief keeps to the budget, and says whether that took lines. It drops further selectors, then the last findings
// of the rules that have several; every rule that is broken keeps a line.
func (r *Report) Brief() (text string, cut bool) {
	entries, text := r.entries(), r.Whole()
	var left []entry
	for at := len(entries); utf8.RuneCountInString(text) > textBudget && at >= 0; at-- {
		if at < len(entries) && slices.ContainsFunc(entries[:at], entries[at].isLike) {
			left = append(left, entries[at])
			entries = slices.Delete(entries, at, at+1)
		}
		if len(entries) <= textBudget/shortestLine || at == 0 {
			text = r.render(entries, left, false)
		}
	}
	return text, len(left) > 0
}

func (r *Report) entries() []entry {
	var entries []entry
	add := func(status string, findings []Finding) {
		for _, finding := range findings {
			entries = append(entries, entry{finding, status})
		}
	}
	if r.Baseline == nil {
		add("", r.Findings)
	} else {
		add("fixed", r.Baseline.Fixed)
		add("new", r.Baseline.New)
		add("remaining", r.Baseline.Remaining)
	}
	return entries
}

func (e entry) isLike(other entry) bool { return e.Rule == other.Rule && e.status == other.status }

func (r *Report) render(entries, left []entry, withAlso bool) string {
	lines := []string{fmt.Sprintf("%s at %s px: %s", shorten(r.URL, 100), joinWidths(r.widths()), r.Tally())}
	if r.Baseline != nil {
		lines = append(lines, "Against the baseline: "+r.Baseline.Tally())
	}
	for _, entry := range entries {
		lines = append(lines, entry.line(withAlso))
	}
	if len(left) > 0 {
		var names []string
		for _, entry := range slices.Backward(left) {
			names = appendNew(names, entry.Rule)
		}
		lines = append(lines, fmt.Sprintf("… and %d more (%s)", len(left), strings.Join(names, ", ")))
	}
	lines = append(lines, r.gaps()...)
	if vitals := r.worstVitals(); vitals != nil {
		lines = append(lines, vitals.String())
	}
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

func (e entry) line(withAlso bool) string {
	line := strings.TrimSpace(fmt.Sprintf("%s %s %s [%s] %s", e.status, e.Severity, e.Rule, joinWidths(e.Widths), e.Selector))
	if e.status == "fixed" && e.Selector != "" {
		return line
	}
	line += " — " + e.Message
	if e.CSS != nil {
		line += fmt.Sprintf(" {%s: %s} in %s", e.CSS.Property, shorten(e.CSS.Value, 40), shorten(e.CSS.File, 60))
	}
	more := e.Count - 1
	short := slices.DeleteFunc(slices.Clone(e.Also), func(selector string) bool { return len(selector) > longestAlso })
	if withAlso && len(short) > 0 {
		line += "; also " + strings.Join(short, " | ")
		more -= len(short)
	}
	if more > 0 {
		line += fmt.Sprintf(" (+%d more)", more)
	}
	return line
}

// gaps says what the audit did not see.
func (r *Report) gaps() (sentences []string) {
	if len(r.CutShort) > 0 {
		sentences = append(sentences, "These rules stopped at their limit, so there may be more: "+strings.Join(r.CutShort, ", "))
	}
	if len(r.Unaudited) > 0 {
		sentences = append(sentences, "These frames did not answer or were too many, and are not audited: "+shorten(strings.Join(r.Unaudited, " | "), 200))
	}
	return sentences
}

// Tally counts the findings in words.
func (r *Report) Tally() string {
	if len(r.Findings) == 0 {
		return "no findings"
	}
	return plural(r.Count(Error), "error") + ", " + plural(r.Count(Warning), "warning")
}

// Tally counts the changes in words.
func (c *Comparison) Tally() string {
	tally := fmt.Sprintf("%d fixed, %d new, %d remaining", len(c.Fixed), len(c.New), len(c.Remaining))
	if len(c.Unchecked) > 0 {
		tally += fmt.Sprintf(", %d not checked this time", len(c.Unchecked))
	}
	return tally
}

func (r *Report) worstVitals() *Vitals {
	var worst *Vitals
	for _, viewport := range r.Viewports {
		if own := viewport.Vitals; worst == nil {
			worst = own
		} else if own != nil {
			worst = &Vitals{LCP: max(worst.LCP, own.LCP), CLS: max(worst.CLS, own.CLS), TTFB: max(worst.TTFB, own.TTFB)}
		}
	}
	return worst
}

func (v *Vitals) String() string {
	text := fmt.Sprintf("CLS %g, TTFB %d ms", v.CLS, v.TTFB)
	if v.LCP > 0 {
		text = fmt.Sprintf("LCP %d ms, %s", v.LCP, text)
	}
	return text
}

func joinWidths(widths []int) string {
	words := make([]string, len(widths))
	for i, width := range widths {
		words[i] = strconv.Itoa(width)
	}
	return strings.Join(words, ",")
}

func plural(count int, noun string) string {
	return fmt.Sprintf("%d %s", count, pluralNoun(count, noun))
}

func pluralNoun(count int, noun string) string {
	if count != 1 {
		return noun + "s"
	}
	return noun
}

func shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}

// printable keeps a page's text from starting a line of its own or steering a terminal.
func printable(line string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, line)
}
