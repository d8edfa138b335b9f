//go:build linux

package main

import (
	"slices"
	"strings"
)

// object is a JSON input. In its strings, and in a command's words, {url} is the page, {n} the turn,
// {bit} its parity, {out} a file without its extension, and {file} one to upload.
type object = map[string]any

// step is an operation of ours, or an MCP tool, with its input.
type step struct {
	name  string
	input object
}

// do returns one step, with pairs of a field's name and value.
func do(name string, fields ...any) []step {
	input := object{}
	for pair := range slices.Chunk(fields, 2) {
		input[pair[0].(string)] = pair[1]
	}
	return []step{{name, input}}
}

func then(steps ...[]step) []step { return slices.Concat(steps...) }

// lines splits command lines at spaces. An underscore stands for a space inside a word.
func lines(typed ...string) (commands [][]string) {
	for _, line := range typed {
		words := strings.Fields(line)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "_", " ")
		}
		commands = append(commands, words)
	}
	return commands
}

// work is one job, in each contender's terms. A contender without terms sits it out.
type work struct {
	name  string
	pages []string
	// passing work brings its own page; the rest runs on an open one.
	passing bool
	// sized work also reports its output's length.
	sized bool

	// ours serves our CLI and Go, and our MCP server where there are no tools.
	ours []step
	// typed is for the commands that only our CLI has, with stdin for their input.
	typed [][]string
	stdin string
	// tools have Playwright MCP's names, which our default set shares. ourTools are ours alone.
	tools, ourTools []step
	agent           [][]string
	// playwright names a function in playwright.mjs.
	playwright string
	// newProcess has a peer start from nothing, as our CLI does where no session is running.
	newProcess bool
	raw        func(*rawTab, turn) (string, error)
}

// commands is how many of ours the work takes.
func (w work) commands() int { return max(1, len(w.ours), len(w.typed)) }

var (
	small      = []string{"small"}
	twoSizes   = []string{"small", "large"}
	threeSizes = []string{"small", "large", "huge"}
)

func works() []work { return slices.Concat(observing(), navigating(), acting(), keeping()) }
