package audit

import "slices"

// rule is how a report presents a kind of finding to a person.
type rule struct{ Name, Heading, Advice string }

// rules are in the order in which findings of one severity are listed.
var rules = [...]rule{
	{"viewport-tag", "The viewport tag is missing or blocks zoom", `Use <meta name="viewport" content="width=device-width, initial-scale=1">.`},
	{"overflow", "The page scrolls sideways", "Let the element shrink or wrap, or give it a scrolling wrapper of its own."},
	{"covered", "Something stays covered", "Move the covering element, or leave room for it with padding."},
	{"modal-scroll", "A modal cannot be scrolled", "Bound its height by the viewport and set overflow-y: auto."},
	{"overlap", "Two things overlap", "Keep both in the normal flow, or let their row wrap."},
	{"clipped-text", "Text is cut off", "Let the box grow or the text wrap, or show an ellipsis."},
	{"broken-image", "An image is broken", "Correct its address, or serve the file."},
	{"console-error", "The page logged an error", "Fix the script that raises it."},
	{"failed-request", "A request failed", "Correct its address, or fix the server."},
	{"missing-name", "A control has no name", "Give it visible text, a label or an aria-label."},
	{"contrast", "Text is hard to make out", "Move the colours of the text and its background further apart."},
	{"missing-alt", "An image has no alt text", `Describe it in alt, or set alt="" if it only decorates.`},
	{"tap-target", "A target is hard to tap", "Make it 24 by 24 px, or leave more space around it."},
	{"input-zoom", "A field makes iOS zoom in", "Set its font-size to 16px or more on phones."},
	{"tiny-text", "Text is very small", "Raise its font-size."},
	{"cls", "The layout shifts while loading", "Reserve room for images, banners and other late content."},
	{"lcp", "The main content appears late", "Load the largest image or text first, and make it smaller."},
	{"ttfb", "The server answers slowly", "Cache the page, or do less before its first byte."},
}

func rank(name string) int {
	return slices.IndexFunc(rules[:], func(r rule) bool { return r.Name == name })
}
