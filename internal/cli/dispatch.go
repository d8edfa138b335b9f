package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/daemon"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// answerMargin is how long past a command's timeout the session's process gets to say so itself.
const answerMargin = 8 * time.Second

// dispatch runs an operation of the catalog: in the session's process where that is running or
// must be started, and otherwise here.
func (inv *invocation) dispatch(ctx context.Context) daemon.Reply {
	caller, clearProgress := inv.caller()
	defer clearProgress()
	return inv.dispatchAs(ctx, caller)
}

func (inv *invocation) dispatchAs(ctx context.Context, caller actions.Caller) daemon.Reply {
	place, err := inv.place()
	if err != nil {
		return failure(err)
	}
	if inv.Name == "close" {
		// A close may take long, to encode a recording, so a status tells whether the process is alive.
		if _, err := inv.askStatus(ctx, place); fault.Is(err, fault.Timeout) && place.Kill() == nil {
			notes := []string{"the session's process did not answer, and was killed"}
			return daemon.Render(actions.Outcome{Result: actions.CloseResult{Closed: true}, Notes: notes}, inv.JSON)
		}
	}
	if _, fresh := inv.Passing(inv.input); !fresh && inv.Scope != actions.NoSession {
		reply, err := inv.send(ctx, place, caller)
		if !errors.Is(err, daemon.ErrNotRunning) {
			return reply
		}
	}
	session := actions.New(inv.config())
	reply := daemon.Render(inv.Run(ctx, session, caller, inv.input), inv.JSON)
	_ = session.Close() // It holds at most a local Chrome: a passing call has saved its own profile.
	return reply
}

func (inv *invocation) place() (daemon.Place, error) {
	return daemon.Locate(inv.env.Home, cmp.Or(inv.Session, "default"))
}

func (inv *invocation) send(ctx context.Context, place daemon.Place, caller actions.Caller) (daemon.Reply, error) {
	request, err := inv.request(caller)
	if err != nil {
		return failure(err), err
	}
	ctx, cancel := inv.awaitingAnswer(ctx)
	defer cancel()
	reply, err := place.Send(ctx, request, inv.Scope == actions.StartsSession)
	if err != nil {
		reply.Err = fault.From(err)
	}
	return reply, err
}

func (inv *invocation) request(caller actions.Caller) (daemon.Request, error) {
	input, err := json.Marshal(inv.input)
	return daemon.Request{Operation: inv.Name, Input: input, Caller: caller, Flags: inv.flags, Env: inv.env, JSON: inv.JSON}, err
}

// awaitingAnswer bounds the wait for the session's process.
func (inv *invocation) awaitingAnswer(ctx context.Context) (context.Context, context.CancelFunc) {
	if timeout := inv.TimeoutOf(inv.input); timeout > 0 || inv.Name == "status" {
		return context.WithTimeout(ctx, timeout+answerMargin)
	}
	return context.WithCancel(ctx)
}

func (inv *invocation) askStatus(ctx context.Context, place daemon.Place) (status actions.StatusResult, err error) {
	ask := &invocation{command: command{Operation: actions.Lookup("status")}, input: &actions.StatusInput{}, options: options{JSON: true}, env: inv.env}
	reply, err := ask.send(ctx, place, actions.Caller{})
	if err == nil {
		err = json.Unmarshal(reply.Body, &status)
	}
	return status, err
}

// caller describes this process. Progress shows on a terminal only, in one line that wipe clears.
func (inv *invocation) caller() (caller actions.Caller, wipe func()) {
	caller = actions.Caller{TempDir: os.TempDir(), Env: map[string]string{}}
	caller.Dir, _ = os.Getwd()
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "VERA_BROWSER_") {
			caller.Env[name] = value
		}
	}
	caller.Env["PATH"] = os.Getenv("PATH")
	if !isTerminal(inv.Stderr) {
		return caller, func() {}
	}
	caller.Progress = func(message string) { _, _ = inv.Stderr.Write([]byte("\r\x1b[K" + oneLine(message))) }
	return caller, func() { caller.Progress("") }
}
