package cli

import (
	"bytes"
	"context"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/daemon"
	"github.com/vera-browser/vera-browser/internal/shortcut"
)

// takesShortcut reports whether the session's process may run a parsed line in the caller's stead.
// It could not find a state file by its relative path.
func (inv *invocation) takesShortcut() bool {
	_, fresh := inv.Passing(inv.input)
	inSession := inv.Scope == actions.InSession || inv.Scope == actions.StartsSession || inv.Name == "status"
	return inv.run == nil && !fresh && inSession && inv.config().State == ""
}

// interpreter runs in the process of the session at place, whose environment is the caller's.
// A line that needs standard input does not parse here.
func interpreter(place daemon.Place) daemon.Interpreter {
	return func(line shortcut.Line, run func(daemon.Request) daemon.Reply) shortcut.Answer {
		declined := shortcut.Answer{Declined: true}
		var stdout, stderr bytes.Buffer
		inv := &invocation{Process: Process{Stdout: &stdout, Stderr: &stderr}}
		answer := func(reply daemon.Reply) shortcut.Answer {
			status := inv.print(reply)
			return shortcut.Answer{Status: status, Stdout: stdout.Bytes(), Stderr: stderr.Bytes()}
		}
		if shown, err := inv.parse(line.Args); err != nil || shown != "" {
			return declined
		}
		switch meant, _ := inv.place(); {
		case meant != place:
			return declined
		case inv.Name == "sessions":
			// It changes nothing, so a caller that tires of waiting can ask for itself.
			return answer(inv.run(context.Background(), inv))
		case !inv.takesShortcut() || line.Dir == "":
			return declined
		}
		caller, _ := inv.caller()
		caller.Dir = line.Dir
		request, err := inv.request(caller)
		if err != nil {
			return declined
		}
		reply := run(request)
		if reply.Retry {
			return declined
		}
		return answer(reply)
	}
}

// finishShortcut prints the answer to a line that is on its way. It reports false where the command has not run.
func (inv *invocation) finishShortcut(ctx context.Context, waiting *shortcut.Waiting) (status int, finished bool) {
	ctx, cancel := inv.awaitingAnswer(ctx)
	defer cancel()
	answer, err := daemon.Await(ctx, waiting)
	if err != nil {
		return inv.print(failure(err)), true
	}
	if !inv.write(answer.Stdout) {
		return 1, true
	}
	_, _ = inv.Stderr.Write(answer.Stderr)
	return answer.Status, !answer.Declined
}
