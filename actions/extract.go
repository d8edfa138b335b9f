package actions

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/model"
	"github.com/vera-browser/vera-browser/internal/textfile"
)

const extractChars = 100_000

// ExtractInput is the input of Extract.
type ExtractInput struct {
	Visit
	Instruction string          `json:"instruction,omitempty" arg:"INSTRUCTION" help:"what to take, where the schema does not say"`
	Schema      json.RawMessage `json:"schema,omitempty" help:"the JSON Schema that the data must fit"`
	SchemaFile  string          `json:"schemaFile,omitempty" path:"in" help:"a file that holds the schema"`
	Target      string          `json:"target,omitempty" help:"one element instead of the page"`
	MaxChars    *int            `json:"maxChars,omitempty" help:"the most of the page's text that the model gets (default 100000); 0 for all"`
	Page        int             `json:"page,omitempty" help:"which part of a longer text it gets, from 1"`
	Common
}

// ExtractResult is data that fits the schema.
type ExtractResult struct {
	Data  json.RawMessage `json:"data"`
	Usage ModelUsage      `json:"usage"`
	Report
}

func (r ExtractResult) String() string { return string(r.Data) }

// Extract has a model turn the page's text into data that fits a JSON Schema.
func (s *Session) Extract(ctx context.Context, in ExtractInput) (ExtractResult, error) {
	return extractOp().call(ctx, s, in)
}

func extractOp() declaration[ExtractInput, ExtractResult] {
	return declaration[ExtractInput, ExtractResult]{
		Spec: Spec{
			Name: "extract", Group: "Observe", Timeout: modelTimeout, ReadOnly: true, Summary: "Have a model turn the page into data that fits a JSON Schema",
			Examples: []string{`extract --schema '{"type":"array","items":{"type":"string"}}' "the headings"`, "extract localhost:5173 --schema-file order.json"},
		},
		words: func(in *ExtractInput, words []string) ([]string, error) {
			return takeInstruction(&in.Instruction, words), nil
		},
		handle: extract,
	}
}

func extract(ctx context.Context, c *call, in *ExtractInput) (result ExtractResult, err error) {
	schema, err := in.schema()
	if err != nil {
		return result, err
	}
	result.Usage, err = c.withModel(func(meter *model.Meter) error {
		budget := Budget{MaxChars: cmp.Or(in.MaxChars, new(extractChars)), Page: in.Page}
		text, err := textOp().callAs(ctx, c.s, c.caller, TextInput{Visit: in.Visit, Target: in.Target, Budget: budget, Common: c.forStep()})
		if c.noteAll(text.Notes); err != nil {
			return err
		}
		if text.Text == "" {
			return fault.New(fault.NotFound, "there is no text to extract from").WithHint("`look` asks about a picture of the page")
		}
		if text.Pages > 1 {
			c.note("the data comes from only that page of the text")
		}
		c.progress("asking the model")
		result.Data, err = meter.Extract(ctx, schema, in.Instruction, fmt.Sprintf("title: %s\nurl: %s\n\n%s", text.Title, text.URL, text.Text))
		return err
	})
	return result, err
}

func (in *ExtractInput) schema() (_ *model.Schema, err error) {
	text := string(in.Schema)
	switch {
	case (text == "") == (in.SchemaFile == ""):
		return nil, fault.New(fault.Usage, "it needs one schema").WithHint("give --schema or --schema-file")
	case in.SchemaFile != "":
		if text, err = textfile.Read(in.SchemaFile); err != nil {
			return nil, err
		}
	case text[0] == '"': // Models often send JSON inside a string.
		_ = json.Unmarshal(in.Schema, &text)
	}
	return model.ParseSchema(text)
}
