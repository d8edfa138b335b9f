package audit

import (
	"bufio"
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

//go:embed report.css
var reportCSS string

const htmlStart = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
`

// writeHTML writes one page that needs no other file and runs no script. Errors of writing show when out is flushed.
func (r *Report) writeHTML(w io.Writer, folder string) error {
	out := bufio.NewWriter(w)
	title := cmp.Or(r.Title, r.URL)
	_, _ = fmt.Fprintf(out, "%s<title>Audit of %s</title>\n<style>\n%s</style>\n", htmlStart, html.EscapeString(title), reportCSS)
	shots := make([]shot, len(r.Viewports))
	screens := el("div.screens")
	for i, viewport := range r.Viewports {
		shots[i] = shot{Viewport: viewport, class: fmt.Sprint("shot-", i)}
		if err := shots[i].embed(out, filepath.Join(folder, viewport.Screenshot)); err != nil {
			return fmt.Errorf("embedding %s: %w", viewport.Screenshot, err)
		}
		screens.AppendChild(shots[i].figure())
	}
	body := el("body",
		el("header", el("p.soft", "Page audit"), el("h1", el("bdi", title)), el("p.soft", r.URL), el("ul.tally", r.counters())),
		el("main", el("h2", "The page at each width"), screens, r.fixedList(), el("h2", "Findings"), r.cards(shots)))
	if err := html.Render(out, body); err != nil {
		return err
	}
	return out.Flush()
}

func (r *Report) counters() []*html.Node {
	counter := func(count int, tone Severity, label string) *html.Node {
		if count == 0 {
			tone = "good"
		}
		return el("li."+string(tone), el("b", count), " ", label)
	}
	errors, warnings := r.Count(Error), r.Count(Warning)
	counters := []*html.Node{counter(errors, Error, pluralNoun(errors, "Error")), counter(warnings, Warning, pluralNoun(warnings, "Warning"))}
	if b := r.Baseline; b != nil {
		counters = append(counters, counter(len(b.Fixed), "good", "Fixed"), counter(len(b.New), Error, "New"), counter(len(b.Remaining), Warning, "Remaining"))
	}
	return counters
}

func (r *Report) fixedList() []*html.Node {
	if r.Baseline == nil || len(r.Baseline.Fixed) == 0 {
		return nil
	}
	list := el("ul.fixed")
	for _, finding := range r.Baseline.Fixed {
		list.AppendChild(el("li", el("b", finding.Rule), " ", el("code", finding.Selector), " ", el("span.soft", finding.Message)))
	}
	return []*html.Node{el("h2", "Fixed since the baseline"), list}
}

func (r *Report) cards(shots []shot) (cards []*html.Node) {
	for _, finding := range r.Findings {
		isNew := r.Baseline != nil && slices.ContainsFunc(r.Baseline.New, finding.hasSameCause)
		cards = append(cards, finding.card(isNew, shots))
	}
	if len(cards) == 0 {
		cards = append(cards, el("p", "Nothing was found at these widths."))
	}
	for _, gap := range r.gaps() {
		cards = append(cards, el("p.soft", gap))
	}
	return cards
}

func (f *Finding) card(isNew bool, shots []shot) *html.Node {
	about, severity := rules[rank(f.Rule)], string(f.Severity)
	if isNew {
		severity = "new " + severity
	}
	where := fmt.Sprintf(" · %s · at %s px", f.Rule, strings.ReplaceAll(joinWidths(f.Widths), ",", ", "))
	if f.Count > 1 {
		where += fmt.Sprintf(" · %d times", f.Count)
	}
	var facts []*html.Node
	fact := func(name string, content ...any) { facts = append(facts, el("dt", name), el("dd", content...)) }
	if f.Selector != "" {
		selectors := []*html.Node{el("code", f.Selector)}
		for _, selector := range f.Also {
			selectors = append(selectors, el("code.soft", selector))
		}
		fact("Element", selectors)
	}
	fact("Found", f.Message)
	if f.CSS != nil {
		fact("CSS", el("code", f.CSS.Property, ": ", f.CSS.Value), el("span.soft", " in ", f.CSS.File))
	}
	fact("Fix", about.Advice)
	return el("article."+string(f.Severity),
		el("div", el("p.kind.soft", el("b", severity), where), el("h3", about.Heading), el("dl", facts)),
		firstCloseUp(f.places, shots))
}
