package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// toolSet is a table of tools, and the habits that they share.
type toolSet struct {
	tools  []tool
	render func(c *call, failure *actions.Error) Result
	// commands says what the set calls the commands that hints name, such as "open".
	commands map[string]string
	// named sets take a session and a tab. Those inTurn run one call at a time.
	named, inTurn bool
	// answersDialogs is set where a tool does, so that a dialog can wait for it.
	answersDialogs bool
}

func setNamed(name Set) toolSet {
	switch name {
	case Default, "":
		return defaultSet()
	case All:
		return allSet()
	case GoClaw:
		return goclawSet()
	case DSH:
		return dshSet()
	}
	panic("tools: there is no set " + strconv.Quote(string(name)))
}

func (s toolSet) find(name string) *tool {
	if i := slices.IndexFunc(s.tools, func(t tool) bool { return t.name == name }); i >= 0 {
		return &s.tools[i]
	}
	return nil
}

type tool struct {
	name, description  string
	readOnly, unlisted bool
	// tabless tools do not work on one tab.
	tabless bool
	fields  func() []actions.Field
	// more are fields of its operation that it lists too.
	more func() []actions.Field
	run  func(context.Context, *call) error
}

// define makes a tool whose arguments are Args, with the tags of [actions.Field]. A field without help is
// accepted but not listed. Arguments that Args lacks go to the operation that run does, so that a hint's
// advice, such as a longer timeout, can be followed.
func define[Args any](name, description string, run func(context.Context, *call, Args) error) tool {
	return tool{
		name: name, description: description, fields: actions.Describe[Args](actions.Spec{}).Fields,
		run: func(ctx context.Context, c *call) error {
			args, err := take[Args](c.name, c.arguments)
			if err != nil {
				return err
			}
			return run(ctx, c, args)
		},
	}
}

func (t tool) reading() tool { t.readOnly = true; return t }

func (t tool) ofSession() tool { t.tabless = true; return t }

// hiddenAs is the tool under a name that it answers to, but is not listed under.
func (t tool) hiddenAs(name string) tool { t.name, t.unlisted = name, true; return t }

// place is the arguments that a named set's tools share.
type place struct {
	Session string `json:"session,omitempty" help:"another isolated session"`
	Tab     string `json:"tab,omitempty" help:"another tab, such as t2"`
}

func (t tool) definition(set toolSet) Definition {
	fields := t.fields()
	if t.more != nil {
		fields = append(fields, t.more()...)
	}
	fields = slices.DeleteFunc(fields, func(f actions.Field) bool {
		// Dozens of tools would repeat these. They take them all the same, and browser_emulate lists the emulation.
		repeated := f.Common || f.Emulation && f.Name != "viewport" && t.name != "browser_emulate"
		return f.Help == "" || f.ShellOnly || repeated
	})
	for _, f := range actions.Describe[place](actions.Spec{}).Fields() {
		if set.named && fieldNamed(fields, f.Name) == nil && (f.Name != "tab" || !t.tabless) {
			fields = append(fields, f)
		}
	}
	return Definition{Name: t.name, Description: t.description, InputSchema: actions.Schema(fields), ReadOnly: t.readOnly}
}

// arguments are those of a call that nothing has taken yet.
type arguments map[string]json.RawMessage

func parseArguments(data []byte) (args arguments, err error) {
	if len(data) > MaxArgumentBytes {
		return nil, fault.New(fault.TooLarge, "the arguments are over %d MB", MaxArgumentBytes>>20).WithHint("send less at a time, or `upload` a file")
	}
	if len(data) > 0 && json.Unmarshal(data, &args) != nil {
		return nil, fault.New(fault.Usage, "the arguments are not a JSON object").WithHint("give the tool's fields, as its schema describes them")
	}
	given := arguments{}
	for name, value := range args {
		// Models in strict mode send null for each field that they leave out.
		if string(value) != "null" {
			given[name] = value
		}
	}
	return given, nil
}

// take moves the fields of Args out of args.
func take[Args any](toolName string, args arguments) (taken Args, err error) {
	fields := actions.Describe[Args](actions.Spec{}).Fields()
	err = args.moveInto(toolName, &taken, fields, true)
	return taken, err
}

// moveInto sets the fields of input that args names. With whole, the required ones must be among them.
func (args arguments) moveInto(toolName string, input any, fields []actions.Field, whole bool) error {
	for _, f := range fields {
		var value json.RawMessage
		for _, name := range slices.Concat(f.Aliases, []string{f.Name}) {
			if given, ok := args[name]; ok && (name == f.Name || fieldNamed(fields, name) == nil) {
				value = given
				delete(args, name)
			}
		}
		if value == nil && f.Required && whole {
			return fault.New(fault.Usage, "%s: %s is missing", toolName, f.Name).WithHint("%s: %s", f.Name, f.Help)
		}
		if value == nil {
			continue
		}
		if err := decodeLeniently(value, f.Value(input).Addr().Interface()); fault.Is(err, fault.Usage) {
			return fmt.Errorf("%s: %s: %w", toolName, f.Name, err)
		} else if err != nil {
			wanted, _ := json.Marshal(actions.Schema([]actions.Field{f})["properties"])
			return fault.New(fault.Usage, "%s: %s cannot be %.60s", toolName, f.Name, value).WithHint("give %s", wanted)
		}
	}
	return nil
}

// decodeLeniently also takes JSON inside a string, as models often send an object, a number or a boolean.
func decodeLeniently(value json.RawMessage, into any) error {
	err, inner := json.Unmarshal(value, into), ""
	if err != nil && json.Unmarshal(value, &inner) == nil && json.Valid([]byte(inner)) && inner != "null" {
		return json.Unmarshal([]byte(inner), into)
	}
	return err
}

func fieldNamed(fields []actions.Field, name string) *actions.Field {
	if i := slices.IndexFunc(fields, func(f actions.Field) bool { return f.Name == name }); i >= 0 {
		return &fields[i]
	}
	return nil
}
