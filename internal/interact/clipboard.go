package interact

import (
	"context"
	_ "embed"
	"encoding/json"
	"sync/atomic"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/input"
	"github.com/vera-browser/vera-browser/internal/page"
)

//go:embed js/clipboard.js
var clipboardSource string

var clipboardScript = &page.Script{Source: clipboardSource}

// largestClip bounds what a page can make the session keep, in bytes. A larger copy empties the clipboard.
const largestClip = 4 << 20

// clipboard is what a context's pages have last copied, by MIME type.
type clipboard struct {
	atomic.Pointer[map[string]string]
}

func followCopies(target *page.Target) {
	if target.Type == page.TabTarget {
		// A visitor's browser lets a page write, where the headless shell would refuse.
		target.Context.Conn().Browser().Go(context.Background(), "Browser.setPermission", cdpclient.Params{
			"permission": cdpclient.Params{"name": "clipboard-write"}, "setting": "granted", "browserContextId": target.Context.ID(),
		})
	}
	kept := page.State[clipboard](target.Context)
	target.Bind("veraCopied", func(payload string) {
		var clip map[string]string
		if len(payload) <= largestClip {
			_ = json.Unmarshal([]byte(payload), &clip) // Our own script has written it.
		}
		kept.Store(&clip)
	})
}

// offerClip readies every frame for keys that may paste. The round trip that finds the focus must follow it.
func (a *Actor) offerClip(ctx context.Context, keys input.Chord) {
	if !a.Device.Pastes(keys) {
		return
	}
	clip := page.State[clipboard](a.Tab.Context()).Load()
	if clip == nil || len(*clip) == 0 {
		a.Note("this session has copied no text, so there is nothing to paste")
	}
	for _, frame := range a.Tab.Frames() {
		frame.Start(ctx, clipboardScript, "offerClip", clip)
	}
}
