package cli

import (
	"flag"
	"io"
	"os"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// flagGroup is fields and the struct that their values go into.
type flagGroup struct {
	fields []actions.Field
	into   any
}

// flagValues collects a list flag's values as they are, commas included.
type flagValues []string

func (w *flagValues) Set(word string) error { *w = append(*w, word); return nil }

func (w *flagValues) String() string { return "" }

func libraryFlag(f actions.Field) urfave.Flag {
	switch {
	case f.IsSwitch():
		return &urfave.BoolFlag{Name: f.Flag}
	case f.IsList():
		return &urfave.GenericFlag{Name: f.Flag, Value: &flagValues{}}
	}
	return &urfave.StringFlag{Name: f.Flag}
}

// parseFlags does without the library's App.Run, whose help templates make the linker keep every
// exported method of every package: 3 MB.
func parseFlags(fields []actions.Field, args []string) (*urfave.Context, error) {
	set := flag.NewFlagSet(program, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	for _, f := range fields {
		if err := libraryFlag(f).Apply(set); err != nil {
			return nil, err
		}
	}
	if err := set.Parse(args); err != nil {
		return nil, fault.New(fault.Usage, "%w", err).WithHint("a switch stands alone, or takes =true or =false")
	}
	return urfave.NewContext(nil, set, nil), nil
}

func (inv *invocation) setFlags(groups []flagGroup, args []string) error {
	// A command's own flag hides a general one of the same name.
	owners := map[string]any{}
	var flags []actions.Field
	for _, group := range groups {
		for _, f := range group.fields {
			if owners[f.Flag] == nil && slices.ContainsFunc(args, func(arg string) bool { name, _, _ := flagName(arg); return name == f.Flag }) {
				owners[f.Flag], flags = group.into, append(flags, f)
			}
		}
	}
	parsed, err := parseFlags(flags, args)
	if err != nil {
		return err
	}
	for _, group := range groups {
		for _, f := range group.fields {
			var given flagValues
			if owners[f.Flag] == group.into && parsed.IsSet(f.Flag) {
				if given = (flagValues{parsed.String(f.Flag)}); f.IsList() {
					given = *parsed.Generic(f.Flag).(*flagValues)
				}
			} else if f.Env != "" && group.into != &inv.flags && os.Getenv(f.Env) != "" && f.Value(group.into).IsZero() {
				given = flagValues{os.Getenv(f.Env)}
			}
			for _, word := range given {
				if err := f.Set(group.into, word); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
