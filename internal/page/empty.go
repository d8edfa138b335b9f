package page

import (
	_ "embed"

	"github.com/vera-browser/vera-browser/cdpclient"
)

//go:embed js/stay.js
var staySource string

// creation runs under the lock.
func (t *Tab) creation() cdpclient.Params {
	// A whole Chrome never answers a screenshot of a tab that is behind another in its window.
	params := cdpclient.Params{"url": "about:blank", "browserContextId": t.context.id, "newWindow": true}
	if t.startsEmpty() {
		// With no document to resize, a phone would take its first page's zoom from the window's own width.
		params["url"], params["width"], params["height"] = t.context.options.EmptyURL, t.emulation.Device.Width, t.emulation.Device.Height
	}
	return params
}

// startsEmpty spares a tab about:blank, which must wait for the renderer to start, and whose frame is then made anew.
func (t *Tab) startsEmpty() bool {
	return t.kind == Passing && t.opener == nil && t.context.options.EmptyURL != ""
}

// Suits reports whether an unused tab can stand in for a new one, once it has the emulation.
func (t *Tab) Suits(kind Kind, emulation Emulation) bool {
	return t.kind == kind && (!t.startsEmpty() || t.Emulation().Device == emulation.withDefaults().Device)
}
