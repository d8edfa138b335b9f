package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/textfile"
)

func optionFields() []actions.Field { return actions.Describe[options](actions.Spec{}).Fields() }

func globalFields() []actions.Field { return append(optionFields(), actions.ConfigFields()...) }

// parse fills the invocation from args. It returns a text instead where they ask for help or the version.
func (inv *invocation) parse(args []string) (shown string, err error) {
	beforeText := args[:slices.Index(append(slices.Clip(args), "--"), "--")]
	inv.JSON = inv.JSON || slices.Contains(beforeText, "--json") // so that a usage error gets its envelope
	if len(args) > 0 && args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	if len(args) == 1 && slices.Contains([]string{"--version", "-v", "-V", "version"}, args[0]) {
		return program + " " + inv.Version, nil
	}
	all := commands()
	if inv.command, args, err = findCommand(all, args); err != nil {
		return "", err
	} else if inv.Operation == nil && (slices.Contains(args, "--help") || slices.Contains(args, "-h")) {
		return overview(all), nil
	} else if inv.Operation == nil {
		return "", fault.New(fault.Usage, "no command is given").WithHint("try `%s screenshot localhost:5173`; `%s help` lists the commands", program, program)
	}
	inv.input, inv.env = inv.NewInput(), actions.ConfigFromEnv()
	groups := []flagGroup{{inv.Fields(), inv.input}, {optionFields(), &inv.options}, {actions.ConfigFields(), &inv.flags}}
	flags, words, err := separate(inv.Operation, slices.Concat(groups[0].fields, groups[1].fields, groups[2].fields), args)
	if err != nil {
		return "", err
	}
	if slices.Contains(flags, "--help") {
		return commandHelp(inv.command), nil
	}
	if err := inv.setFlags(groups, flags); err != nil {
		return "", fmt.Errorf("%s: %w", inv.Name, err)
	}
	if err := inv.setWords(groups[0].fields, words); err != nil {
		return "", err
	}
	if inv.Scope == actions.AnySession {
		return "", nil // status and close always work.
	}
	return "", cmp.Or(inv.env.Check(), inv.flags.Check())
}

// setWords sets the positional arguments, and what comes from standard input.
func (inv *invocation) setWords(fields []actions.Field, words []string) error {
	for _, f := range fields {
		if f.Stdin == "json" && (len(words) == 0 || slices.Equal(words, []string{"-"})) && f.Value(inv.input).IsZero() && !isTerminal(inv.Stdin) {
			text, err := inv.readStdin()
			if words = nil; err == nil && strings.TrimSpace(text) != "" {
				err = f.Set(inv.input, text)
			}
			if err != nil {
				return err
			}
		}
	}
	if err := inv.SetWords(inv.input, words); err != nil {
		return err
	}
	for _, f := range fields {
		if f.Stdin == "dash" && f.Value(inv.input).String() == "-" {
			text, err := inv.readStdin()
			if err != nil {
				return err
			}
			// The last line break is the one that echo adds.
			f.Value(inv.input).SetString(strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))
		}
	}
	return nil
}

func (inv *invocation) readStdin() (string, error) {
	if inv.Stdin == nil {
		return "", fault.New(fault.Usage, "%s: standard input holds the batch itself", inv.Name).WithHint("put the text on the line, in quotes")
	}
	return textfile.Decode(inv.Stdin, "standard input")
}
