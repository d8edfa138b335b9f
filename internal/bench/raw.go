//go:build linux

package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"os"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
)

type params = cdpclient.Params

// rawTab does each job with the fewest protocol calls and no checks, over a connection that is already open.
// After a failure its methods do nothing.
type rawTab struct {
	ctx     context.Context //nolint:containedctx // set for each turn
	conn    *cdpclient.Conn
	session *cdpclient.Session
	context string
	loaded  chan struct{}
	err     error
}

func startRaw(ctx context.Context, _ settings, endpoint string) (contender, error) {
	conn, err := cdpclient.Connect(ctx, cdpclient.Config{URL: endpoint})
	if err != nil {
		return nil, err
	}
	tab := newRawTab(ctx, conn)
	return tab, tab.err
}

func newRawTab(ctx context.Context, conn *cdpclient.Conn) *rawTab {
	t := &rawTab{ctx: ctx, conn: conn, session: conn.Browser(), loaded: make(chan struct{}, 1)}
	t.context = t.call("Target.createBrowserContext", params{"disposeOnDetach": true}).Get("browserContextId").Str
	target := t.call("Target.createTarget", params{"url": "about:blank", "browserContextId": t.context}).Get("targetId").Str
	t.session = conn.Session(t.call("Target.attachToTarget", params{"targetId": target, "flatten": true}).Get("sessionId").Str)
	t.session.OnRaw("Page.loadEventFired", func(json.RawMessage) {
		select {
		case t.loaded <- struct{}{}:
		default:
		}
	})
	t.session.Go(ctx, "Page.enable", nil)
	t.session.Go(ctx, "Emulation.setScrollbarsHidden", params{"hidden": true})
	t.call("Emulation.setDeviceMetricsOverride", params{"width": 1280, "height": 800, "deviceScaleFactor": 1, "mobile": false})
	return t
}

func (t *rawTab) call(method string, args any) gjson.Result {
	var reply json.RawMessage
	if t.err == nil {
		reply, t.err = t.session.Go(t.ctx, method, args).Raw(t.ctx)
	}
	return gjson.ParseBytes(reply)
}

func (t *rawTab) load(method string, args any) {
	select {
	case <-t.loaded:
	default:
	}
	if t.call(method, args); t.err == nil {
		select {
		case <-t.loaded:
		case <-t.ctx.Done():
			t.err = t.ctx.Err()
		}
	}
}

func (t *rawTab) evaluate(script string) gjson.Result {
	return t.call("Runtime.evaluate", params{"expression": script, "returnByValue": true}).Get("result.value")
}

func (t *rawTab) save(method string, args any, path string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(t.call(method, args).Get("data").Str)
	if err != nil || t.err != nil {
		return "", t.err
	}
	return "", os.WriteFile(path, data, 0o600)
}

func (t *rawTab) open(ctx context.Context, url string) error {
	t.ctx, t.err = ctx, nil
	t.load("Page.navigate", params{"url": url})
	return t.err
}

func (t *rawTab) do(ctx context.Context, w work, turn turn) (string, error) {
	if w.raw == nil {
		return "", errSitsOut
	}
	t.ctx, t.err = ctx, nil
	return w.raw(t, turn)
}

func (*rawTab) pid(context.Context) int { return 0 }

func (t *rawTab) close() { _ = t.conn.Close() }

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

func rawScript(script string) func(*rawTab, turn) (string, error) {
	return func(t *rawTab, _ turn) (string, error) { return t.evaluate(script).Str, t.err }
}

func rawCall(method string) func(*rawTab, turn) (string, error) {
	return func(t *rawTab, _ turn) (string, error) { return t.call(method, nil).Raw, t.err }
}

func (t *rawTab) mouse(types ...string) (string, error) {
	centre := t.evaluate("(b => [b.x + b.width / 2, b.y + b.height / 2])(document.querySelector('#bench-go').getBoundingClientRect())")
	var calls []*cdpclient.Call
	for _, eventType := range types {
		event := params{"type": eventType, "x": centre.Get("0").Num, "y": centre.Get("1").Num}
		if eventType != "mouseMoved" {
			event["button"], event["clickCount"] = "left", 1
		}
		calls = append(calls, t.session.Go(t.ctx, "Input.dispatchMouseEvent", event))
	}
	return "", cdpclient.WaitAll(t.ctx, calls...)
}

func rawClick(t *rawTab, _ turn) (string, error) {
	return t.mouse("mouseMoved", "mousePressed", "mouseReleased")
}

func rawHover(t *rawTab, _ turn) (string, error) { return t.mouse("mouseMoved") }

func rawFill(t *rawTab, turn turn) (string, error) {
	t.evaluate("(field => { field.focus(); field.select() })(document.querySelector('#bench-name'))")
	t.call("Input.insertText", params{"text": turn.fill("Ada {n}")})
	return "", t.err
}

func rawPress(t *rawTab, _ turn) (string, error) {
	t.session.Go(t.ctx, "Input.dispatchKeyEvent", params{"type": "rawKeyDown", "key": "Escape", "windowsVirtualKeyCode": 27})
	t.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": "Escape", "windowsVirtualKeyCode": 27})
	return "", t.err
}
