package actions

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/model"
)

// taskActions are the operations that a task's model may run, each with the fields that it may set.
// A page may talk a model into anything, so none runs a script or touches a file or a cookie.
func taskActions() [][]string {
	return [][]string{
		{"open", "url"}, {"back"}, {"tab select", "id"},
		{"click", "target", "double", "dialog"}, {"hover", "target"}, {"check", "target"}, {"uncheck", "target"},
		{"fill", "target", "text", "submit"}, {"select", "target", "values"}, {"press", "key"}, {"scroll", "target", "to"},
		{"wait", "text", "textGone", "ms"}, {"snapshot", "find", "page"}, {"text", "target", "page"},
	}
}

// taskBrowser is a session as a task's model gets it.
type taskBrowser struct {
	c      *call
	common Common
	// mayPicture is off for a model without vision. wantsPicture holds for the next observation.
	mayPicture, wantsPicture bool
	steps                    int
}

func newTaskBrowser(c *call, mayPicture bool) *taskBrowser {
	b := &taskBrowser{c: c, common: c.forStep(), mayPicture: mayPicture}
	b.common.Reveal = false
	if b.common.Dialog = cmp.Or(c.Dialog, c.s.config().Dialog); b.common.Dialog == "manual" {
		b.common.Dialog = "dismiss" // Nobody would answer it.
	}
	return b
}

func (b *taskBrowser) describeActions() string {
	var lines []string
	for _, action := range taskActions() {
		op := Lookup(action[0])
		words := []string{"- " + op.Name + ": " + op.Summary + "."}
		for _, f := range op.Fields() {
			if slices.Contains(action[1:], f.Name) {
				words = append(words, describeField(f))
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	if b.mayPicture {
		lines = append(lines, "- screenshot: See a picture of the screen, with the refs drawn on, where the outline does not tell enough.")
	}
	return strings.Join(lines, "\n")
}

func describeField(f Field) string {
	name, meaning := f.Name, cmp.Or(strings.Join(f.Enum, " or "), f.Help)
	if f.Required {
		name += "*"
	}
	if f.Name == "dialog" {
		meaning = "accept, to say OK to a confirm dialog"
	}
	return fmt.Sprintf("%s (%s: %s)", name, typeSchema(f.Type)["type"], meaning)
}

// Observe adds a picture where the model asked for one, or where the outline is empty, as a canvas's is.
func (b *taskBrowser) Observe(ctx context.Context) (seen model.Observation, err error) {
	c := b.c
	outline, err := snapshotOp().callAs(ctx, c.s, c.caller, SnapshotInput{Common: b.common})
	if err != nil {
		return seen, err
	}
	seen.Text = strings.Join(append([]string{"title: " + outline.Title, "url: " + outline.URL, outline.Text}, outline.Notes...), "\n")
	if b.mayPicture && (b.wantsPicture || strings.TrimSpace(outline.Text) == "" && outline.URL != "about:blank") {
		seen.Pictures, _, err = c.picturesForModel(ctx, ScreenshotInput{NoFullPage: true, Annotate: true, Common: b.common})
	}
	b.wantsPicture = false
	return seen, err
}

func (b *taskBrowser) Act(ctx context.Context, action string, fields map[string]json.RawMessage) (model.Step, error) {
	step := model.Step{Action: fmt.Sprintf("%.40s", action), OK: true}
	b.steps++
	b.c.progress("step %d: %q", b.steps, step.Action)
	if action == "screenshot" && b.mayPicture {
		b.wantsPicture, step.Result = true, "the picture comes with the page"
		return step, nil
	}
	outcome := b.run(ctx, action, fields)
	if outcome.Err == nil {
		step.Result = strings.Join(append([]string{outcome.Result.String()}, outcome.Notes...), "\n")
		return step, nil
	}
	step.OK, step.Result = false, strings.TrimSpace(outcome.Err.Message+"\n"+outcome.Err.Hint)
	if ctx.Err() != nil || slices.Contains([]Code{fault.BrowserUnreachable, fault.BrowserUnresponsive, fault.SessionLost}, outcome.Err.Code) {
		return step, outcome.Err
	}
	return step, nil
}

func (b *taskBrowser) run(ctx context.Context, action string, fields map[string]json.RawMessage) Outcome {
	op := Lookup(strings.ReplaceAll(action, "_", " "))
	allowed := taskActions()
	i := slices.IndexFunc(allowed, func(known []string) bool { return op != nil && known[0] == op.Name })
	if i < 0 {
		return Outcome{Err: fault.New(fault.Usage, "there is no action %.40q", action)}
	}
	for name, value := range fields {
		if !slices.Contains(allowed[i][1:], name) {
			return Outcome{Err: fault.New(fault.Usage, "%s has no field %.40q", op.Name, name)}
		}
		if name == "dialog" && string(value) != `"accept"` {
			delete(fields, name)
		}
	}
	// The model's fields come last, and so replace the task's.
	given := map[string]json.RawMessage{}
	data, _ := json.Marshal(b.common)
	_ = json.Unmarshal(data, &given)
	maps.Copy(given, fields)
	data, _ = json.Marshal(given)
	input, err := op.Decode(data)
	if err != nil {
		return Outcome{Err: fault.From(err).WithHint("")}
	}
	caller := b.c.caller
	caller.Model = true
	outcome := op.Run(ctx, b.c.s, caller, input)
	if op.Name == "tab select" && outcome.Err == nil {
		b.common.Tab = ""
	}
	return outcome
}
