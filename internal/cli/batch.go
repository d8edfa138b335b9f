package cli

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mattn/go-shellwords"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/daemon"
	"github.com/vera-browser/vera-browser/internal/fault"
)

type batchInput struct {
	Timeout actions.Duration `json:"timeout,omitempty" help:"the bound on the whole batch; each line also has its own"`
}

// batchStep is a line of a batch, parsed.
type batchStep struct {
	line int
	*invocation
}

func batchCommand() command {
	return command{
		Operation: actions.Describe[batchInput](actions.Spec{
			Name: "batch", Group: "Session", Examples: []string{"batch < steps.txt"},
			Summary: "Run commands from standard input, a line each, and stop at the first failure",
		}),
		run: runBatch,
	}
}

func runBatch(ctx context.Context, inv *invocation) daemon.Reply {
	steps, err := parseBatch(inv)
	if err != nil {
		return failure(err)
	}
	if timeout := inv.input.(*batchInput).Timeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(timeout))
		defer cancel()
	}
	var envelopes [][]byte
	var whole daemon.Reply
	for i, step := range steps {
		reply := step.dispatch(ctx)
		switch {
		case inv.JSON:
			envelopes = append(envelopes, envelope(reply))
		case reply.Err == nil:
			step.print(reply)
		default:
			whole.Body, whole.Notes = reply.Body, reply.Notes
		}
		if reply.Err != nil {
			whole.Err = fault.From(fmt.Errorf("batch stopped at line %d, after %d of %d commands: %w", step.line, i, len(steps), reply.Err))
			break
		}
	}
	if inv.JSON {
		whole.Body = fmt.Appendf(nil, "[%s]", bytes.Join(envelopes, []byte(",")))
	}
	return whole
}

// parseBatch reads every line first, so that a slip in the last one does not leave the work half done.
func parseBatch(inv *invocation) (steps []batchStep, err error) {
	text, err := inv.readStdin()
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		step := batchStep{line: i + 1, invocation: &invocation{Process: inv.Process, options: inv.options}}
		step.Stdin = nil
		if err := step.parseLine(strings.TrimPrefix(line, program+" ")); err != nil {
			return nil, fmt.Errorf("batch, line %d (nothing has run): %w", step.line, err)
		}
		step.flags, step.JSON = inv.flags.With(step.flags), step.JSON || inv.JSON
		steps = append(steps, step)
	}
	if steps == nil {
		return nil, fault.New(fault.Usage, "batch: standard input holds no command").WithHint("printf 'open localhost:5173\\nsnapshot\\n' | %s batch", program)
	}
	return steps, nil
}

func (step batchStep) parseLine(line string) error {
	parser := shellwords.NewParser()
	parser.ParseEnv, parser.ParseBacktick = false, false
	args, err := parser.Parse(line)
	if err != nil || parser.Position >= 0 {
		return fault.New(fault.Usage, "its quotes do not pair up, or it has one of ( ) ; & | < > outside them").
			WithHint(`quote as in a shell: click "#pay >> text=Card"`)
	}
	shown, err := step.parse(args)
	if err == nil && (shown != "" || step.run != nil) {
		return fault.New(fault.Usage, "that command cannot be part of a batch").WithHint("run it on its own")
	}
	return err
}
