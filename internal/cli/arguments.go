package cli

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// flagName returns the name in --name, --name=value or -n. A negative number, a lone dash and a phrase are not flags.
func flagName(arg string) (name string, hasValue, isFlag bool) {
	name, _, hasValue = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(arg, "-"), "-"), "=")
	startsWithLetter := name != "" && name[0]|0x20 >= 'a' && name[0]|0x20 <= 'z'
	return name, hasValue, strings.HasPrefix(arg, "-") && startsWithLetter && !strings.ContainsAny(name, " \n")
}

func findFlag(fields []actions.Field, name string) *actions.Field {
	for i, f := range fields {
		if f.Flag != "" && (f.Flag == name || f.Name == name || slices.Contains(f.Aliases, name)) {
			return &fields[i]
		}
	}
	return nil
}

// takesValue reports whether a flag that comes before the command's name uses up the next word.
func takesValue(all []command, name string) bool {
	field := findFlag(globalFields(), name)
	for i := 0; field == nil && i < len(all); i++ {
		field = findFlag(all[i].Fields(), name)
	}
	return field != nil && !field.IsSwitch()
}

// findCommand takes the command's one or two words out of args. It returns no command where args name none.
func findCommand(all []command, args []string) (found command, rest []string, err error) {
	named := func(name string) int {
		return slices.IndexFunc(all, func(c command) bool { return c.Name == name || slices.Contains(c.Aliases, name) })
	}
	var at []int
	for i := 0; i < len(args) && len(at) < 2 && args[i] != "--"; i++ {
		if name, hasValue, isFlag := flagName(args[i]); !isFlag {
			at = append(at, i)
		} else if !hasValue && takesValue(all, name) {
			i++
		}
	}
	for count := len(at); count > 0; count-- {
		var words []string
		rest = slices.Clone(args)
		for _, i := range slices.Backward(at[:count]) {
			words, rest = append([]string{strings.ToLower(args[i])}, words...), slices.Delete(rest, i, i+1)
		}
		if i := named(strings.Join(words, " ")); i >= 0 {
			return all[i], rest, nil
		} else if count == 1 {
			return found, args, unknownCommand(all, args[at[0]])
		}
	}
	return found, args, nil
}

// separate splits args into flags, each as --name or --name=value, and positional words.
// The CLI library would take the first word for the end of the flags.
func separate(op *actions.Operation, fields []actions.Field, args []string) (flags, words []string, err error) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return flags, append(words, args[i+1:]...), nil
		}
		name, hasValue, isFlag := flagName(args[i])
		if !isFlag {
			words = append(words, args[i])
			continue
		}
		if name == "help" || name == "h" {
			return []string{"--help"}, nil, nil
		}
		field := findFlag(fields, name)
		switch {
		case field == nil:
			return nil, nil, unknownFlag(op, fields, name)
		case hasValue:
			_, value, _ := strings.Cut(args[i], "=")
			flags = append(flags, "--"+field.Flag+"="+value)
		case field.IsSwitch():
			flags = append(flags, "--"+field.Flag)
		case i+1 == len(args):
			return nil, nil, fault.New(fault.Usage, "%s: --%s needs a value", op.Name, field.Flag).WithHint("%s", field.Help)
		default:
			i++
			flags = append(flags, "--"+field.Flag+"="+args[i])
		}
	}
	return flags, words, nil
}

func closest(word string, known []string) (best string) {
	score := 0.8
	for _, candidate := range known {
		if s := smetrics.JaroWinkler(strings.ToLower(word), candidate, 0.7, 4); s > score {
			best, score = candidate, s
		}
	}
	return best
}

func unknownFlag(op *actions.Operation, fields []actions.Field, name string) error {
	var known []string
	for _, f := range fields {
		known = append(known, f.Flag)
	}
	err := fault.New(fault.Usage, "%s has no flag --%.40s", op.Name, name)
	if guess := closest(name, known); guess != "" {
		return err.WithHint("did you mean --%s? `%s %s --help` lists the flags", guess, program, op.Name)
	}
	return err.WithHint("`%s %s --help` lists the flags; put -- before a text that starts with a dash", program, op.Name)
}

// otherToolsVerbs gives our line for what agents know from other tools.
func otherToolsVerbs() map[string]string {
	return map[string]string{
		"dblclick": "click TARGET --double", "tap": "click TARGET", "key": "press KEY", "scrollintoview": "scroll TARGET",
		"is": "get visible TARGET", "find": "snapshot --find TEXT", "set": "emulate --viewport iphone-se", "viewport": "emulate --viewport iphone-se",
		"title": "get title", "url": "get url", "errors": "console --level error", "logs": "console", "sleep": "wait 2000",
		"install": "health", "doctor": "health", "start": "open URL", "stop": "close", "markdown": "text", "read": "text", "session": "sessions",
	}
}

func unknownCommand(all []command, word string) error {
	var known, family []string
	for _, c := range all {
		known = append(known, c.Name)
		if strings.HasPrefix(c.Name, word+" ") {
			family = append(family, c.Usage())
		}
	}
	err := fault.New(fault.Usage, "there is no command %.40q", word)
	switch line, guess := otherToolsVerbs()[word], closest(word, known); {
	case family != nil:
		return fault.New(fault.Usage, "%s needs a second word", word).WithHint("use one of: %s", strings.Join(family, "; "))
	case line != "":
		return err.WithHint("%s %s", program, line)
	case strings.ContainsAny(word, ".:/"):
		return err.WithHint("%s open URL, or %s screenshot URL", program, program)
	case guess != "":
		return err.WithHint("did you mean `%s`? `%s help` lists the commands", guess, program)
	}
	return err.WithHint("`%s help` lists the commands", program)
}
