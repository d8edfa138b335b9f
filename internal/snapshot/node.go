package snapshot

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vera-browser/vera-browser/internal/locate"
)

// node is one line of a snapshot, with those indented under it.
type node struct {
	Depth   int         `json:"depth"`
	Role    string      `json:"role"`
	Name    string      `json:"name"`
	Value   string      `json:"value"`
	States  []string    `json:"states"`
	ID      int         `json:"id"` // within its document
	Frame   bool        `json:"frame"`
	Secret  bool        `json:"secret"`
	Problem string      `json:"problem"`
	URL     string      `json:"url"`
	Tag     string      `json:"tag"`
	Box     *locate.Box `json:"box"`

	ref      int
	children []*node
}

func (n *node) isText() bool { return n.Role == "text" || n.Role == "code" }

func (n *node) is(roles ...string) bool { return slices.Contains(roles, n.Role) }

func (n *node) isCell() bool { return n.is("cell", "gridcell", "columnheader", "rowheader") }

func (n *node) isField() bool {
	return n.is("textbox", "searchbox", "combobox", "spinbutton", "slider", "checkbox", "radio", "switch", "listbox")
}

func (n *node) isLabelled() bool { return n.isField() || n.is("group", "radiogroup") }

// isUsable is false for a mere picture, which has a ref too.
func (n *node) isUsable() bool { return n.ID != 0 && (n.Role != "img" || len(n.States) > 0) }

// isBare reports whether the node says nothing of its own but its role.
func (n *node) isBare() bool { return n.ID == 0 && n.Name == "" && n.Value == "" && len(n.States) == 0 }

// nest turns nodes in document order into trees.
func nest(flat []*node) []*node {
	var root node
	open := []*node{&root}
	for _, n := range flat {
		open = open[:min(max(n.Depth, 0)+1, len(open))]
		parent := open[len(open)-1]
		parent.children = append(parent.children, n)
		open = append(open, n)
	}
	return root.children
}

// fold drops what repeats a name or says nothing. No text is lost.
func fold(nodes []*node) []*node {
	folded := nodes[:0]
	for _, n := range nodes {
		n.children = fold(n.children)
		if n.Name != "" && n.Role != "row" {
			n.children = withoutRepeatsOf(n.Name, n.children)
		}
		if len(n.children) == 1 && n.children[0].isText() && strings.Contains(n.Value, n.children[0].Value) {
			n.children = nil
		}
		switch {
		case n.isText() && !strings.ContainsFunc(n.Value, takesRoom):
		case n.isBare() && len(n.children) == 0 && !n.isCell() && !n.is("progressbar", "dialog", "alertdialog"):
		case n.wrapsOnlyChild():
			folded = append(folded, n.children[0])
		default:
			folded = append(folded, n)
		}
	}
	return withoutLabels(folded)
}

func takesRoom(r rune) bool { return !unicode.Is(unicode.Cf, r) }

func (n *node) wrapsOnlyChild() bool {
	if len(n.children) != 1 || n.children[0].isText() {
		return false
	}
	child := n.children[0]
	if n.isBare() {
		return n.Role == "listitem" || n.isCell()
	}
	// The hand cursor around a control is the control's own.
	return n.is("generic", "listitem") && child.ID != 0 && slices.Equal(n.States, []string{"clickable"}) && strings.Contains(child.Name, n.Name)
}

// withoutRepeatsOf drops the content of an element whose name says it all, but for what has a ref.
func withoutRepeatsOf(name string, children []*node) []*node {
	if len(children) == 0 {
		return nil
	}
	if rest := withoutSpace(name); consumeText(&rest, children) {
		return onlyWithRefs(children)
	}
	if first := children[0]; first.isText() && first.Value == name {
		return children[1:] // a legend or caption
	}
	return children
}

// consumeText reports whether the texts of nodes all occur in *rest, in order.
func consumeText(rest *string, nodes []*node) bool {
	for _, n := range nodes {
		if n.ID != 0 && n.isField() {
			continue
		}
		_, after, found := strings.Cut(*rest, withoutSpace(n.Name+n.Value))
		*rest = after
		if !found || n.ID == 0 && !consumeText(rest, n.children) {
			return false
		}
	}
	return true
}

func onlyWithRefs(nodes []*node) []*node {
	var kept []*node
	for _, n := range nodes {
		if n.ID != 0 {
			kept = append(kept, n)
		} else {
			kept = append(kept, onlyWithRefs(n.children)...)
		}
	}
	return kept
}

// withoutLabels drops a text that only repeats the name of the field beside it.
func withoutLabels(nodes []*node) []*node {
	bare := func(label string) string {
		return strings.TrimFunc(label, func(r rune) bool { return strings.ContainsRune(" *:", r) || unicode.Is(unicode.Co, r) }) // Co has the icon fonts.
	}
	names := func(i int, text string) bool {
		return i >= 0 && i < len(nodes) && nodes[i].isLabelled() && bare(nodes[i].Name) == bare(text)
	}
	if !slices.ContainsFunc(nodes, (*node).isLabelled) {
		return nodes
	}
	var kept []*node
	for i, n := range nodes {
		if !n.isText() || !names(i-1, n.Value) && !names(i+1, n.Value) {
			kept = append(kept, n)
		}
	}
	return kept
}

func withoutSpace(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}
