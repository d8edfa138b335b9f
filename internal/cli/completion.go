package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/daemon"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/presets"
)

// completeCommand is the hidden command that the shells' scripts call with the words so far.
const completeCommand = "__complete"

const (
	bashCompletion = `_vera_browser() { COMPREPLY=($(vera-browser __complete "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _vera_browser vera-browser`

	// As a file in fpath, the script is itself run for the first completion.
	zshCompletion = `#compdef vera-browser
_vera_browser() { compadd -- $(vera-browser __complete "${(@)words[2,CURRENT]}") || _files }
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _vera_browser vera-browser
if (( $+compstate )); then _vera_browser; fi`

	// The quotes keep a word that is still empty.
	fishCompletion = `function __vera_browser_words
    set -l partial (commandline -ct)
    vera-browser __complete (commandline -opc)[2..] "$partial"
end
complete -c vera-browser -a '(__vera_browser_words)'
complete -c vera-browser -f -n '__vera_browser_words | string length -q'`
)

type completionInput struct {
	Shell string `json:"shell" arg:"SHELL" enum:"bash,zsh,fish" help:"bash, zsh or fish"`
}

func completionCommand() command {
	return command{
		Operation: actions.Describe[completionInput](actions.Spec{
			Name: "completion", Group: "Operate", Summary: "Print the script that completes commands in a shell", Examples: []string{"completion bash"},
		}),
		run: func(_ context.Context, inv *invocation) daemon.Reply {
			inv.JSON = false
			script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[strings.ToLower(inv.input.(*completionInput).Shell)]
			if script == "" {
				return failure(fault.New(fault.Usage, "completion: that shell is unknown").WithHint("use bash, zsh or fish"))
			}
			return daemon.Reply{Body: []byte(script)}
		},
	}
}

// complete prints what the last of words could become.
func complete(words []string, out io.Writer) int {
	if len(words) == 0 {
		words = []string{""}
	}
	before, partial := words[:len(words)-1], words[len(words)-1]
	for _, candidate := range slices.Compact(slices.Sorted(slices.Values(candidates(before, partial)))) {
		if strings.HasPrefix(candidate, partial) {
			_, _ = fmt.Fprintln(out, candidate)
		}
	}
	return 0
}

func candidates(before []string, partial string) (found []string) {
	all := commands()
	fields, previous := globalFields(), ""
	current, _, _ := findCommand(all, before)
	if current.Operation != nil {
		fields = append(current.Fields(), fields...)
	}
	if len(before) > 0 {
		previous = before[len(before)-1]
	}
	if name, _, isFlag := flagName(previous); isFlag && findFlag(fields, name) != nil && !findFlag(fields, name).IsSwitch() {
		if name != "viewport" {
			return findFlag(fields, name).Enum
		}
		for _, device := range presets.Devices() {
			found = append(found, device.Name)
		}
		return found
	}
	for _, f := range fields {
		if strings.HasPrefix(partial, "-") && f.Flag != "" && f.Arg == "" {
			found = append(found, "--"+f.Flag)
		} else if f.Arg != "" && previous == current.Name {
			found = append(found, f.Enum...)
		}
	}
	for _, c := range all {
		if first, second, twoWords := strings.Cut(c.Name, " "); twoWords && first == previous {
			found = append(found, second)
		} else if current.Operation == nil && !slices.ContainsFunc(all, func(c command) bool { return strings.HasPrefix(c.Name, previous+" ") }) {
			found = append(found, first)
		}
	}
	return found
}
