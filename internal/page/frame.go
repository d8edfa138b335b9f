package page

import (
	"slices"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// stage is how far a document has come.
type stage int

const (
	committed stage = iota
	parsed
	loaded
)

// Frame is the top frame or an iframe, whichever process it is in. It outlives its documents.
type Frame struct {
	tab    *Tab
	parent *Frame

	// Guarded by tab.context.mu.
	id        string
	target    *Target
	children  []*Frame
	url       string
	loaderID  string
	response  response
	failed    bool // it shows the browser's error page
	stage     stage
	requested bool // a script or link has asked for a navigation that has not begun
	documents int  // navigations to a new document
	moves     int  // all navigations
	page      *world
	isolated  *world
	detached  bool
}

// ID is the protocol's frameId.
func (f *Frame) ID() string { return read(f.tab.context, func() string { return f.id }) }

// Tab returns the frame's tab.
func (f *Frame) Tab() *Tab { return f.tab }

// Parent is nil for the top frame.
func (f *Frame) Parent() *Frame { return f.parent }

// Children returns the frames directly inside, by age.
func (f *Frame) Children() []*Frame {
	return read(f.tab.context, func() []*Frame { return slices.Clone(f.children) })
}

// URL is the document's, with its fragment. On the browser's error page it is the URL that failed.
func (f *Frame) URL() string { return read(f.tab.context, func() string { return f.url }) }

// Status is the HTTP status of the document, or 0 where it has none.
func (f *Frame) Status() int { return read(f.tab.context, func() int { return f.response.status }) }

// Document changes whenever the frame gets a new document.
func (f *Frame) Document() int { return read(f.tab.context, func() int { return f.documents }) }

// Detached reports whether the frame has been removed.
func (f *Frame) Detached() bool { return read(f.tab.context, func() bool { return f.detached }) }

// Target returns the target that holds the frame now. Object and node ids belong to it.
func (f *Frame) Target() *Target { return read(f.tab.context, func() *Target { return f.target }) }

// Session is the session of Target.
func (f *Frame) Session() *cdpclient.Session { return f.Target().Session }

func (f *Frame) subtree(frames []*Frame) []*Frame {
	frames = append(frames, f)
	for _, child := range f.children {
		frames = child.subtree(frames)
	}
	return frames
}

func (f *Frame) moveTo(target *Target) {
	if f.target != target {
		f.target, f.page, f.isolated = target, nil, nil
	}
}

func (f *Frame) removeChildren() {
	for len(f.children) > 0 {
		f.children[0].remove()
	}
}

func (f *Frame) remove() {
	f.removeChildren()
	f.detached, f.page, f.isolated = true, nil, nil
	delete(f.tab.frames, f.id)
	f.parent.children = slices.DeleteFunc(f.parent.children, func(child *Frame) bool { return child == f })
	f.tab.requests.forget(func(r *request) bool { return r.frameID == f.id })
}
