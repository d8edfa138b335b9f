package actions

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/property"
)

// GetInput is the input of Get.
type GetInput struct {
	What   string `json:"what" arg:"WHAT" enum:"title,url,text,value,html,attr,styles,count,box,visible,hidden,enabled,disabled,editable,checked" help:"what to read"`
	Target string `json:"target,omitempty" arg:"TARGET" help:"the element; text and html default to the body"`
	Names  List   `json:"names,omitempty" arg:"NAME" flag:"name" help:"the attribute for attr, or the properties for styles"`
	All    bool   `json:"all,omitempty" help:"answer for every match, a line each"`
	Visit
	Common
}

// GetResult is what was read. As JSON it is Value alone.
type GetResult struct {
	// Value is a string, a bool, an int, a Box, a map of styles, or nil for an absent attribute or box.
	// With All it is a []any of those.
	Value any
	text  string
	Report
}

// Box is a rectangle in the viewport, in CSS pixels.
type Box = locate.Box

func (r GetResult) String() string { return r.text }

// MarshalJSON implements [json.Marshaler].
func (r GetResult) MarshalJSON() ([]byte, error) { return json.Marshal(r.Value) }

// Get reads one fact about the page or an element, unaltered.
func (s *Session) Get(ctx context.Context, in GetInput) (GetResult, error) {
	return getOp().call(ctx, s, in)
}

func getOp() declaration[GetInput, GetResult] {
	return declaration[GetInput, GetResult]{
		Spec: Spec{
			Name: "get", Aliases: []string{"is"}, Group: "Observe", Timeout: actTimeout, ReadOnly: true, Verbatim: true,
			Summary:  "Print one fact about the page or an element",
			Examples: []string{"get title", "get value label=Email", `get attr "nav a" href --all`, "get styles h1 color", "get count li"},
		},
		words: func(in *GetInput, words []string) ([]string, error) {
			if len(words) == 2 && (words[0] == "title" || words[0] == "url") {
				in.URL = words[1]
				return words[:1], nil
			}
			return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
				isURL := in.URL == "" && (strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://"))
				if isURL {
					in.URL = word
				}
				return isURL
			}), nil
		},
		handle: func(ctx context.Context, c *call, in *GetInput) (result GetResult, err error) {
			question, err := property.NewQuestion(in.What, in.Target, in.Names, in.All)
			if err != nil {
				return result, err
			}
			err = c.observe(ctx, in.Visit, func(ctx context.Context, tab *page.Tab) error {
				answer, err := question.Ask(ctx, tab)
				result.Value, result.text = answer.Value, answer.Text
				c.note("%s", answer.Note)
				return err
			})
			return result, err
		},
	}
}
