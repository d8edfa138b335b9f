package actions

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Default timeouts.
const (
	loadTimeout = 30 * time.Second
	actTimeout  = 10 * time.Second
)

// Scope says what an operation needs of a session.
type Scope int

// The scopes.
const (
	// InSession needs a running session, unless its input brings a URL to visit.
	InSession Scope = iota
	// StartsSession starts the session where it is not running.
	StartsSession
	// AnySession asks the running session where there is one, and works without.
	AnySession
	// NoSession never uses one.
	NoSession
)

// Spec is what an operation says of itself.
type Spec struct {
	// Name is the command: one word, or two as in "tab new".
	Name    string
	Aliases []string
	// Group is the heading in help: Observe, Navigate, Act, Session or Operate.
	Group   string
	Summary string
	// Examples are command lines, without the program's name.
	Examples []string
	Scope    Scope
	// Timeout is the default of Common.Timeout. Zero means none.
	Timeout time.Duration
	// ReadOnly operations change neither the page nor the session.
	ReadOnly bool
	// Verbatim results are printed unaltered, except to a terminal.
	Verbatim bool
	// ShellOnly operations are not offered to a model.
	ShellOnly bool
}

// declaration is an operation: its Spec, its input and result types, and its handler.
type declaration[In any, Out Result] struct {
	Spec
	handle func(context.Context, *call, *In) (Out, error)
	// words takes a command line's positional arguments where the `arg` tags are not enough,
	// after the flags have been set. It returns those that are left to the tags.
	words func(in *In, words []string) ([]string, error)
}

// call runs the operation for a Go caller.
func (d declaration[In, Out]) call(ctx context.Context, s *Session, in In) (Out, error) {
	return d.callAs(ctx, s, Caller{}, in)
}

// callAs runs the operation on behalf of a caller, as one operation does with another.
func (d declaration[In, Out]) callAs(ctx context.Context, s *Session, caller Caller, in In) (out Out, err error) {
	outcome := d.operation().Run(ctx, s, caller, &in)
	out, _ = outcome.Result.(Out)
	if report, ok := any(&out).(interface{ setNotes([]string) }); ok {
		report.setNotes(outcome.Notes)
	}
	if outcome.Err != nil {
		return out, outcome.Err
	}
	return out, nil
}

func (d declaration[In, Out]) operation() *Operation {
	op := &Operation{Spec: d.Spec, input: reflect.TypeFor[In]()}
	op.handle = func(ctx context.Context, c *call, in any) (Result, error) { return d.handle(ctx, c, in.(*In)) }
	if d.words != nil {
		op.words = func(in any, words []string) ([]string, error) { return d.words(in.(*In), words) }
	}
	return op
}

// Operation is an entry of the catalog.
type Operation struct {
	Spec
	input  reflect.Type
	handle func(context.Context, *call, any) (Result, error)
	words  func(any, []string) ([]string, error)
}

// Describe returns an Operation for a front end's own command, whose input is In. It cannot be Run.
func Describe[In any](spec Spec) *Operation {
	return &Operation{Spec: spec, input: reflect.TypeFor[In]()}
}

// TimeoutOf returns the bound on a run with that input, or 0 where there is none.
func (op *Operation) TimeoutOf(input any) time.Duration {
	if in, ok := input.(interface{ common() *Common }); ok {
		return in.common().Timeout.or(op.Timeout)
	}
	return op.Timeout
}

// Outcome is all that a run gave. A failure may have a Result too, as where two pictures differ.
type Outcome struct {
	Result Result
	Notes  []string
	Err    *Error
}

// Fields describes the operation's input.
func (op *Operation) Fields() []Field { return fieldsOf(op.input) }

// NewInput returns a pointer to an empty input.
func (op *Operation) NewInput() any { return reflect.New(op.input).Interface() }

// Usage is the command with its positional arguments, such as "fill TARGET TEXT".
func (op *Operation) Usage() string {
	usage := op.Name
	for _, f := range op.Fields() {
		arg := f.Arg
		if f.IsList() && arg != "" {
			arg += "..."
		}
		if arg != "" && !f.Required {
			arg = "[" + arg + "]"
		}
		usage = strings.TrimSpace(usage + " " + arg)
	}
	return usage
}

// SetWords puts a command line's positional arguments into input, whose flags are set already.
func (op *Operation) SetWords(input any, words []string) (err error) {
	if op.words != nil {
		if words, err = op.words(input, words); err != nil {
			return err
		}
	}
	for _, f := range op.Fields() {
		if given := !f.Value(input).IsZero(); f.Arg == "" || given && !f.IsList() {
			continue
		} else if len(words) == 0 && f.Required && !given {
			return op.misused("%s is missing", f.Arg)
		}
		for more := true; more && len(words) > 0; more, words = f.IsList(), words[1:] {
			if err := f.Set(input, words[0]); err != nil {
				return err
			}
		}
	}
	if len(words) > 0 {
		return op.misused("it has more arguments than it takes (quote one that has spaces)")
	}
	return nil
}

func (op *Operation) misused(format string, args ...any) error {
	hint := "vera-browser " + op.Usage()
	if len(op.Examples) > 0 {
		hint += ", as in: vera-browser " + op.Examples[0]
	}
	return fault.New(fault.Usage, op.Name+": "+format, args...).WithHint("%s", hint)
}

// Decode reads an input from a JSON object, and refuses unknown and missing fields.
func (op *Operation) Decode(data []byte) (any, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}")
	}
	fields, input := op.Fields(), op.NewInput()
	wrong := func(format string, args ...any) error {
		var names []string
		for _, f := range fields {
			names = append(names, f.Name)
		}
		return fault.New(fault.Usage, op.Name+": "+format, args...).WithHint("its fields are: %s", strings.Join(names, ", "))
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal(data, &given); err != nil {
		return nil, wrong("the input is not a JSON object: %w", err)
	}
	for name, value := range given {
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
		if i < 0 {
			return nil, wrong("it has no field %q", name)
		}
		if err := json.Unmarshal(value, fields[i].Value(input).Addr().Interface()); err != nil {
			return nil, wrong("%s has the wrong form: %w", name, err)
		}
	}
	for _, f := range fields {
		if f.Required && given[f.Name] == nil {
			return nil, wrong("%s is missing", f.Name)
		}
	}
	return input, nil
}

// Passing reports whether input brings its own page, so that no session need be running,
// and whether it shuns a running one.
func (op *Operation) Passing(input any) (passing, fresh bool) {
	if visit, ok := input.(interface{ passing() (bool, bool) }); ok {
		return visit.passing()
	}
	return false, false
}
