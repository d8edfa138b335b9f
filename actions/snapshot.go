package actions

import (
	"context"
	"strings"

	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/snapshot"
	"github.com/vera-browser/vera-browser/internal/target"
)

// Budget bounds a long result, and picks one of its pages.
type Budget struct {
	MaxChars *int `json:"maxChars,omitempty" help:"the most characters on a page (default 20000); 0 for all"`
	Page     int  `json:"page,omitempty" help:"which page of a result that was cut, from 1"`
}

func (b Budget) maxChars() int {
	if b.MaxChars == nil {
		return snapshot.DefaultMaxChars
	}
	return *b.MaxChars
}

// SnapshotInput is the input of Snapshot.
type SnapshotInput struct {
	Visit
	Target      string `json:"target,omitempty" alias:"selector" help:"one element instead of the page"`
	Interactive bool   `json:"interactive,omitempty" alias:"i" help:"no prose: controls, headings, alerts and fields' errors"`
	Compact     bool   `json:"compact,omitempty" alias:"c" help:"leave out unnamed lists, cells and other structure; all text stays"`
	Depth       int    `json:"depth,omitempty" alias:"d" help:"show this many levels"`
	Find        string `json:"find,omitempty" help:"only the lines with this text, and what is around them"`
	Delta       bool   `json:"delta,omitempty" help:"only what has changed since the last snapshot"`
	URLs        bool   `json:"urls,omitempty" help:"give each link's address"`
	Boxes       bool   `json:"boxes,omitempty" help:"list the elements that can be used, with their boxes in the viewport, instead of the outline"`
	Budget
	Common
}

// SnapshotNode is an element that can be used, with its ref and its box in the viewport.
type SnapshotNode = snapshot.Ref

// SnapshotResult is one page of a snapshot.
type SnapshotResult struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"snapshot"`
	Page  int    `json:"page"`
	Pages int    `json:"pages"`
	// Nodes is set with Boxes, and holds every page's.
	Nodes []SnapshotNode `json:"nodes,omitzero"`
	Report
}

func (r SnapshotResult) String() string { return r.Text }

// Snapshot returns the page as an outline of roles, names and text, with a ref for each element that can be used.
func (s *Session) Snapshot(ctx context.Context, in SnapshotInput) (SnapshotResult, error) {
	return snapshotOp().call(ctx, s, in)
}

func snapshotOp() declaration[SnapshotInput, SnapshotResult] {
	return declaration[SnapshotInput, SnapshotResult]{
		Spec: Spec{
			Name: "snapshot", Group: "Observe", Timeout: loadTimeout, ReadOnly: true,
			Summary:  "Print the page as an outline of its text and controls, with refs to act on",
			Examples: []string{"snapshot -i", `snapshot --find "Add to cart"`, "snapshot --delta", "snapshot localhost:5173 --target main"},
		},
		words: func(in *SnapshotInput, words []string) ([]string, error) { return takeTarget(&in.Target, words), nil },
		handle: func(ctx context.Context, c *call, in *SnapshotInput) (result SnapshotResult, err error) {
			plan, err := target.ParseOptional(in.Target)
			if err != nil {
				return result, err
			}
			options := snapshot.Options{
				Target: plan, Interactive: in.Interactive, Compact: in.Compact, Depth: in.Depth, Find: in.Find, Delta: in.Delta,
				URLs: in.URLs, Boxes: in.Boxes, Reveal: in.Reveal, MaxChars: in.maxChars(), Page: in.Page,
			}
			if err := options.Check(); err != nil {
				return result, err
			}
			err = c.observe(ctx, in.Visit, func(ctx context.Context, tab *page.Tab) error {
				taken, err := snapshot.Take(ctx, tab, options)
				if err != nil {
					return err
				}
				result = SnapshotResult{
					URL: c.mask.URL(tab.URL()), Title: taken.Title, Text: taken.Text, Page: taken.Page, Pages: taken.Pages, Nodes: taken.Refs,
				}
				for _, note := range taken.Notes {
					c.note("%s", note)
				}
				if in.URL != "" && strings.Contains(taken.Text, "[ref=") {
					c.note("these refs end with this command; to act on the page, `open` it and take a `snapshot`")
				}
				return nil
			})
			return result, err
		},
	}
}

// takeTarget lets a word that cannot be a URL, as in `snapshot #main` or `text e12`, stand for --target.
func takeTarget(field *string, words []string) []string {
	if len(words) == 0 || *field != "" {
		return words
	}
	last := words[len(words)-1]
	plan, err := target.Parse(last)
	if err != nil {
		return words
	}
	if kind := plan.Steps[0].Kind; kind == target.ByXPath || kind == target.ByCSS && !strings.HasPrefix(last, "#") {
		return words
	}
	*field = last
	return words[:len(words)-1]
}
