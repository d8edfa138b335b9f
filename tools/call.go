package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// call is one call of a tool, and what it has to tell so far.
type call struct {
	box       *Toolbox
	caller    actions.Caller
	name      string
	arguments arguments
	// given is the arguments as they came.
	given []byte
	// toFile is set where the text goes to a file, and so needs no cut.
	toFile  bool
	session *actions.Session
	// tab is the one that the call names, for each of its operations.
	tab string
	// fields are those of the operation that it did, which hints name as flags.
	fields []actions.Field

	// text is prose, and value is JSON. A tool gives one of them.
	text   []string
	value  any
	notes  []string
	images []Image
	usage  *actions.ModelUsage
	// onward says how to get more of a cut result.
	onward []string
	// hintQuotes is set where a failure's hint may quote the page, as a list's options do.
	hintQuotes bool
}

func (c *call) serve(ctx context.Context) (err error) {
	set := c.box.set
	t := set.find(c.name)
	if t == nil {
		return fault.New(fault.Usage, "there is no tool %.60q", c.name).WithHint("use one of the listed tools")
	}
	if c.arguments, err = parseArguments(c.given); err != nil {
		return err
	}
	if _, continued := c.arguments["rest"]; continued {
		return c.readRest()
	}
	var at place
	if set.named {
		tab := c.arguments["tab"]
		if at, err = take[place](c.name, c.arguments); err != nil {
			return err
		}
		if c.tab = at.Tab; tab != nil && fieldNamed(t.fields(), "tab") != nil {
			c.arguments["tab"] = tab
		}
	}
	done, err := c.box.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer done()
	session, release, err := c.box.sessions.hold(at.Session)
	if err != nil {
		return err
	}
	defer release()
	c.session = session
	return t.run(ctx, c)
}

// isNull tells an argument that is null from one that is left out.
func (c *call) isNull(name string) bool { return gjson.GetBytes(c.given, name).Raw == "null" }

// prepare gives the call's main operation the arguments that the tool has not taken, and refuses those that are left.
func (c *call) prepare(name string, input any) error {
	t := c.box.set.find(c.name)
	// A read-only tool writes no file but those that it asks for itself.
	c.fields = slices.DeleteFunc(actions.Lookup(name).Fields(), func(f actions.Field) bool { return t.readOnly && f.Path == "out" })
	if err := c.arguments.moveInto(c.name, input, c.fields, false); err != nil {
		return err
	}
	return c.refuseOthers()
}

// refuseOthers fails where an argument is left that nothing has taken.
func (c *call) refuseOthers() error {
	if len(c.arguments) == 0 {
		return nil
	}
	unknown := slices.Sorted(maps.Keys(c.arguments))[0]
	if fieldNamed(actions.ConfigFields(), unknown) != nil {
		return fault.New(fault.Blocked, "a model's tool call cannot set %s", unknown).WithHint("leave it out; whoever starts the server sets it")
	}
	var known []string
	for _, f := range c.box.set.find(c.name).fields() {
		if f.Help != "" && !f.ShellOnly {
			known = append(known, f.Name)
		}
	}
	if known == nil {
		known = []string{"none"}
	}
	return fault.New(fault.Usage, "%s has no field %.60q", c.name, unknown).WithHint("its fields are: %s", strings.Join(known, ", "))
}

// run runs an operation on the call's tab, and keeps its notes. A failure may come with a result.
func (c *call) run(ctx context.Context, name string, input any, asJSON bool) (actions.Result, error) {
	op := actions.Lookup(name)
	fields := op.Fields()
	if f := fieldNamed(fields, "tab"); f != nil && f.Value(input).IsZero() {
		f.Value(input).SetString(c.tab)
	}
	// No tool could answer a dialog in a tab that ends with the call.
	if passing, _ := op.Passing(input); passing && c.box.options.Config.Dialog == "manual" {
		if f := fieldNamed(fields, "dialog"); f != nil && f.Value(input).IsZero() {
			f.Value(input).SetString("dismiss")
		}
	}
	var outcome actions.Outcome
	if remote := c.box.options.Remote; remote != nil {
		outcome = remote(ctx, op, c.caller, input, asJSON)
	} else {
		outcome = op.Run(ctx, c.session, c.caller, input)
	}
	c.note(outcome.Notes...)
	if outcome.Err != nil {
		return outcome.Result, outcome.Err
	}
	return outcome.Result, nil
}

func (c *call) note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(c.notes, note) {
			c.notes = append(c.notes, note)
		}
	}
}

// tell does the call's main operation, and gives its text and pictures.
func (c *call) tell(ctx context.Context, name string, input any) error {
	if err := c.prepare(name, input); err != nil {
		return err
	}
	result, err := c.run(ctx, name, input, false)
	if report, acted := result.(actions.ActionResult); acted {
		c.say(c.reportInOwnWords(report))
	} else if result != nil {
		c.say(result.String())
	}
	if pictured, ok := result.(interface{ Pictures() []string }); ok {
		c.show(pictured.Pictures())
	}
	return err
}

func (c *call) say(text string) {
	if text != "" {
		c.text = append(c.text, text)
	}
}

// do does the call's main operation, and returns its result.
func do[Out any](ctx context.Context, c *call, name string, input any) (out Out, err error) {
	if err := c.prepare(name, input); err != nil {
		return out, err
	}
	return ask[Out](ctx, c, name, input)
}

// ask runs an operation beside the main one. Out is its result's type, or any type that its JSON fits.
func ask[Out any](ctx context.Context, c *call, name string, input any) (out Out, err error) {
	result, err := c.run(ctx, name, input, true)
	if out, same := result.(Out); same || result == nil {
		return out, err
	}
	unfit := json.Unmarshal([]byte(toJSON(result)), &out)
	return out, cmp.Or(err, unfit)
}
