package snapshot

import (
	"context"
	"slices"
	"strconv"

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
	t, err := read(ctx, tab, within, readOptions{Boxes: true})
	if err != nil {
		return nil, err
	}
	return appendRefs([]Ref{}, t.nodes), nil
}

func appendRefs(refs []Ref, nodes []*node) []Ref {
	for _, n := range nodes {
		if n.isUsable() && n.Box != nil {
			value := redact.Text(n.Value)
			if n.Secret {
				value = redact.Mask
			}
			refs = append(refs, Ref{
				Ref: "e" + strconv.Itoa(n.ref), Role: n.Role, Name: redact.Text(n.Name), Tag: n.Tag, Value: value,
				States: n.States, Disabled: slices.Contains(n.States, "disabled"), Box: *n.Box,
			})
		}
		refs = appendRefs(refs, n.children)
	}
	return refs
}
