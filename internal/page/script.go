package page

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// Script is a classic script of ours. All of a document's Scripts share the global scope of one
// isolated world, out of the page's reach. Each is installed, after its Needs, on first use.
type Script struct {
	Source string
	Needs  []*Script
}

// Pending is a script call on its way.
type Pending struct {
	call    *cdpclient.Call
	install *cdpclient.Call // nil unless the call needed one
	err     error
	encoded string // the result, where it has come without a call
}

// Results cross as one string, which is several times faster than the protocol's own encoding.
// A sync result is not awaited: a frame that may run no scripts never settles a promise.
const (
	encodeResult = `value => typeof value === 'string' ? '=' + value : JSON.stringify(value ?? null)`
	valueCall    = `function (...args) {
		const encode = ` + encodeResult + `;
		const result = %s(...args);
		return result instanceof Promise ? result.then(encode) : encode(result);
	}`
	objectCall = `function (...args) { return %s(...args) }`
)

// Call runs a top-level function of the script, awaits its result and decodes it into out, which may be nil.
// Each argument is an Object or is passed as JSON.
func (f *Frame) Call(ctx context.Context, script *Script, function string, out any, args ...any) error {
	return f.Start(ctx, script, function, args...).Wait(ctx, out)
}

// Start is Call without the wait, so that several calls share a round trip.
func (f *Frame) Start(ctx context.Context, script *Script, function string, args ...any) *Pending {
	return f.start(ctx, script, fmt.Sprintf(valueCall, function), args)
}

// CallObject is Call for a function that returns a DOM node or another object. It is "" for null.
func (f *Frame) CallObject(ctx context.Context, script *Script, function string, args ...any) (Object, error) {
	result, err := f.start(ctx, script, fmt.Sprintf(objectCall, function), args).result(ctx)
	return Object(result.Get("objectId").Str), err
}

func (f *Frame) start(ctx context.Context, script *Script, declaration string, args []any) *Pending {
	w, err := f.isolatedWorld(ctx)
	if err != nil {
		return &Pending{err: err}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	install := w.install(script)
	return &Pending{call: w.then(ctx, declaration, args, nil), install: install}
}

// install sends, as one, those of the scripts and their needs that the world lacks. It returns nil where there are none.
func (w *world) install(scripts ...*Script) *cdpclient.Call {
	source := w.takeMissing(scripts, nil)
	if len(source) == 0 {
		return nil
	}
	// The trailing value keeps the last expression from being kept as a remote object.
	return w.session.Go(context.Background(), "Runtime.evaluate",
		cdpclient.Params{"expression": string(source) + "\n;0", "uniqueContextId": w.uniqueID, "silent": true})
}

func (w *world) takeMissing(scripts []*Script, source []byte) []byte {
	for _, script := range scripts {
		if script != nil && !w.installed[script] {
			w.installed[script] = true
			source = append(w.takeMissing(script.Needs, source), script.Source...)
		}
	}
	return source
}

func (w *world) call(ctx context.Context, declaration string) *cdpclient.Call {
	return w.then(ctx, declaration, nil, nil)
}

// then calls a function. heard may be nil; it gets the reply in the connection's reader.
func (w *world) then(ctx context.Context, declaration string, args []any, heard func(json.RawMessage, error)) *cdpclient.Call {
	// The browser compiles each argument as a script of its own.
	if len(args) > 1 && !slices.ContainsFunc(args, func(arg any) bool { _, isObject := arg.(Object); return isObject }) {
		declaration, args = "function (args) { return ("+declaration+")(...args) }", []any{args}
	}
	arguments := make([]cdpclient.Params, len(args))
	for i, arg := range args {
		if object, ok := arg.(Object); ok {
			arguments[i] = cdpclient.Params{"objectId": object}
		} else {
			arguments[i] = cdpclient.Params{"value": arg}
		}
	}
	return w.session.Then(ctx, "Runtime.callFunctionOn", cdpclient.Params{
		"functionDeclaration": declaration, "arguments": arguments, "uniqueContextId": w.uniqueID, "awaitPromise": true, "silent": true,
	}, heard)
}

// Wait decodes the result into out, which may be nil.
func (p *Pending) Wait(ctx context.Context, out any) error {
	encoded := p.encoded
	if encoded == "" {
		result, err := p.result(ctx)
		if err != nil {
			return err
		}
		encoded = result.Get("value").Str
	}
	if out == nil {
		return nil
	}
	if text, isString := strings.CutPrefix(encoded, "="); isString {
		if direct, ok := out.(*string); ok {
			*direct = text
			return nil
		}
		quoted, _ := json.Marshal(text)
		encoded = string(quoted)
	}
	if err := json.Unmarshal([]byte(encoded), out); err != nil {
		return fmt.Errorf("decoding a page script's result: %w", err)
	}
	return nil
}

func (p *Pending) result(ctx context.Context) (gjson.Result, error) {
	if p.err != nil {
		return gjson.Result{}, p.err
	}
	result, thrown, err := outcome(ctx, p.call)
	if err != nil || !thrown.Exists() {
		return result, err
	}
	if p.install != nil {
		if _, broken, _ := outcome(ctx, p.install); broken.Exists() {
			thrown = broken
		}
	}
	return result, fault.New(fault.Failed, "a script of ours failed in the page: %s", thrown.Get("description").Str+thrown.Get("value").String())
}

// outcome returns the remote object that a script gave, or the one that it threw.
func outcome(ctx context.Context, call *cdpclient.Call) (result, thrown gjson.Result, err error) {
	reply, err := call.Raw(ctx)
	if err != nil {
		return result, thrown, documentError(err)
	}
	// One pass and no copy: a page's HTML is megabytes.
	for key, value := range gjson.Parse(unsafe.String(unsafe.SliceData(reply), len(reply))).ForEach { //nolint:gosec // a reply is never written to
		switch key.Str {
		case "result":
			result = value
		case "exceptionDetails":
			thrown = value.Get("exception")
		}
	}
	return result, thrown, nil
}
