package profile

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/page"
)

// mostPartitions bounds the start of a session, which restores each in two processes of its own. Advertisements make hundreds.
const mostPartitions = 20

// place is where storage lives. That of a frame from or inside another site is a partition, which the
// browser keeps apart for each top-level site.
type place struct{ origin, topSite string }

func (p place) partitioned() bool { return p.topSite != "" }

func (p place) String() string {
	if p.partitioned() {
		return p.origin + " in frames of " + p.topSite
	}
	return p.origin
}

// shown is a frame's document.
type shown struct {
	place
	site string
}

// storageKey is the browser's name for the document's place.
func (s shown) storageKey() string {
	switch s.topSite {
	case "":
		return s.origin + "/"
	case s.site:
		return s.origin + "/^31"
	}
	return s.origin + "/^0" + s.topSite
}

// visit notes a frame's new document, and reports whether its storage is to be saved.
func (v *visits) visit(tab *page.Tab, described gjson.Result) (document shown, saved bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	frame := tab.Frame(described.Get("id").Str)
	maps.DeleteFunc(v.open, func(other *page.Frame, _ shown) bool { return other == frame || isGone(other) })
	document.origin = address.Origin(described.Get("securityOrigin").Str)
	parsed, err := url.Parse(document.origin)
	if document.origin == "" || err != nil || frame == nil {
		return document, false
	}
	document.site = strings.TrimSuffix(document.origin, ":"+parsed.Port())
	if domain := described.Get("domainAndRegistry").Str; domain != "" {
		document.site = parsed.Scheme + "://" + domain
	}
	top, known := v.open[tab.Main()]
	if !known && frame.Parent() != nil {
		return document, false // Under a page with no origin, storage ends with the page.
	}
	for above := frame.Parent(); above != nil; above = above.Parent() {
		if document.site != top.site || v.open[above].partitioned() {
			document.topSite = top.site
		}
	}
	if v.open == nil {
		v.open = map[*page.Frame]shown{}
	}
	v.open[frame] = document
	if document.partitioned() && !v.partitions[document.place] && len(v.partitions) >= mostPartitions {
		v.leftOut = cmp.Or(v.leftOut, document.place)
		return document, false
	}
	v.follow(document.place)
	v.markLocked(document.place, visited)
	return document, true
}

func isGone(frame *page.Frame) bool { return frame.Detached() || frame.Tab().Err() != nil }

// follow runs under the lock.
func (v *visits) follow(at place) {
	if v.partitions == nil {
		v.partitions = map[place]bool{}
	}
	if at.partitioned() {
		v.partitions[at] = true
	}
}

// noteHeld has a partition count towards mostPartitions while it holds something or may have changed.
func (v *visits) noteHeld(at place, holds bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if holds {
		v.follow(at)
	} else if v.stale[at] == 0 {
		delete(v.partitions, at)
	}
}

func (v *visits) notes() []string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.leftOut == (place{}) {
		return nil
	}
	return []string{fmt.Sprintf("the storage of at most %d frames from other sites is saved, which leaves out %s; their cookies are all saved", mostPartitions, v.leftOut)}
}
