package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/vera-browser/vera-browser/actions"
)

// widestName keeps a long list of values from pushing all the help to the right.
const widestName = 36

func groups() []string { return []string{"Observe", "Navigate", "Act", "Session", "Operate"} }

func columns(write func(row func(format string, args ...any))) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	write(func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) })
	_ = table.Flush()
	return strings.TrimRight(text.String(), "\n")
}

func overview(all []command) string {
	return columns(func(row func(string, ...any)) {
		row("%s: a real browser for AI agents\n\nUsage: %s COMMAND [ARGUMENTS] [FLAGS]", program, program)
		for _, group := range groups() {
			row("\n%s:", group)
			for _, c := range all {
				if c.Group == group {
					row("  %s\t%s", c.Usage(), c.Summary)
				}
			}
		}
		row("\nFlags of every command:")
		flagRows(row, globalFields())
		row("\n`%s COMMAND --help` lists a command's flags, and `%s skill` teaches the working patterns.", program, program)
	})
}

func commandHelp(c command) string {
	return columns(func(row func(string, ...any)) {
		row("%s\n\nUsage: %s %s [FLAGS]", c.Summary, program, c.Usage())
		if len(c.Examples) > 0 {
			row("\nExamples:\n  %s %s", program, strings.Join(c.Examples, "\n  "+program+" "))
		}
		for _, section := range []struct {
			title string
			holds func(actions.Field) bool
		}{
			{"Arguments and flags", isOwn},
			{"Emulation", func(f actions.Field) bool { return f.Emulation }},
			{"General", func(f actions.Field) bool { return f.Common }},
		} {
			if fields := only(c.Fields(), section.holds); len(fields) > 0 {
				row("\n%s:", section.title)
				flagRows(row, fields)
			}
		}
		row("\n`%s help` lists the flags of every command, such as --json, --session and --browser-url.", program)
	})
}

func isOwn(f actions.Field) bool { return !f.Emulation && !f.Common }

func only(fields []actions.Field, holds func(actions.Field) bool) []actions.Field {
	return slices.DeleteFunc(fields, func(f actions.Field) bool { return !holds(f) })
}

func flagRows(row func(string, ...any), fields []actions.Field) {
	for _, f := range fields {
		if f.Flag != "" || f.Arg != "" {
			name, help := spelling(f), f.Help
			if len(name) > widestName {
				name, _, _ = strings.Cut(name, " ")
				help += " (" + strings.Join(f.Enum, ", ") + ")"
			}
			if f.Env != "" {
				help += " [$" + f.Env + "]"
			}
			row("  %s\t%s", name, help)
		}
	}
}

// spelling is a field as it is typed, such as "--format png|jpeg".
func spelling(f actions.Field) string {
	text := f.Arg
	if text == "" {
		text = "--" + f.Flag
		for _, alias := range f.Aliases {
			if len(alias) == 1 {
				text += ", -" + alias
			}
		}
	}
	switch {
	case f.Enum != nil:
		return text + " " + strings.Join(f.Enum, "|")
	case f.IsSwitch() || f.Arg != "":
		return text
	case f.Path != "":
		return text + " PATH"
	case f.Type.Name() == "Duration":
		return text + " TIME"
	}
	return text + " VALUE"
}
