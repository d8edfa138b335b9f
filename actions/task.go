package actions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/model"
)

const (
	taskTimeout      = 10 * time.Minute
	defaultTaskSteps = 8
	mostTaskSteps    = 100
)

// TaskInput is the input of Task.
type TaskInput struct {
	URL         string `json:"url,omitempty" arg:"URL" help:"a page to open first; by default the task starts on the current tab"`
	Instruction string `json:"instruction" arg:"INSTRUCTION" stdin:"dash" help:"what to do, in words"`
	MaxSteps    int    `json:"maxSteps,omitempty" help:"the most actions (default 8, at most 100)"`
	NoPictures  bool   `json:"noPictures,omitempty" help:"send no pictures, for a model without vision"`
	Common
}

// TaskStep is one action of a task: its Action's name, whether it was OK, and its Result.
type TaskStep = model.Step

// TaskResult is a task's answer and its steps. A task that failed has steps too.
type TaskResult struct {
	Answer  string     `json:"answer"`
	Steps   []TaskStep `json:"steps"`
	Seconds float64    `json:"seconds"`
	Usage   ModelUsage `json:"usage"`
	Report
}

func (r TaskResult) String() string {
	var lines []string
	for i, step := range r.Steps {
		first, _, _ := strings.Cut(step.Result, "\n")
		if !step.OK {
			first = "failed: " + first
		}
		lines = append(lines, fmt.Sprintf("%d. %s: %s", i+1, step.Action, first))
	}
	return strings.TrimSpace(strings.Join(append(lines, r.Answer), "\n"))
}

// Task has a model carry out an instruction in the session, with a model's rights. Giving up is a failure.
func (s *Session) Task(ctx context.Context, in TaskInput) (TaskResult, error) {
	return taskOp().call(ctx, s, in)
}

func taskOp() declaration[TaskInput, TaskResult] {
	return declaration[TaskInput, TaskResult]{
		Spec: Spec{
			Name: "task", Group: "Act", Scope: StartsSession, Timeout: taskTimeout, Summary: "Have a model carry out an instruction, step by step",
			Examples: []string{`task "Put the cheapest tea in the cart"`, `task localhost:5173 "Sign up as Ada" --max-steps 12`},
		},
		words: func(in *TaskInput, words []string) ([]string, error) {
			return takeInstruction(&in.Instruction, words), nil
		},
		handle: task,
	}
}

func task(ctx context.Context, c *call, in *TaskInput) (result TaskResult, err error) {
	switch {
	case strings.TrimSpace(in.Instruction) == "":
		return result, fault.New(fault.Usage, "the instruction is empty").WithHint("say what to do, in words")
	case in.MaxSteps < 0 || in.MaxSteps > mostTaskSteps:
		return result, fault.New(fault.Usage, "--max-steps cannot be %d", in.MaxSteps).WithHint("give 1 to %d", mostTaskSteps)
	}
	began, browser := time.Now(), newTaskBrowser(c, !in.NoPictures)
	result.Usage, err = c.withModel(func(meter *model.Meter) (err error) {
		if in.URL != "" {
			opened, err := openOp().callAs(ctx, c.s, c.caller, OpenInput{URL: in.URL, Common: browser.common})
			if c.noteAll(opened.Notes); err != nil {
				return err
			}
		}
		result.Answer, result.Steps, err = meter.Carry(ctx, model.Task{
			Instruction: in.Instruction, Actions: browser.describeActions(), MaxSteps: cmp.Or(in.MaxSteps, defaultTaskSteps), Browser: browser,
		})
		return err
	})
	for i, step := range result.Steps {
		result.Steps[i].Result = fmt.Sprintf("%.300s", step.Result)
	}
	result.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	return result, err
}
