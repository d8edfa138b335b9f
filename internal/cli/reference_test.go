package cli

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

var update = flag.Bool("update", false, "write docs/reference.md")

const referenceIntro = `# Reference

This page is generated from the catalog: ` + "`go test ./internal/cli -update`" + `. [Using the CLI](cli.md) has the rules that
hold for every command.
`

func reference() string {
	var page strings.Builder
	write := func(format string, args ...any) { fmt.Fprintf(&page, format, args...) }
	table := func(fields []actions.Field) {
		if len(fields) > 0 {
			write("\n| Argument or flag | Meaning |\n|---|---|\n")
		}
		for _, f := range fields {
			names := []string{spelling(f), f.Env}
			if f.Flag == "" && f.Arg == "" {
				names = names[1:]
			}
			if names = slices.DeleteFunc(names, func(name string) bool { return name == "" }); len(names) > 0 {
				cell := strings.NewReplacer("|", `\|`).Replace
				write("| `%s` | %s |\n", cell(strings.Join(names, "`, `")), strings.ReplaceAll(cell(f.Help), "<", "&lt;"))
			}
		}
	}
	write("%s\n## Flags of every command\n", referenceIntro)
	table(globalFields())
	open := actions.Lookup("open")
	write("\n## General flags\n\nEvery command that uses the browser takes these.\n")
	table(only(open.Fields(), func(f actions.Field) bool { return f.Common }))
	write("\n## Emulation flags\n")
	table(only(open.Fields(), func(f actions.Field) bool { return f.Emulation }))
	visit := only(actions.Describe[actions.Visit](actions.Spec{}).Fields(), isOwn)
	write("\n## Page flags\n\nEvery command that observes an optional URL takes these.\n")
	table(visit)
	for _, group := range groups() {
		write("\n## %s\n", group)
		for _, c := range commands() {
			if c.Group != group {
				continue
			}
			write("\n### `%s`\n\n%s.", c.Usage(), strings.ReplaceAll(c.Summary, "<", "&lt;"))
			if c.Aliases != nil {
				write(" Also `%s`.", strings.Join(c.Aliases, "`, `"))
			}
			own := only(c.Fields(), isOwn)
			if rest := only(slices.Clone(own), func(f actions.Field) bool {
				return !slices.ContainsFunc(visit, func(v actions.Field) bool { return v.Help == f.Help })
			}); len(own)-len(rest) == len(visit) {
				own = rest
				write(" It takes the page flags and the emulation flags.")
			} else if slices.ContainsFunc(c.Fields(), func(f actions.Field) bool { return f.Emulation }) {
				write(" It takes the emulation flags.")
			}
			write("\n")
			table(own)
			if c.Examples != nil {
				write("\n```sh\n%s %s\n```\n", program, strings.Join(c.Examples, "\n"+program+" "))
			}
		}
	}
	write("\n## Error codes\n\n| Code | Meaning |\n|---|---|\n")
	for _, code := range slices.Sorted(maps.Keys(fault.Meanings())) {
		write("| `%s` | %s |\n", code, fault.Meanings()[code])
	}
	return page.String()
}

func TestReferenceIsCurrent(t *testing.T) {
	const path = "../../docs/reference.md"
	if *update {
		if err := os.WriteFile(path, []byte(reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != reference() {
		t.Errorf("docs/reference.md is out of date (%v): run go test ./internal/cli -update", err)
	}
}

func TestEveryCommandIsDescribedAndItsExamplesParse(t *testing.T) {
	names := map[string]bool{}
	for _, c := range commands() {
		if c.Summary == "" || !slices.Contains(groups(), c.Group) {
			t.Errorf("%s lacks a summary or a group", c.Name)
		}
		for _, name := range append([]string{c.Name}, c.Aliases...) {
			if names[name] {
				t.Errorf("two commands are called %s", name)
			}
			names[name] = true
		}
		for _, f := range c.Fields() {
			if f.Help == "" {
				t.Errorf("%s: %s has no help", c.Name, f.Name)
			}
		}
		for _, example := range c.Examples {
			args, err := shellwords.Parse(example)
			inv := &invocation{Process: Process{Stdin: strings.NewReader("")}}
			if err == nil {
				_, err = inv.parse(args)
			}
			if err != nil {
				t.Errorf("%s: %v", example, err)
			}
		}
	}
}
