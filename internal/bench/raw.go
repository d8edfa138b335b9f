//go:build linux

package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"os"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
)

type params = cdpclient.Params

// rawTab does each job with the fewest protocol calls and no checks, over a connection that is already open.
// After a failure its methods do nothing.
type rawTab struct {
	ctx             context.Context //nolint:containedctx // set for each turn
	conn            *cdpclient.Conn
	session         *cdpclient.Session
	context, target string
	err             error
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
	browser := &rawTab{ctx: ctx, session: conn.Browser()}
	return openRawTab(ctx, conn, browser.call("Target.createBrowserContext", params{"disposeOnDetach": true}).Get("browserContextId").Str)
}

func openRawTab(ctx context.Context, conn *cdpclient.Conn, browserContext string) *rawTab {
	t := &rawTab{ctx: ctx, conn: conn, session: conn.Browser(), context: browserContext}
	t.target = t.call("Target.createTarget", params{"url": "about:blank", "browserContextId": t.context}).Get("targetId").Str
	t.session = conn.Session(t.call("Target.attachToTarget", params{"targetId": t.target, "flatten": true}).Get("sessionId").Str)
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

func (t *rawTab) load(method string, args any) { t.until("Page.loadEventFired", method, args) }

func (t *rawTab) until(event, method string, args any) {
	come := make(chan struct{})
	announce := sync.OnceFunc(func() { close(come) })
	defer t.session.OnRaw(event, func(json.RawMessage) { announce() })()
	if t.call(method, args); t.err == nil {
		select {
		case <-come:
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
