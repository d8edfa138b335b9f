package model

import (
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	maxSchemaBytes = 64 << 10
	// maxApplied bounds how many subschemas may apply to one value.
	maxApplied = 10_000
)

// Schema is a JSON Schema that can be validated against.
type Schema struct {
	text     string
	resolved *jsonschema.Resolved
}

// ParseSchema reads a schema of draft 7 or 2020-12. It fetches nothing.
func ParseSchema(text string) (*Schema, error) {
	if len(text) > maxSchemaBytes {
		return nil, fault.New(fault.TooLarge, "the schema is over %d kB", maxSchemaBytes>>10).WithHint("ask for less at a time")
	}
	resolved, err := resolve([]byte(text))
	if err != nil {
		return nil, fault.New(fault.Usage, "the schema cannot be used: %.300s", err.Error()).
			WithHint(`give a JSON Schema of draft 7 or 2020-12, such as {"type":"object","properties":{"price":{"type":"number"}},"required":["price"]}`)
	}
	return &Schema{text: text, resolved: resolved}, nil
}

func resolve(text []byte) (*jsonschema.Resolved, error) {
	var tree object
	if err := json.Unmarshal(text, &tree); err != nil || tree == nil {
		return nil, errors.New("it is not a JSON object")
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, err
	}
	switch {
	case len(schema.Extra) == len(tree):
		return nil, errors.New("it has no JSON Schema keyword, so anything would fit it")
	case strings.Contains(schema.Schema, "/draft-07/"):
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	case strings.Contains(schema.Schema, "/2020-12/") || schema.Schema == "":
		schema.Schema = ""
	default:
		return nil, errors.New("its $schema is another draft")
	}
	delete(tree, "$id") // Only the root may have one.
	if err := checkRefs(tree, tree); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
}

// checkRefs refuses references that would make validation endless, which the library does not notice.
func checkRefs(root object, node any) error {
	switch node := node.(type) {
	case object:
		_, hasID := node["$id"].(string)
		if _, dynamic := node["$dynamicRef"].(string); dynamic || hasID {
			return errors.New("it has $dynamicRef, or $id below its root")
		}
		budget := maxApplied
		if err := applyInPlace(root, node, &budget); err != nil {
			return err
		}
		return checkRefs(root, slices.Collect(maps.Values(node)))
	case []any:
		for _, child := range node {
			if err := checkRefs(root, child); err != nil {
				return err
			}
		}
	}
	return nil
}

// applyInPlace visits the subschemas that apply to the same value as node does.
func applyInPlace(root object, node any, budget *int) error {
	if *budget--; *budget < 0 {
		return errors.New("a $ref leads back to itself")
	}
	next, _ := node.([]any)
	if schema, ok := node.(object); ok {
		for _, keyword := range []string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else"} {
			if schema[keyword] != nil {
				next = append(next, schema[keyword])
			}
		}
		for _, keyword := range []string{"dependentSchemas", "dependencies"} {
			byProperty, _ := schema[keyword].(object)
			next = slices.AppendSeq(next, maps.Values(byProperty))
		}
		if ref, ok := schema["$ref"].(string); ok {
			target := follow(root, ref)
			if target == nil {
				return errors.New("the $ref " + strconv.Quote(ref) + " is not a path within it, such as #/$defs/item")
			}
			next = append(next, target)
		}
	}
	for _, child := range next {
		if err := applyInPlace(root, child, budget); err != nil {
			return err
		}
	}
	return nil
}

// follow returns what a reference such as #/$defs/item points to, or nil.
func follow(node any, ref string) any {
	ref, err := url.PathUnescape(ref)
	steps := strings.Split(ref, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		list, _ := node.([]any)
		fields, _ := node.(object)
		node = fields[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			node = list[i]
		}
	}
	return node
}
