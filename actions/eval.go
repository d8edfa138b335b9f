package actions

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
	"github.com/vera-browser/vera-browser/internal/textfile"
)

var errScriptStopped = &Error{
	Code: fault.Timeout, Message: "the script kept the page busy until the time ran out, and was stopped",
	Hint: "look for an endless loop, or raise --timeout",
}

// EvalInput is the input of Eval.
type EvalInput struct {
	Visit
	Script     string `json:"script,omitempty" stdin:"dash" help:"an expression, statements or a function; it may use await"`
	ScriptFile string `json:"scriptFile,omitempty" path:"in" help:"a file that holds the script"`
	Target     string `json:"target,omitempty" help:"an element to pass to the script, which is then a function"`
	Common
}

// EvalResult is a script's result. As JSON it is that value alone.
type EvalResult struct {
	Value json.RawMessage
	Report
}

func (r EvalResult) String() string { return string(r.Value) }

// MarshalJSON implements [json.Marshaler].
func (r EvalResult) MarshalJSON() ([]byte, error) { return r.Value.MarshalJSON() }

// Eval runs a script among the page's globals.
func (s *Session) Eval(ctx context.Context, in EvalInput) (EvalResult, error) {
	return evalOp().call(ctx, s, in)
}

func evalOp() declaration[EvalInput, EvalResult] {
	return declaration[EvalInput, EvalResult]{
		Spec: Spec{
			Name: "eval", Aliases: []string{"evaluate"}, Group: "Observe", Timeout: loadTimeout, Verbatim: true,
			Summary:  "Run JavaScript in the page and print the result as JSON",
			Examples: []string{"eval localhost:5173 --script document.title", "eval 'el => el.textContent' --target h1"},
		},
		words: func(in *EvalInput, words []string) ([]string, error) {
			if last := len(words) - 1; last >= 0 && in.Script == "" && in.ScriptFile == "" {
				in.Script, words = words[last], words[:last]
			}
			return words, nil
		},
		handle: evaluate,
	}
}

func evaluate(ctx context.Context, c *call, in *EvalInput) (result EvalResult, err error) {
	script := in.Script
	if in.ScriptFile != "" && script == "" {
		if script, err = textfile.Read(in.ScriptFile); err != nil {
			return result, err
		}
	} else if in.ScriptFile != "" {
		return result, fault.New(fault.Usage, "it has both --script and --script-file").WithHint("give one of them")
	}
	if trimmed := strings.TrimSpace(script); trimmed == "" || looksLikeURL(trimmed) {
		return result, fault.New(fault.Usage, "the script is missing").WithHint("vera-browser eval [URL] --script 'document.title'")
	}
	plan, err := target.ParseOptional(in.Target)
	if err != nil {
		return result, err
	}
	err = c.observe(ctx, in.Visit, func(ctx context.Context, tab *page.Tab) error {
		return withElement(ctx, tab, plan, func(frame *page.Frame, element page.Object) (err error) {
			started := tab.Ping(ctx)
			result.Value, err = frame.Evaluate(ctx, script, element)
			switch {
			case err == nil || ctx.Err() == nil || tab.OpenDialog() != nil:
				return err
			case silent(started):
				return fmt.Errorf("the script may yet run: %w", ctx.Err())
			case tab.InterruptIfBusy(context.WithoutCancel(ctx)):
				return errScriptStopped
			}
			return fmt.Errorf("waiting for the script's promise: %w", ctx.Err())
		})
	})
	return result, err
}

// looksLikeURL catches a lone URL, which would parse as a label and run with no error.
func looksLikeURL(script string) bool {
	return !strings.ContainsAny(script, " \n") &&
		(strings.HasPrefix(script, "http://") || strings.HasPrefix(script, "https://") || strings.HasPrefix(script, "localhost:"))
}
