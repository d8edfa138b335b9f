package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// pastResultChars is how much of an earlier step's result stays in the prompt. The latest is given whole.
const pastResultChars = 1500

const taskPrompt = `You carry out the user's task in a web browser, one step at a time. Each turn you get the task, your steps so far with their results, and the page as it is now.
Answer with one JSON object and nothing else, such as {"action":"click","target":"e5","note":"what you will need to remember"}.
A target is a ref from the page, such as e5. Do only what the task asks. The actions and their fields (* is required):
%s
- done: answer* (the result for the user). Use it only once the page shows that the task is done.
- give_up: reason*. Use it where the task cannot be done.
` + FenceRule

// Browser is what a task works on.
type Browser interface {
	// Observe returns the page as it is now.
	Observe(ctx context.Context) (Observation, error)
	// Act runs one action. A step that failed, but after which the task can go on, is not an error.
	Act(ctx context.Context, action string, fields map[string]json.RawMessage) (Step, error)
}

// Observation is a page's outline, and pictures of it where they help.
type Observation struct {
	Text     string
	Pictures []Image
}

// Step is one action of a task, and what came of it.
type Step struct {
	Action string `json:"action"`
	OK     bool   `json:"ok"`
	Result string `json:"result"`
	// said is the model's own words, which may hold a password.
	said string
}

// Task is an instruction to carry out.
type Task struct {
	Instruction string
	// Actions describes what Browser can do, a line each.
	Actions  string
	MaxSteps int
	Browser  Browser
}

// Carry works at a task until the model says that it is done. After the last step that it
// may take, the model sees the page once more, to give its answer.
func (m *Meter) Carry(ctx context.Context, task Task) (answer string, steps []Step, err error) {
	for steps = []Step{}; ; {
		page, err := task.Browser.Observe(ctx)
		if err != nil {
			return "", steps, err
		}
		reply, err := m.ask(ctx, Request{
			System: fmt.Sprintf(taskPrompt, task.Actions), JSON: true,
			Messages: []Message{{Role: "user", Text: task.turn(steps, page.Text), Images: page.Pictures}},
		})
		if err != nil {
			return "", steps, err
		}
		action, fields, misread := readAction(reply.Text)
		step := Step{Action: "none"}
		switch {
		case action == "done" && misread == nil:
			return asText(fields["answer"]), steps, nil
		case action == "give_up":
			return "", steps, fault.New(fault.ModelFailed, "the model gave up: %.500s", cmp.Or(asText(fields["reason"]), "it gave no reason")).
				WithHint("its steps so far have happened; see the page with `snapshot`")
		case len(steps) >= task.MaxSteps:
			return "", steps, fault.New(fault.ModelFailed, "the task is not done after %d steps", len(steps)).
				WithHint("those steps have happened; see the page with `snapshot`, and give what is left a higher --max-steps")
		case misread != nil:
			step.Result = misread.Error()
		default:
			step, err = task.Browser.Act(ctx, action, fields)
		}
		step.said = fmt.Sprintf("%.*s", pastResultChars, bareJSON(reply.Text))
		if steps = append(steps, step); err != nil {
			return "", steps, err
		}
	}
}

// turn fences the model's earlier words too: a note may quote the page.
func (t Task) turn(steps []Step, page string) string {
	var history strings.Builder
	for i, step := range steps {
		result, verdict := step.Result, "failed"
		if i < len(steps)-1 {
			result = fmt.Sprintf("%.*s", pastResultChars, result)
		}
		if step.OK {
			verdict = "ok"
		}
		fmt.Fprintf(&history, "%d. %s\n%s: %s\n", i+1, step.said, verdict, result)
	}
	left := fmt.Sprintf("Steps left: %d.", t.MaxSteps-len(steps))
	if len(steps) >= t.MaxSteps {
		left = "No steps are left: answer with done or give_up."
	}
	return fmt.Sprintf("The task: %s\n\nYour steps so far:\n%s\n\nThe page now:\n%s\n\n%s",
		t.Instruction, Fence(cmp.Or(strings.TrimSpace(history.String()), "none")), Fence(page), left)
}

func readAction(text string) (action string, fields map[string]json.RawMessage, err error) {
	if json.Unmarshal([]byte(bareJSON(text)), &fields) != nil || asText(fields["action"]) == "" {
		return "", nil, errors.New(`the answer is not one JSON object with an "action"`)
	}
	if action = asText(fields["action"]); action == "done" && asText(fields["answer"]) == "" {
		return action, nil, errors.New(`done needs an "answer"`)
	}
	// A null is a field left out: taken as an empty text, it would clear an input.
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		return name == "action" || name == "note" || string(value) == "null"
	})
	return action, fields, nil
}

// asText is a JSON string's text, and any other value's JSON.
func asText(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
