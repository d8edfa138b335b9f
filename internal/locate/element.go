package locate

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

// ErrGone is in the error for an element that has left the page. A caller that found the
// element by a target may find it again.
var ErrGone error = &fault.Error{Code: fault.StaleRef, Message: "the element has left the page", Hint: takeSnapshot}

// Info is what the page function elementInfo returns.
type Info struct {
	Doc  string `json:"doc"`
	ID   int    `json:"id"`
	Role string `json:"role"`
	Name string `json:"name"`
}

// Element is one element of a frame. It holds nothing in the browser, so it needs no release.
type Element struct {
	Frame *page.Frame
	Info
	ref int
}

// In returns the element that a page script of the frame described.
func (i Info) In(frame *page.Frame) Element {
	return Element{Frame: frame, Info: i, ref: RefOf(frame, i.Doc, i.ID)}
}

// Ref returns the element's ref, such as e5.
func (e Element) Ref() string { return "e" + strconv.Itoa(e.ref) }

// String describes the element as a snapshot does: button "Save" [ref=e5].
func (e Element) String() string { return e.label() + " [ref=" + e.Ref() + "]" }

const maxNameInMessages = 100

func (i Info) label() string {
	if i.Name == "" {
		return i.Role
	}
	name := []rune(redact.Text(i.Name))
	if len(name) > maxNameInMessages {
		name = append(name[:maxNameInMessages], '…')
	}
	return i.Role + " " + Printable(Quote(string(name)))
}

var nameEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ")

// Quote puts a name on one line in double quotes, so that it can be copied into a target.
func Quote(name string) string { return `"` + nameEscapes.Replace(name) + `"` }

// Printable replaces the control characters of a page's text, but for tabs and line ends.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, text)
}

// Call runs a top-level function of the script with the DOM element as its first argument, and
// decodes its result into out, which may be nil. The arguments are passed as JSON.
func (e Element) Call(ctx context.Context, script *page.Script, function string, out any, args ...any) error {
	return e.Start(ctx, script, function, args...)(out)
}

// Start is Call without the wait. It returns the function that waits for the result.
func (e Element) Start(ctx context.Context, script *page.Script, function string, args ...any) (wait func(out any) error) {
	question := e.Question(script, function, args...)
	question.Ask(ctx)
	return func(out any) error { return Answer(ctx, question, out) }
}

// Question is Call for later. Answer gives its result.
func (e Element) Question(script *page.Script, function string, args ...any) *page.Question {
	return e.Frame.Question(withOurs(script), "callOnElement", e.Doc, e.ID, function, args)
}

// Answer decodes the result of an element's question into out, which may be nil.
func Answer(ctx context.Context, question *page.Question, out any) error {
	var reply struct {
		Gone   bool
		Values []json.RawMessage
	}
	switch err := question.Ask(ctx).Wait(ctx, &reply); {
	case reply.Gone || errors.Is(err, page.ErrDocumentGone):
		return ErrGone
	case err != nil || out == nil:
		return err
	}
	return json.Unmarshal(reply.Values[0], out)
}

// Object returns the element in its frame's isolated world. The caller releases it.
func (e Element) Object(ctx context.Context) (page.Object, error) {
	object, err := e.Frame.CallObject(ctx, Script, "elementWithId", e.Doc, e.ID)
	if err == nil && object == "" || errors.Is(err, page.ErrDocumentGone) {
		return "", ErrGone
	}
	return object, err
}

// KeepRef lets the element keep its ref under the role and name that it has now. Call it once the
// caller's own action on the element has settled. It does not wait: later calls queue behind it.
func (e Element) KeepRef(ctx context.Context) {
	if !e.Frame.Detached() {
		e.Start(context.WithoutCancel(ctx), Script, "keepRef") // The command may end before the call has left.
	}
}

// ContentFrame returns the frame that an iframe element shows, or nil where there is none.
func (e Element) ContentFrame(ctx context.Context) (*page.Frame, error) {
	if children := e.Frame.Children(); len(children) == 0 {
		return nil, nil
	}
	object, err := e.Object(ctx)
	if err != nil {
		return nil, err
	}
	defer e.Frame.Release(object)
	return e.Frame.ContentFrame(ctx, object)
}
