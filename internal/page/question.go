package page

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Question is a call of a page function that is to see the page once it has settled.
// The function must not be async, and may be called more than once.
type Question struct {
	frame    *Frame
	script   *Script
	function string
	args     []any
	answer   *Pending
}

// Question prepares a call for Activity.Settle, which spares it a round trip of its own. The arguments are passed as JSON.
func (f *Frame) Question(script *Script, function string, args ...any) *Question {
	return &Question{frame: f, script: script, function: function, args: append([]any{}, args...)}
}

// Ask sends the question, unless that has been done.
func (q *Question) Ask(ctx context.Context) *Pending {
	if q.answer == nil {
		q.answer = q.frame.Start(ctx, q.script, q.function, q.args...)
	}
	return q.answer
}

// Answered reports whether the answer has come with the settling, so that Ask costs nothing.
func (q *Question) Answered() bool { return q.answer != nil && q.answer.encoded != "" }

//go:embed js/ride.js
var rideSource string

// ride is the questions that a round of settling takes along, so that they are answered in the task in which the page is idle.
type ride struct {
	questions []*Question
	// answers are encoded, and empty where a question has failed. tab.context.mu guards them.
	answers []gjson.Result
}

// rideWorld returns the world in which the questions can ride, or nil. Where a tab has several frames, one may be idle before the others.
func (t *Tab) rideWorld(questions []*Question) *world {
	return read(t.context, func() *world {
		if len(t.frames) > 1 || t.main.page == nil || len(questions) == 0 || slices.ContainsFunc(questions, func(q *Question) bool { return q.frame != t.main }) {
			return nil
		}
		return t.main.isolated
	})
}

// start asks the watcher to say when it is idle, and gives heard its word and the answers.
func (r *ride) start(ctx context.Context, w *world, wishes any, heard func(word string, answers []gjson.Result)) {
	scripts, functions, args := []*Script{}, []string{}, [][]any{}
	for _, q := range r.questions {
		scripts, functions, args = append(scripts, q.script), append(functions, q.function), append(args, q.args)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.install(scripts...)
	declaration := fmt.Sprintf("function (wishes, args) { return (%s)(wishes, [%s], args, %s) }", rideSource, strings.Join(functions, ","), encodeResult)
	w.then(ctx, declaration, []any{wishes, args}, func(reply json.RawMessage, _ error) {
		said := gjson.Parse(gjson.GetBytes(reply, "result.value").Str)
		heard(said.Get("word").Str, said.Get("answers").Array())
	})
}

// carries reports whether the ride's questions are the same as these.
func (r *ride) carries(questions []*Question) bool {
	return slices.EqualFunc(r.questions, questions, func(a, b *Question) bool {
		return a.frame == b.frame && a.function == b.function && reflect.DeepEqual(a.args, b.args)
	})
}

// arrive gives the questions their answers. One that has none is left to be asked by itself.
func (r ride) arrive(questions []*Question) {
	for i, answer := range r.answers[:min(len(r.answers), len(questions))] {
		if answer.Str != "" {
			questions[i].answer = &Pending{encoded: answer.Str}
		}
	}
}
