package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Ref is an element of the interactive snapshot, with its place.
type Ref struct {
	Ref      string   `json:"ref"`
	Role     string   `json:"role"`
	Name     string   `json:"name"`
	Tag      string   `json:"tag"`
	Value    string   `json:"value,omitempty"`
	States   []string `json:"states,omitempty"`
	Disabled bool     `json:"disabled"`
	// Box is in the top frame's viewport, and may lie outside it.
	locate.Box
}

// Refs returns the elements that can be used, in document order, with secrets masked. The zero
// plan stands for the whole page. It does not count as a snapshot for deltas.
func Refs(ctx context.Context, tab *page.Tab, within target.Plan) ([]Ref, error) {
	taken, err := Take(ctx, tab, Options{Target: within, Boxes: true})
	return taken.Refs, err
}

func appendRefs(refs []Ref, nodes []*node, masker redact.Masker) []Ref {
	for _, n := range nodes {
		if n.isUsable() && n.Box != nil {
			ref := Ref{
				Ref: "e" + strconv.Itoa(n.ref), Role: n.Role, Name: masker.Text(n.Name), Tag: n.Tag, Value: n.maskedValue(masker),
				Disabled: slices.Contains(n.States, "disabled"), Box: *n.Box,
			}
			for _, state := range n.States {
				ref.States = append(ref.States, masker.Text(state))
			}
			refs = append(refs, ref)
		}
		refs = appendRefs(refs, n.children, masker)
	}
	return refs
}

func listRefs(refs []Ref) string {
	var out strings.Builder
	for _, r := range refs {
		fmt.Fprintf(&out, "- %s %s [ref=%s] [box=%.0f,%.0f,%.0f,%.0f]\n", r.Role, locate.Quote(r.Name), r.Ref, r.X, r.Y, r.Width, r.Height)
	}
	return locate.Printable(out.String())
}
