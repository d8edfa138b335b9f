package intercept

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/egress"
	"github.com/vera-browser/vera-browser/internal/page"
)

// popupID stands for a popup's first request, which may leave before we hold the popup.
const popupID = "popup"

// followAskers tells the gate whose each request for an own host is, without pausing any.
func (f *fence) followAskers(target *page.Target) {
	askers := &f.gate.Askers
	on := func(method string, handle func(id string, event gjson.Result)) {
		target.Session.OnRaw(method, func(params json.RawMessage) {
			event := gjson.ParseBytes(params)
			handle(strings.Clone(event.Get("requestId").Str), event)
		})
	}
	beginForTarget := func(id string, event gjson.Result) {
		if address := event.Get("url").Str; f.gate.OwnsURL(address) {
			askers.Begin(id, address, ownIf(f.isOwnTarget(target)))
		}
	}
	on("Network.requestWillBeSent", func(id string, event gjson.Result) { f.requested(target, id, event) })
	on("Network.webSocketCreated", beginForTarget)
	on("Page.windowOpen", func(_ string, event gjson.Result) { beginForTarget(popupID, event) })
	on("Page.frameNavigated", func(string, gjson.Result) {
		if target.Tab.Opener() != nil {
			askers.End(popupID)
			f.refresh()
		}
	})
	for _, ending := range []string{"Network.responseReceived", "Network.loadingFailed", "Network.webSocketHandshakeResponseReceived", "Network.webSocketClosed"} {
		on(ending, func(id string, _ gjson.Result) {
			askers.End(id)
			f.posting.Delete(id)
		})
	}
}

func (f *fence) isOwnTarget(target *page.Target) bool {
	if target.Type == page.WorkerTarget {
		return f.gate.OwnsURL(target.URL)
	}
	return f.isOwnFrame(target.Tab.Frame(target.ID))
}

func (f *fence) requested(target *page.Target, id string, event gjson.Result) {
	address, frameID := event.Get("request.url").Str, strings.Clone(event.Get("frameId").Str)
	host, _ := egress.HostOf(address)
	navigates := event.Get("type").Str == "Document" && target.Tab != nil
	byCaller := navigates && f.noteNavigation(target.Tab, frameID, id, host)
	if !f.gate.Owns(host) {
		f.gate.Askers.End(id)
		return
	}
	var asker egress.Asker
	switch via := event.Get("redirectResponse.url"); {
	case via.Exists() && !f.gate.OwnsURL(via.Str):
		asker = egress.Stranger
	case via.Exists():
		asker = f.gate.Askers.Of(id)
	case byCaller:
		asker = egress.Own
	case navigates:
		asker = f.navigator(target.Tab, frameID, event.Get("request.headers.Referer").Str)
	default:
		document, hasHost := egress.HostOf(event.Get("documentURL").Str)
		asker = ownIf(f.gate.Owns(document) || !hasHost && target.Tab != nil && f.isOwnFrame(target.Tab.Frame(frameID)))
	}
	if navigates && frameID == target.Tab.Main().ID() {
		page.State[tabState](target.Tab).lastWasOwn.Store(asker == egress.Own)
	}
	if asker == egress.Own {
		f.markOwnTLS(address)
	}
	if f.proxy == nil && event.Get("request.hasPostData").Bool() {
		f.posting.Store(id, target.Session)
	}
	f.gate.Askers.Begin(id, address, asker)
}

// navigator says who began a navigation. Without a referrer, any frame in sight may have.
func (f *fence) navigator(tab *page.Tab, frameID, referrer string) egress.Asker {
	if showsRefusal(tab.Main()) {
		return egress.Stranger
	}
	suspects := tab.Frames()
	if frame := tab.Frame(frameID); frame != nil && frame.Parent() != nil {
		suspects = []*page.Frame{frame}
	} else if opener := tab.Opener(); opener != nil {
		suspects = append(suspects, opener.Frames()...)
	}
	if f.gate.OwnsURL(referrer) || referrer == "" && !slices.ContainsFunc(suspects, func(frame *page.Frame) bool { return !f.isOwnFrame(frame) }) {
		return egress.Own
	}
	return egress.Unclear
}
