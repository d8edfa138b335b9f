package page

import (
	"context"
	_ "embed"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

//go:embed js/result.js
var resultSource string

const evaluationGroup = "vera-eval"

// Evaluate runs a user's script among the page's own globals, and returns its result as JSON.
// The script is an expression, statements, or a function, which is called with element unless that is "".
func (f *Frame) Evaluate(ctx context.Context, script string, element Object) (json.RawMessage, error) {
	w, err := f.pageWorld(ctx)
	if err != nil {
		return nil, err
	}
	defer w.session.Go(context.WithoutCancel(ctx), "Runtime.releaseObjectGroup", cdpclient.Params{"objectGroup": evaluationGroup})
	toJSON := "(" + resultSource + ")"
	expression := "(" + strings.TrimRight(script, "; \t\r\n") + "\n)"
	// Only a form that does not parse gives way to the next, so nothing runs twice.
	forms := []string{expression, script + "\n", "await (async () => {" + script + "\n})()"}
	if element == "" {
		forms[0] = "await " + toJSON + "(" + expression + ")"
	}
	var complaint string
	for i, form := range forms {
		value, thrown, err := outcome(ctx, w.evaluate(ctx, form))
		switch {
		case err != nil:
			return nil, err
		case thrown.Get("className").Str == "SyntaxError":
			if i == 1 {
				complaint = thrown.Get("description").Str
			}
		case thrown.Exists() || i == 0 && element == "":
			return scriptResult(value, thrown)
		default:
			return f.finishEvaluation(ctx, w, toJSON, value, element)
		}
	}
	if strings.HasSuffix(complaint, "'catch'") || strings.HasSuffix(complaint, "'}'") && !strings.Contains(script, "}") {
		complaint = "SyntaxError: it ends too early" // The token is our wrapper's.
	}
	return nil, fault.New(fault.Script, "the script does not parse: %s", complaint).
		WithHint("check its quotes and brackets; --script-file avoids the shell's quoting")
}

// evaluate gives the code a scope of its own, and turns what it throws into a string, which tells that from a parse error.
func (w *world) evaluate(ctx context.Context, code string) *cdpclient.Call {
	return w.session.Go(ctx, "Runtime.evaluate", cdpclient.Params{
		"expression":      "try {" + code + "} catch (error) { throw `${error?.toString === ({}).toString ? JSON.stringify(error) : String(error)}` }",
		"uniqueContextId": w.uniqueID, "objectGroup": evaluationGroup,
		"replMode": true, "awaitPromise": true, "userGesture": true, "silent": true,
	})
}

func (f *Frame) finishEvaluation(ctx context.Context, w *world, toJSON string, value gjson.Result, element Object) (json.RawMessage, error) {
	first := cdpclient.Params{}
	for _, key := range []string{"objectId", "unserializableValue", "value"} {
		if field := value.Get(key); field.Exists() {
			first[key] = json.RawMessage(field.Raw)
		}
	}
	arguments := []cdpclient.Params{first}
	if element != "" {
		if value.Get("type").Str != "function" {
			return nil, fault.New(fault.Script, "with a target, the script must be a function").WithHint("write it as 'el => el.textContent'")
		}
		id, err := f.NodeID(ctx, element)
		if err != nil {
			return nil, err
		}
		inPage, err := w.resolve(ctx, id)
		if err != nil {
			return nil, err
		}
		defer f.Release(inPage)
		arguments = append(arguments, cdpclient.Params{"objectId": inPage})
	}
	value, thrown, err := outcome(ctx, w.session.Go(ctx, "Runtime.callFunctionOn", cdpclient.Params{
		"functionDeclaration": toJSON, "arguments": arguments, "uniqueContextId": w.uniqueID, "objectGroup": evaluationGroup,
		"awaitPromise": true, "userGesture": true, "silent": true,
	}))
	if err != nil {
		return nil, err
	}
	return scriptResult(value, thrown)
}

func scriptResult(value, thrown gjson.Result) (json.RawMessage, error) {
	if thrown.Exists() {
		what, _, _ := strings.Cut(thrown.Get("value").String()+thrown.Get("description").Str, "\n    at ")
		return nil, fault.New(fault.Script, "the script threw %s", what).WithHint("correct the script; it runs in the page, with the page's globals")
	}
	text := []byte(value.Get("value").Str)
	if !json.Valid(text) {
		return nil, fault.New(fault.Script, "the script's result cannot be written as JSON").WithHint("return a string, a number or plain data")
	}
	return text, nil
}
