package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/target"
)

// SelectInput is the input of Select.
type SelectInput struct {
	Target string `json:"target" arg:"TARGET" help:"the select, combobox, list or radio group"`
	Values List   `json:"values,omitempty" arg:"VALUE" help:"the options, by value or label; they replace the choice"`
	By     string `json:"by,omitempty" enum:"value,label,index" help:"how the values name options, where that is ambiguous; an index counts from 0"`
	None   bool   `json:"none,omitempty" help:"clear the choice"`
	Force  bool   `json:"force,omitempty" help:"do not wait for the control to be visible and uncovered"`
	Acting
	Common
}

// Select chooses options in a native select or in a list that the page draws, which may be searchable or virtual.
// It reads the choice back once the page has reacted.
func (s *Session) Select(ctx context.Context, in SelectInput) (ActionResult, error) {
	return selectOp().call(ctx, s, in)
}

func selectOp() declaration[SelectInput, ActionResult] {
	return declaration[SelectInput, ActionResult]{
		Spec: actSpec("select", "Choose options in a select, combobox, list or radio group", "select label=Country Norway", "select e9 2 --by index"),
		handle: func(ctx context.Context, c *call, in *SelectInput) (ActionResult, error) {
			if in.None != (len(in.Values) == 0) {
				return ActionResult{}, fault.New(fault.Usage, "it needs either values or --none").WithHint("vera-browser select label=Country Norway")
			}
			for _, value := range in.Values {
				if index, err := strconv.Atoi(value); in.By == "index" && (err != nil || index < 0) {
					return ActionResult{}, fault.New(fault.Usage, "%.60q is not an index", value).WithHint("count the options from 0")
				}
			}
			return c.actOn(ctx, in.Target, in.Acting, func(ctx context.Context, a *interact.Actor, plan target.Plan) error {
				return a.Select(ctx, plan, interact.Choice{Values: in.Values, By: in.By, Force: in.Force})
			})
		},
	}
}

// FormField is one field of a form. Its value is text, true or false for a checkbox, or a list's options.
type FormField struct {
	Target string `json:"target" help:"the field, or its label"`
	Value  List   `json:"value" help:"text, true or false for a checkbox, or the options of a list"`
}

// FormFields are set in order. As JSON they are [{"target":…,"value":…}] or {TARGET: VALUE}.
type FormFields []FormField

// UnmarshalJSON implements [json.Unmarshaler].
func (f *FormFields) UnmarshalJSON(data []byte) (err error) {
	all := gjson.ParseBytes(data)
	if *f = nil; !all.IsArray() && !all.IsObject() && all.Type != gjson.Null {
		return errors.New(`the fields are [{"target":…,"value":…}] or {TARGET: VALUE}`)
	}
	if wrapped := all.Get("fields"); wrapped.Get("0").IsObject() {
		all = wrapped
	}
	all.ForEach(func(key, value gjson.Result) bool {
		field := FormField{Target: key.Str, Value: List{}}
		if all.IsArray() {
			field.Target, value = cmp.Or(value.Get("target").Str, value.Get("ref").Str), value.Get("value")
		}
		if field.Target == "" || !value.Exists() || value.IsObject() {
			err = fmt.Errorf("field %d needs a target and a value", len(*f)+1)
		}
		for _, one := range value.Array() {
			if one.Type == gjson.Number {
				one.Type, one.Str = gjson.String, one.Raw // as it was written
			}
			field.Value = append(field.Value, one.String())
		}
		*f = append(*f, field)
		return err == nil
	})
	if all.Type == gjson.Null {
		*f, err = nil, nil
	}
	return err
}

// FormInput is the input of Form.
type FormInput struct {
	Fields FormFields `json:"fields" stdin:"json" help:"the fields, in order: TARGET VALUE pairs, or JSON such as {\"label=Name\": \"Ada\"}"`
	Acting
	Common
}

// Form sets many fields of any kind, leaves each, and reads them all back at the end. It does not submit.
func (s *Session) Form(ctx context.Context, in FormInput) (ActionResult, error) {
	return formOp().call(ctx, s, in)
}

func formOp() declaration[FormInput, ActionResult] {
	spec := actSpec("form", "Set many fields of any kind, given as TARGET VALUE pairs, and read them back", "form label=Name Ada label=Country Norway 'label=I agree' true")
	spec.Aliases, spec.Timeout = []string{"fill-form"}, loadTimeout
	return declaration[FormInput, ActionResult]{Spec: spec, words: formWords, handle: fillForm}
}

func formWords(in *FormInput, words []string) ([]string, error) {
	if len(words) == 1 && gjson.Valid(words[0]) && strings.ContainsAny(words[0], "{") {
		if err := in.Fields.UnmarshalJSON([]byte(words[0])); err != nil {
			return nil, fault.New(fault.Usage, "form: %w", err).WithHint(formUsage)
		}
		return nil, nil
	}
	if len(words)%2 != 0 {
		return nil, fault.New(fault.Usage, "form: the last target has no value").WithHint(formUsage)
	}
	for i := 0; i < len(words); i += 2 {
		in.Fields = append(in.Fields, FormField{Target: words[i], Value: List{words[i+1]}})
	}
	return nil, nil
}

const formUsage = "vera-browser form TARGET VALUE [TARGET VALUE...], with quotes around a value that has spaces"

func fillForm(ctx context.Context, c *call, in *FormInput) (ActionResult, error) {
	if len(in.Fields) == 0 {
		return ActionResult{}, fault.New(fault.Usage, "it has no fields").WithHint(formUsage)
	}
	entries := make([]interact.Entry, len(in.Fields))
	for i, field := range in.Fields {
		plan, err := target.Parse(field.Target)
		if err == nil {
			err = checkText(strings.Join(field.Value, ""))
		}
		if err != nil {
			return ActionResult{}, fmt.Errorf("field %d: %w", i+1, err)
		}
		entries[i] = interact.Entry{Plan: plan, Values: field.Value}
	}
	return c.act(ctx, in.Acting, func(ctx context.Context, a *interact.Actor) error { return a.Form(ctx, entries) })
}
