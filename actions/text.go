package actions

import (
	"context"

	"github.com/vera-browser/vera-browser/internal/markdown"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/snapshot"
	"github.com/vera-browser/vera-browser/internal/target"
)

// TextInput is the input of Text.
type TextInput struct {
	Visit
	Target string `json:"target,omitempty" alias:"selector" help:"one element instead of the page"`
	Budget
	Common
}

// TextResult is one page of a page's Markdown.
type TextResult struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Text  string `json:"text"`
	Page  int    `json:"page"`
	Pages int    `json:"pages"`
	Report
}

func (r TextResult) String() string { return r.Text }

// Text returns what a visitor can see of the page, as Markdown.
func (s *Session) Text(ctx context.Context, in TextInput) (TextResult, error) {
	return textOp().call(ctx, s, in)
}

func textOp() declaration[TextInput, TextResult] {
	return declaration[TextInput, TextResult]{
		Spec: Spec{
			Name: "text", Aliases: []string{"markdown"}, Group: "Observe", Timeout: loadTimeout, ReadOnly: true,
			Summary: "Print the page as Markdown", Examples: []string{"text example.com", "text --target article --page 2"},
		},
		words: func(in *TextInput, words []string) ([]string, error) { return takeTarget(&in.Target, words), nil },
		handle: func(ctx context.Context, c *call, in *TextInput) (result TextResult, err error) {
			plan, err := target.ParseOptional(in.Target)
			if err != nil {
				return result, err
			}
			if err := snapshot.CheckBudget(in.maxChars(), in.Page); err != nil {
				return result, err
			}
			err = c.observe(ctx, in.Visit, func(ctx context.Context, tab *page.Tab) error {
				document, err := markdown.Read(ctx, tab, plan)
				if err != nil {
					return err
				}
				excerpt, err := snapshot.Cut(c.mask.Text(document.Text), in.maxChars(), in.Page)
				result = TextResult{
					URL: c.mask.URL(tab.URL()), Title: c.mask.Text(document.Title), Text: excerpt.Text, Page: excerpt.Page, Pages: excerpt.Pages,
				}
				c.note("%s", excerpt.Note())
				if document.Text == "" {
					c.note("there is no visible text")
				}
				if document.UnreadFrames > 0 {
					c.note("the text of %d busy or loading frames is missing", document.UnreadFrames)
				}
				return err
			})
			return result, err
		},
	}
}
