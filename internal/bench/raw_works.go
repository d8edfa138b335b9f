//go:build linux

package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"

	"github.com/vera-browser/vera-browser/cdpclient"
)

type rawWork = func(*rawTab, turn) (string, error)

func inTurn(parts ...rawWork) rawWork {
	return func(t *rawTab, turn turn) (output string, err error) {
		for i := 0; i < len(parts) && err == nil; i++ {
			output, err = parts[i](t, turn)
		}
		return output, err
	}
}

func rawShootOnce(home *rawTab, turn turn) (string, error) {
	t := newRawTab(home.ctx, home.conn)
	defer t.conn.Browser().Go(context.Background(), "Target.disposeBrowserContext", params{"browserContextId": t.context})
	t.load("Page.navigate", params{"url": turn.URL})
	args := params{"optimizeForSpeed": true}
	if height := t.evaluate("document.documentElement.scrollHeight").Int(); height > 800 {
		args["captureBeyondViewport"], args["clip"] = true, params{"x": 0, "y": 0, "width": 1280, "height": height, "scale": 1}
	}
	return t.save("Page.captureScreenshot", args, turn.Out+".png")
}

func rawShootViewport(t *rawTab, turn turn) (string, error) {
	return t.save("Page.captureScreenshot", params{"optimizeForSpeed": true}, turn.Out+".png")
}

func rawPDF(t *rawTab, turn turn) (string, error) {
	return t.save("Page.printToPDF", params{"printBackground": true}, turn.Out+".pdf")
}

func rawOpen(t *rawTab, turn turn) (string, error) {
	t.load("Page.navigate", params{"url": turn.fill("{url}?{n}")})
	return t.evaluate("document.title").Str, t.err
}

func rawReload(t *rawTab, _ turn) (string, error) {
	t.load("Page.reload", nil)
	return t.evaluate("document.title").Str, t.err
}

// rawWalk visits each element once, reads whether it shows and gathers its text: less than any snapshot needs.
func rawWalk(t *rawTab, _ turn) (string, error) {
	return t.evaluate(`(function walk(node, out) {
		for (let child = node.firstChild; child; child = child.nextSibling) {
			if (child.nodeType === 3) out.push(child.data);
			else if (child.nodeType === 1 && getComputedStyle(child).display !== 'none' && child.getBoundingClientRect()) walk(child, out);
		}
		return out;
	})(document.body, []).join('').replace(/\s+/g, ' ')`).Str, t.err
}

func rawOpenAndWalk(t *rawTab, turn turn) (string, error) {
	t.load("Page.navigate", params{"url": turn.fill("{url}?{n}")})
	return rawWalk(t, turn)
}

func rawScript(script string) rawWork {
	return func(t *rawTab, _ turn) (string, error) { return t.evaluate(script).Str, t.err }
}

func rawCall(method string, args any) rawWork {
	return func(t *rawTab, _ turn) (string, error) { return t.call(method, args).Raw, t.err }
}

func rawHistory(t *rawTab, turn turn) (string, error) {
	t.load("Page.navigate", params{"url": turn.fill("{url}?back{n}")})
	for _, steps := range []int64{-1, 1} {
		history := t.call("Page.getNavigationHistory", nil)
		t.until("Page.frameStoppedLoading", "Page.navigateToHistoryEntry", params{"entryId": history.Get(fmt.Sprintf("entries.%d.id", history.Get("currentIndex").Int()+steps)).Int()})
		t.evaluate("document.title")
	}
	return "", t.err
}

func (t *rawTab) centreOf(selector string) (x, y float64) {
	centre := t.evaluate("(b => [b.x + b.width / 2, b.y + b.height / 2])(document.querySelector('" + selector + "').getBoundingClientRect())")
	return centre.Get("0").Num, centre.Get("1").Num
}

func (t *rawTab) mouse(x, y float64, types ...string) (calls []*cdpclient.Call) {
	for _, eventType := range types {
		event := params{"type": eventType, "x": x, "y": y}
		if eventType == "mouseWheel" {
			event["deltaX"], event["deltaY"] = 0, -100
		} else if eventType != "mouseMoved" {
			event["button"], event["clickCount"] = "left", 1
		}
		calls = append(calls, t.session.Go(t.ctx, "Input.dispatchMouseEvent", event))
	}
	return calls
}

func rawMouse(types ...string) rawWork {
	return func(t *rawTab, _ turn) (string, error) {
		return "", cdpclient.WaitAll(t.ctx, t.mouse(900, 4, types...)...)
	}
}

func rawMouseOn(selector string, types ...string) rawWork {
	return func(t *rawTab, _ turn) (string, error) {
		x, y := t.centreOf(selector)
		return "", cdpclient.WaitAll(t.ctx, t.mouse(x, y, types...)...)
	}
}

func rawClickOn(selector string) rawWork {
	return rawMouseOn(selector, "mouseMoved", "mousePressed", "mouseReleased")
}

var (
	rawClick  = rawClickOn(button)
	rawHover  = rawMouseOn(button, "mouseMoved")
	rawDrag   = inTurn(rawMouseOn("#bench-from", "mouseMoved", "mousePressed"), rawMouseOn("#bench-to", "mouseMoved", "mouseReleased"))
	rawFocus  = rawScript("document.querySelector('#bench-name').focus()")
	rawSelect = rawScript("(s => { s.value = 1 - s.value; s.dispatchEvent(new Event('change')) })(document.querySelector('#bench-pick'))")
)

func rawDialog(accept bool) rawWork {
	return func(t *rawTab, turn turn) (string, error) {
		defer t.session.OnRaw("Page.javascriptDialogOpening", func(json.RawMessage) {
			t.session.Go(t.ctx, "Page.handleJavaScriptDialog", params{"accept": accept})
		})()
		return rawClickOn("#bench-ask")(t, turn)
	}
}

func rawFill(t *rawTab, turn turn) (string, error) {
	t.evaluate("(field => { field.focus(); field.select() })(document.querySelector('#bench-name'))")
	t.call("Input.insertText", params{"text": turn.fill("Ada {n}")})
	return "", t.err
}

func (t *rawTab) press(key params) {
	key["type"] = "keyDown"
	t.session.Go(t.ctx, "Input.dispatchKeyEvent", key)
	key["type"] = "keyUp"
	t.call("Input.dispatchKeyEvent", key)
}

func rawPress(t *rawTab, _ turn) (string, error) {
	t.press(params{"key": "Escape", "windowsVirtualKeyCode": 27})
	return "", t.err
}

func rawType(t *rawTab, _ turn) (string, error) {
	for _, letter := range []string{"a", "d", "a"} {
		t.press(params{"key": letter, "text": letter})
	}
	return "", t.err
}

func rawKey(eventType string) rawWork {
	return rawCall("Input.dispatchKeyEvent", params{"type": eventType, "key": "Shift", "windowsVirtualKeyCode": 16})
}

// rawUpload sends the file's bytes, since a sidecar cannot read the caller's disk.
func rawUpload(t *rawTab, turn turn) (string, error) {
	data, err := os.ReadFile(turn.File)
	if err != nil {
		return "", err
	}
	t.evaluate(`{ const files = new DataTransfer(); files.items.add(new File([Uint8Array.from(atob('` + base64.StdEncoding.EncodeToString(data) +
		`'), letter => letter.charCodeAt(0))], 'upload.bin')); document.querySelector('#bench-file').files = files.files; 0 }`)
	return "", t.err
}

func rawScheme(scheme string) rawWork {
	return rawCall("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}})
}

func rawSetCookie(t *rawTab, turn turn) (string, error) {
	return rawCall("Network.setCookie", params{"name": "a", "value": "b", "url": turn.URL})(t, turn)
}

func rawState(t *rawTab, turn turn) (string, error) {
	state := t.call("Network.getCookies", nil).Raw + t.evaluate("JSON.stringify(localStorage)").Str
	if err := os.WriteFile(turn.Out+".json", []byte(state), 0o600); err != nil {
		return "", err
	}
	t.call("Network.setCookies", params{"cookies": []params{}})
	return t.evaluate("Object.assign(localStorage, {}).length").Raw, t.err
}

func rawNewTab(home *rawTab, turn turn) (string, error) {
	t := openRawTab(home.ctx, home.conn, home.context)
	_, err := rawOpen(t, turn)
	home.conn.Browser().Go(home.ctx, "Target.closeTarget", params{"targetId": t.target})
	return "", err
}

func rawNewContext(t *rawTab, turn turn) (string, error) {
	t.conn.Browser().Go(t.ctx, "Target.disposeBrowserContext", params{"browserContextId": t.context})
	*t = *newRawTab(t.ctx, t.conn)
	return rawOpen(t, turn)
}
