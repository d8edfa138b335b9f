// Package cli derives the command line from the catalog.
package cli

import (
	"context"
	"io"
	"slices"
	"sync"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/daemon"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/shortcut"
)

const program = "vera-browser"

// Process is what the command line needs of the process around it.
type Process struct {
	Version        string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// command is an operation of the catalog, or one of the command line's own.
type command struct {
	*actions.Operation
	// run is nil for an operation of the catalog.
	run func(context.Context, *invocation) daemon.Reply
}

// invocation is one parsed command line.
type invocation struct {
	Process
	command
	input any
	// flags and env are the session's settings, by where they were named.
	flags, env actions.Config
	options
}

// options are the flags of every command that belong to the command line alone.
type options struct {
	Session string `json:"session,omitempty" env:"SESSION" help:"the session's name; sessions share nothing (default \"default\")"`
	JSON    bool   `json:"json,omitempty" help:"print one JSON envelope on stdout"`
}

// config is the session's settings.
func (inv *invocation) config() actions.Config { return inv.env.With(inv.flags) }

// catalog is kept, since a session's process parses line after line.
var catalog = sync.OnceValue(actions.Catalog)

func commands() []command {
	var all []command
	for _, op := range catalog() {
		all = append(all, command{Operation: op})
	}
	return slices.Concat(all, []command{sessionsCommand(), batchCommand()}, serveCommands(), []command{completionCommand()})
}

// Main runs a command line, without the program's name, and returns the exit status.
func Main(ctx context.Context, args []string, process Process) int {
	switch {
	case len(args) == 3 && args[0] == daemon.ServeCommand:
		return serveSession(ctx, daemon.Place{Folder: args[1], Name: args[2]}, process)
	case len(args) > 0 && args[0] == completeCommand:
		return complete(args[1:], process.Stdout)
	}
	inv := &invocation{Process: process}
	shown, err := inv.parse(args)
	switch {
	case err != nil:
		return inv.print(failure(err))
	case shown != "":
		inv.JSON = false
		return inv.print(daemon.Reply{Body: []byte(shown)})
	case inv.run != nil:
		return inv.print(inv.run(ctx, inv))
	}
	if waiting := shortcut.Unanswered(); waiting != nil && inv.takesShortcut() {
		if status, finished := inv.finishShortcut(ctx, waiting); finished {
			return status
		}
	}
	return inv.print(inv.dispatch(ctx))
}

func failure(err error) daemon.Reply {
	if err == nil {
		return daemon.Reply{}
	}
	return daemon.Reply{Err: fault.From(err)}
}

// serveSession is the background process. Its starter waits for stdout to close, and takes anything on it as a complaint.
func serveSession(ctx context.Context, place daemon.Place, process Process) int {
	complaints := process.Stdout
	err := daemon.Serve(ctx, place, interpreter(place), func() {
		complaints = process.Stderr
		if stdout, ok := process.Stdout.(io.Closer); ok {
			_ = stdout.Close()
		}
	})
	if err != nil {
		_, _ = io.WriteString(complaints, err.Error()+"\n")
		return 1
	}
	return 0
}
