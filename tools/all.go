package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
)

// allSet is the default set and a tool for each operation: `cookies set` is browser_cookies_set, with the
// operation's own fields. A default tool that has an operation's name lists that operation's other fields too.
func allSet() toolSet {
	set := defaultSet()
	for _, op := range actions.Catalog() {
		if op.ShellOnly {
			continue
		}
		own := operationTool(op)
		if i := slices.IndexFunc(set.tools, func(t tool) bool { return t.name == own.name }); i < 0 {
			set.tools = append(set.tools, own)
		} else if !set.tools[i].unlisted {
			set.tools[i] = set.tools[i].widened(own)
		}
		if set.commands[op.Name] == "" {
			set.commands[op.Name] = own.name
		}
	}
	return set
}

func (t tool) widened(own tool) tool {
	t.more = func() []actions.Field {
		return slices.DeleteFunc(own.fields(), func(f actions.Field) bool {
			// The tool has its own names for the positional fields.
			return f.Arg != "" && f.Name != "url" || slices.ContainsFunc(t.fields(), func(has actions.Field) bool {
				return has.Name == f.Name || slices.Contains(has.Aliases, f.Name)
			})
		})
	}
	t.readOnly = t.readOnly && !writesFiles(t.more())
	return t
}

func writesFiles(fields []actions.Field) bool {
	return slices.ContainsFunc(fields, func(f actions.Field) bool { return f.Path == "out" })
}

func operationTool(op *actions.Operation) tool {
	return tool{
		name: "browser_" + strings.NewReplacer(" ", "_", "-", "_").Replace(op.Name), description: op.Summary,
		readOnly: op.ReadOnly && !writesFiles(op.Fields()), tabless: fieldNamed(op.Fields(), "tab") == nil, fields: op.Fields,
		run: func(ctx context.Context, c *call) error {
			input := op.NewInput()
			if err := c.arguments.moveInto(c.name, input, op.Fields(), true); err != nil {
				return err
			}
			return c.tell(ctx, op.Name, input)
		},
	}
}
