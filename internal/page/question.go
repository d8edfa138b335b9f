package page

import (
	"context"
	"crypto/rand"
	"fmt"
	"reflect"
	"slices"
	"strings"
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

// signalledCall answers questions within the event by which the watcher says that the page is idle.
const signalledCall = `function (signal, ...args) {
	const encode = ` + encodeResult + `;
	const attempt = (call, i) => { try { return encode(call(...args[i])) } catch { return null } };
	return new Promise(resolve => addEventListener(signal, () => resolve(JSON.stringify([%s].map(attempt))), { once: true }));
}`

// ride is the questions that wait in the page for one round of settling.
type ride struct {
	// signal names the event that they wait for. It is empty where there are none.
	signal    string
	questions []*Question
	answers   *Pending
}

// startRide takes along the questions for a tab's only frame. Where it has more, one may be idle before the others.
func (t *Tab) startRide(ctx context.Context, questions []*Question) ride {
	w := read(t.context, func() *world {
		if len(t.frames) > 1 {
			return nil
		}
		return t.main.isolated
	})
	if w == nil || len(questions) == 0 || slices.ContainsFunc(questions, func(q *Question) bool { return q.frame != t.main }) {
		return ride{}
	}
	r := ride{signal: rand.Text(), questions: questions, answers: &Pending{}}
	functions, args := []string{}, []any{r.signal}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, q := range questions {
		w.install(q.script, nil)
		functions, args = append(functions, q.function), append(args, q.args)
	}
	r.answers.call = w.call(ctx, fmt.Sprintf(signalledCall, strings.Join(functions, ",")), args...)
	return r
}

// carries reports whether the ride's questions are the same as these.
func (r ride) carries(questions []*Question) bool {
	return slices.EqualFunc(r.questions, questions, func(a, b *Question) bool {
		return a.frame == b.frame && a.function == b.function && reflect.DeepEqual(a.args, b.args)
	})
}

// arrive gives the questions their answers. They come before the watcher's own, or never.
// A question that has none, or has failed, is left to be asked by itself.
func (r ride) arrive(ctx context.Context, questions []*Question) {
	if r.signal == "" {
		return
	}
	select {
	case <-r.answers.call.Done():
	default:
		return
	}
	var encoded []string
	if r.answers.Wait(ctx, &encoded) == nil && len(encoded) == len(questions) {
		for i, q := range questions {
			if encoded[i] != "" {
				q.answer = &Pending{encoded: encoded[i]}
			}
		}
	}
}
