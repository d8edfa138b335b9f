package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	extractRetries = 2
	// missingKey lets a model say that the page lacks the data, where the schema would make it invent some.
	missingKey = "$missing"

	lookPrompt = "You look at pictures of a web page and answer the user's question. Say only what the pictures show, " +
		"and say so where they do not show the answer. Several pictures are overlapping pieces of one page, in reading order. " + FenceRule

	extractPrompt = "You extract data from a web page. Answer with one JSON value that fits the user's JSON Schema, and with nothing else. " +
		`Use only what the page says. If it lacks something that the schema requires, invent nothing and answer {"` + missingKey + `": "what is lacking"}. ` + FenceRule
)

// Look answers a question about pictures of a page. cut says that the answer ended at the model's limit.
func (m *Meter) Look(ctx context.Context, question string, pictures []Image) (answer string, cut bool, err error) {
	question = cmp.Or(question, "Describe the page, and anything on it that looks broken.")
	reply, err := m.ask(ctx, Request{System: lookPrompt, Messages: []Message{{Role: "user", Text: question, Images: pictures}}})
	if answer = strings.TrimSpace(reply.Text); err == nil && answer == "" {
		err = fault.New(fault.ModelFailed, "the model's answer is empty").WithHint("try again")
	}
	return answer, reply.Cut, err
}

// Extract returns data from a page's text that fits the schema. An answer that does not is sent back with its violations.
func (m *Meter) Extract(ctx context.Context, schema *Schema, instruction, page string) (json.RawMessage, error) {
	prompt := fmt.Sprintf("The page:\n%s\n\nThe JSON Schema:\n%s\n\nThe instruction: %s", Fence(page), schema.text, cmp.Or(instruction, "Extract the data."))
	request := Request{System: extractPrompt, JSON: schema.resolved.Schema().Type == "object", Messages: []Message{{Role: "user", Text: prompt}}}
	for attempt := 0; ; attempt++ {
		reply, err := m.ask(ctx, request)
		if err != nil {
			return nil, err
		}
		if reply.Cut {
			return nil, fault.New(fault.ModelFailed, "the model's answer ended at its length limit").WithHint("ask for less, or for one part with --target")
		}
		text := bareJSON(reply.Text)
		if lack := gjson.Get(text, gjson.Escape(missingKey)); lack.Exists() {
			return nil, fault.New(fault.ModelFailed, "the model did not find the data: %.500s", lack.String()).
				WithHint("check the page with `text`, or make the field optional")
		}
		data, violation := schema.check(text)
		if violation == nil {
			return data, nil
		}
		if attempt == extractRetries {
			return nil, fault.New(fault.SchemaViolation, "none of the model's %d answers fits the schema; the last: %.500s", attempt+1, violation.Error()).
				WithHint("loosen the schema, or say more in the instruction")
		}
		// A violation quotes the answer, which quotes the page.
		request.Messages = append(request.Messages, Message{Role: "assistant", Text: cmp.Or(strings.TrimSpace(reply.Text), "(nothing)")}, Message{
			Role: "user", Text: "That does not fit the schema:\n" + Fence(violation.Error()) + "\nAnswer again, with the whole JSON.",
		})
	}
}

// check returns text as compact JSON, with its numbers and its order of keys as they are.
func (s *Schema) check(text string) (json.RawMessage, error) {
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	if err := s.resolved.Validate(value); err != nil {
		return nil, err
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, []byte(text))
	return compact.Bytes(), err
}
