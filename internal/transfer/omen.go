package transfer

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/page"
)

const (
	announceBinding = "announceDownload"
	// A link's download begins when its server answers. A navigation's has been answered already.
	linkOmenLife       = 30 * time.Second
	navigationOmenLife = 2 * time.Second
)

//go:embed js/announce.js
var announceSource string

// omen is a sign that a download is about to begin. Without it the action that set it off would end first.
type omen struct {
	at  Position
	tab *page.Tab
}

func (s *state) followOmens(target *page.Target) {
	target.Bind(announceBinding, func(string) { s.foresee(target.Tab, linkOmenLife) })
	target.RunFirst(announceSource)
	var answered string // the last navigation that got a response with content
	var begun Position
	target.Session.OnRaw("Network.responseReceived", func(event json.RawMessage) {
		if gjson.GetBytes(event, "type").Str == "Document" && gjson.GetBytes(event, "response.status").Int() == http.StatusOK {
			answered = gjson.GetBytes(event, "requestId").Str
			s.update(func() { begun = s.now })
		}
	})
	cdpclient.On(target.Session, "Page.frameNavigated", func(*struct{}) { answered = "" })
	cdpclient.On(target.Session, "Network.loadingFailed", func(e *struct{ RequestID, ErrorText string }) {
		var nothingBegan bool
		s.update(func() { nothingBegan = begun == s.now })
		if e.RequestID == answered && e.ErrorText == "net::ERR_ABORTED" && nothingBegan {
			s.foresee(target.Tab, navigationOmenLife)
		}
	})
}

func (s *state) foresee(tab *page.Tab, life time.Duration) {
	s.update(func() {
		if len(s.omens) >= mostUnclaimed {
			return
		}
		s.now++
		seen := omen{s.now, tab}
		s.omens = append(s.omens, seen)
		time.AfterFunc(life, func() {
			s.update(func() { s.omens = slices.DeleteFunc(s.omens, func(other omen) bool { return other == seen }) })
		})
	})
}

// fulfilOmen runs under the lock, as a download begins.
func (s *state) fulfilOmen(tab *page.Tab) {
	if i := slices.IndexFunc(s.omens, func(o omen) bool { return o.tab == tab }); i >= 0 {
		s.omens = slices.Delete(s.omens, i, i+1)
	}
}

// Foreseen reports whether a download that has not begun has been announced since a mark.
func Foreseen(tab *page.Tab, since Position) bool {
	s := stateOf(tab)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.foreseen(tab, since)
}

func (s *state) foreseen(tab *page.Tab, since Position) bool {
	return slices.ContainsFunc(s.omens, func(o omen) bool { return o.at > since && isOrOpenedBy(o.tab, tab) })
}
