package page

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/vera-browser/vera-browser/cdpclient"
)

const partBinding = "sendPartOfResult"

var callsInParts atomic.Uint64

// CallInParts is Frame.Call for a function whose one argument sends values ahead of its result, so that Go can work on them
// while the page goes on. They reach handle in the reader, in order.
func CallInParts[Part any](ctx context.Context, f *Frame, script *Script, function string, handle func(Part), out any) error {
	w, err := f.isolatedWorld(ctx)
	if err != nil {
		return err
	}
	mark := fmt.Sprint(callsInParts.Add(1), ":")
	var undecoded error
	defer onBinding(w.session, partBinding, func(payload string) {
		if encoded, marked := strings.CutPrefix(payload, mark); marked && undecoded == nil {
			var part Part
			if undecoded = json.Unmarshal([]byte(encoded), &part); undecoded == nil {
				handle(part)
			}
		}
	})()
	w.session.Go(ctx, "Runtime.addBinding", cdpclient.Params{"name": partBinding, "executionContextName": worldName})
	sending := fmt.Sprintf("(mark => %s(part => %s(mark + JSON.stringify(part))))", function, partBinding)
	w.mu.Lock()
	pending := &Pending{install: w.install(script)}
	pending.call = w.then(ctx, fmt.Sprintf(valueCall, sending), []any{mark}, nil)
	w.mu.Unlock()
	if err := pending.Wait(ctx, out); err != nil {
		return err
	}
	return undecoded
}
