package snapshot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/redact"
)

// maxBriefOptions is how many of a select's options the interactive snapshot lists.
const maxBriefOptions = 20

// line is a node as text. A value of several lines makes it span several.
type line struct {
	depth int
	role  string
	text  string // without the indent and the dash
	words string // the name and value alone
	key   string // what a delta compares
}

type renderer struct {
	Options
	masker  redact.Masker
	lines   []line
	tooDeep int  // nodes left out by Depth
	inKnown bool // the nodes being added are those of a known field
}

func render(nodes []*node, options Options) *renderer {
	r := &renderer{Options: options, masker: redact.Masker{Reveal: options.Reveal}, lines: make([]line, 0, countNodes(nodes))}
	r.add(nodes, 0, !options.Interactive)
	return r
}

func countNodes(nodes []*node) int {
	count := len(nodes)
	for _, n := range nodes {
		count += countNodes(n.children)
	}
	return count
}

// add appends the lines of nodes. Without prose, only what can be used or must be noticed is kept.
func (r *renderer) add(nodes []*node, depth int, prose bool) {
	for _, n := range nodes {
		switch {
		case !r.shows(n, prose):
			r.add(n.children, depth, prose)
		case r.Depth > 0 && depth >= r.Depth:
			r.tooDeep++
		default:
			r.addNode(n, depth, prose)
		}
	}
}

func (r *renderer) shows(n *node, prose bool) bool {
	if !prose {
		return n.isUsable() || n.is("heading", "dialog", "alertdialog", "alert", "status", "option")
	}
	if r.Compact && n.isBare() {
		return !n.is("list", "listitem", "article", "blockquote", "table", "tabpanel", "banner", "main", "contentinfo", "complementary") && !n.isCell()
	}
	return true
}

func (r *renderer) addNode(n *node, depth int, prose bool) {
	prose = prose || slices.Contains(n.States, "editable") || n.is("alert", "alertdialog", "status", "textbox", "searchbox", "combobox", "spinbutton")
	value, children := n.maskedValue(r.masker), n.children
	switch {
	case !prose || value != "":
	case len(children) == 1 && children[0].isText():
		value, children = children[0].maskedValue(r.masker), nil
	case n.Role == "row" && len(children) > 0 && !slices.ContainsFunc(children, isMoreThanText):
		value, children = r.masker.Text(joinCells(children)), nil
	}
	name := r.masker.Text(n.Name)
	text := r.format(n, name, value)
	key := text
	if len(r.known) > 0 && slices.Contains(r.known, n.refText()) {
		r.inKnown = true
		defer func() { r.inKnown = false }()
		key = r.format(n.without("checked"), name, "")
	} else if r.inKnown && n.Role == "option" {
		key = r.format(n.without("selected"), name, value)
	}
	r.lines = append(r.lines, line{depth: depth, role: n.Role, text: text, words: name + value, key: key})

	if nativeOptions := len(children) > 0 && children[0].Role == "option" && children[0].ID == 0; nativeOptions &&
		(r.Interactive || r.Compact) && r.Find == "" && len(children) > maxBriefOptions {
		more := &node{Role: "text", Value: fmt.Sprintf("… and %d more options", len(children)-maxBriefOptions)}
		children, prose = append(slices.Clip(children[:maxBriefOptions]), more), true
	}
	r.add(children, depth+1, prose)
}

func (n *node) maskedValue(masker redact.Masker) string {
	if n.Secret {
		return masker.Secret(n.Value)
	}
	return masker.Text(n.Value)
}

func (n *node) refText() string { return "e" + strconv.Itoa(n.ref) }

func (n *node) without(state string) *node {
	bare := *n
	bare.States = slices.DeleteFunc(slices.Clone(n.States), func(other string) bool { return other == state })
	return &bare
}

func isMoreThanText(cell *node) bool {
	return !cell.isCell() || !cell.isBare() || slices.ContainsFunc(cell.children, func(n *node) bool { return n.Role != "text" })
}

func joinCells(cells []*node) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		var parts []string
		for _, text := range cell.children {
			parts = append(parts, strings.Fields(text.Value)...)
		}
		texts[i] = strings.Join(parts, " ")
	}
	return strings.Join(texts, " | ")
}

func (r *renderer) format(n *node, name, value string) string {
	var text strings.Builder
	text.WriteString(n.Role)
	if name != "" {
		text.WriteString(" " + locate.Quote(name))
	}
	for _, state := range n.States {
		if state != "focused" || !r.Delta {
			text.WriteString(" [" + r.masker.Text(state) + "]")
		}
	}
	if n.Problem != "" {
		text.WriteString(" [error=" + locate.Quote(r.masker.Text(n.Problem)) + "]")
	}
	if n.ref != 0 {
		text.WriteString(" [ref=" + n.refText() + "]")
	}
	if n.URL != "" && (r.URLs || n.Name == "") {
		text.WriteString(" [url=" + r.masker.URL(n.URL) + "]")
	}
	// The bar keeps a page's own lines from passing for the snapshot's.
	if strings.Contains(value, "\n") {
		text.WriteString(":\n|" + strings.ReplaceAll(value, "\n", "\n|"))
	} else if value != "" {
		text.WriteString(": " + value)
	}
	return locate.Printable(text.String())
}

// write appends the line with its indent, and with mark as its bullet.
func (l line) write(out *strings.Builder, mark byte) {
	indent := strings.Repeat("  ", l.depth)
	out.WriteString(indent)
	out.WriteByte(mark)
	out.WriteByte(' ')
	out.WriteString(strings.ReplaceAll(l.text, "\n", "\n"+indent+"  "))
	out.WriteByte('\n')
}

func joinLines(lines []line) string {
	var out strings.Builder
	for _, l := range lines {
		l.write(&out, '-')
	}
	return out.String()
}
