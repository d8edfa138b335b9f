package actions

import (
	"encoding"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Field describes one field of an input, from its struct tags. Flags, schemas and the reference derive from it.
type Field struct {
	// Name is the JSON name. A field without omitempty or omitzero is Required.
	Name     string
	Required bool
	// Flag is Name in kebab case, or the tag `flag`; it is empty for `flag:"-"`. Aliases come from `alias:"i,full"`.
	Flag    string
	Aliases []string
	Help    string
	// Arg, from `arg:"URL"`, makes the field a positional argument too, in the order of the struct. A slice takes the rest.
	Arg string
	// Enum, from `enum:"a,b"`, lists the values. Letter case is ignored.
	Enum []string
	// Env, from `env:"URL"`, is the variable VERA_BROWSER_URL.
	Env string
	// Path, from `path:"in"` or `path:"out"`, is a file of the caller's. It is made absolute, and confined for a model.
	// A trailing separator is kept.
	Path string
	// Stdin is "dash" where the value - reads standard input, and "json" where that holds the field when nothing else does.
	Stdin string
	// ShellOnly, from `shell:"only"`, is refused to a model.
	ShellOnly bool
	// Common fields are those of [Common], and Emulation fields those of [Emulation].
	Common, Emulation bool
	// Type is the field's Go type.
	Type reflect.Type

	split string // `split:","` lets one value hold several
	index []int
}

// knownFields holds the fields of each struct type: one call asks for them several times.
var knownFields sync.Map

func fieldsOf(structType reflect.Type) []Field {
	fields, known := knownFields.Load(structType)
	if !known {
		fields = readFields(structType)
		knownFields.Store(structType, fields)
	}
	return slices.Clone(fields.([]Field))
}

func readFields(structType reflect.Type) (fields []Field) {
	for _, f := range reflect.VisibleFields(structType) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous || name == "" || name == "-" {
			continue
		}
		owner := structType
		if len(f.Index) > 1 {
			owner = structType.FieldByIndex(f.Index[:len(f.Index)-1]).Type
		}
		field := Field{
			Name: name, Required: options == "", Flag: kebabCase(name), Aliases: commaList(f.Tag.Get("alias")), Help: f.Tag.Get("help"),
			Arg: f.Tag.Get("arg"), Enum: commaList(f.Tag.Get("enum")), Path: f.Tag.Get("path"), Stdin: f.Tag.Get("stdin"),
			ShellOnly: f.Tag.Get("shell") == "only", Type: f.Type, split: f.Tag.Get("split"), index: f.Index,
			Common: owner == reflect.TypeFor[Common](), Emulation: owner == reflect.TypeFor[Emulation](),
		}
		if flag, renamed := f.Tag.Lookup("flag"); renamed {
			field.Flag = strings.TrimPrefix(flag, "-")
		}
		if env := f.Tag.Get("env"); env != "" {
			field.Env = "VERA_BROWSER_" + env
		}
		fields = append(fields, field)
	}
	return fields
}

func commaList(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, ",")
}

func kebabCase(name string) string {
	var kebab strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			kebab.WriteByte('-')
		}
		kebab.WriteRune(unicode.ToLower(r))
	}
	return kebab.String()
}

// IsSwitch reports whether the flag takes no value.
func (f Field) IsSwitch() bool {
	return f.Type.Kind() == reflect.Bool || f.Type.Kind() == reflect.Pointer && f.Type.Elem().Kind() == reflect.Bool
}

// IsList reports whether the field takes several words.
func (f Field) IsList() bool {
	return f.Type.Kind() == reflect.Slice && f.Type.Elem().Kind() == reflect.String
}

// Value returns the field of input, which points to the struct.
func (f Field) Value(input any) reflect.Value {
	return reflect.ValueOf(input).Elem().FieldByIndex(f.index)
}

// Set puts a word of a command line into the field of input, which points to the struct. A list grows by it.
func (f Field) Set(input any, word string) error { return f.set(input, word, f.label()) }

func (f Field) label() string {
	if f.Arg != "" {
		return f.Arg
	}
	if f.Flag == "" {
		return f.Name
	}
	return "--" + f.Flag
}

func (f Field) set(input any, word, label string) error {
	value := f.Value(input)
	if value.Kind() == reflect.Pointer {
		value.Set(reflect.New(f.Type.Elem()))
		value = value.Elem()
	}
	wrong := func(wanted string) error {
		return fault.New(fault.Usage, "%s cannot be %.60q", label, word).WithHint("give %s", wanted)
	}
	if parser, ok := value.Addr().Interface().(encoding.TextUnmarshaler); ok {
		if err := parser.UnmarshalText([]byte(word)); err != nil {
			return fault.New(fault.Usage, "%s: %w", label, err).WithHint("%s", fault.From(err).Hint)
		}
		return nil
	}
	switch {
	case value.Kind() == reflect.String:
		value.SetString(word)
	case f.IsList() && f.split != "":
		value.Set(reflect.AppendSlice(value, reflect.ValueOf(strings.Fields(strings.ReplaceAll(word, f.split, " ")))))
		if value.IsNil() {
			value.Set(reflect.MakeSlice(f.Type, 0, 0)) // given, but empty
		}
	case f.IsList():
		value.Set(reflect.Append(value, reflect.ValueOf(word)))
	case value.Kind() == reflect.Bool:
		on, err := strconv.ParseBool(word)
		if err != nil {
			return wrong("true or false")
		}
		value.SetBool(on)
	case value.CanInt():
		number, err := strconv.ParseInt(strings.TrimSpace(word), 10, 64)
		if err != nil {
			return wrong("a whole number")
		}
		value.SetInt(number)
	case value.CanFloat():
		number, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return wrong("a number")
		}
		value.SetFloat(number)
	default:
		if err := json.Unmarshal([]byte(word), value.Addr().Interface()); err != nil {
			return wrong("JSON: " + err.Error())
		}
	}
	return nil
}

// normalize checks input's enums, paths and privileges, and puts the first two in their one spelling.
func normalize(input any, fields []Field, caller Caller) error {
	for _, f := range fields {
		value := f.Value(input)
		if value.IsZero() {
			continue
		}
		if f.ShellOnly && caller.Model {
			return fault.New(fault.Blocked, "a model's tool call cannot use %s", f.Name).WithHint("leave it out")
		}
		if f.Enum == nil && f.Path == "" {
			continue
		}
		words := []reflect.Value{value}
		if f.IsList() {
			// The slice is the Go caller's.
			value.Set(reflect.AppendSlice(reflect.Zero(f.Type), value))
			words = words[:0]
			for i := range value.Len() {
				words = append(words, value.Index(i))
			}
		}
		for _, word := range words {
			spelt, err := f.spelling(word.String(), caller)
			if err != nil {
				return err
			}
			word.SetString(spelt)
		}
	}
	return nil
}

func (f Field) spelling(word string, caller Caller) (string, error) {
	if f.Path != "" {
		return caller.path(word, f.Path == "out")
	}
	if i := slices.IndexFunc(f.Enum, func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(word)) }); i >= 0 {
		return f.Enum[i], nil
	}
	return "", fault.New(fault.Usage, "%s cannot be %.60q", f.label(), word).WithHint("use one of: %s", strings.Join(f.Enum, ", "))
}
