package transfer

import (
	"context"

	"github.com/mafredri/cdp/protocol/dom"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// chooser is Page.fileChooserOpened.
type chooser struct {
	FrameID       string
	BackendNodeID dom.BackendNodeID

	at       Position
	document int
}

// choosers is a tab's, under its context's lock.
type choosers struct{ open *chooser }

func (s *state) chooserOpened(tab *page.Tab, opened *chooser) {
	if frame := tab.Frame(opened.FrameID); frame != nil {
		opened.document = frame.Document()
	}
	s.update(func() {
		s.now++
		opened.at = s.now
		page.State[choosers](tab).open = opened
	})
}

// ChooserOpened reports whether the page has asked for files since a mark, and is still waiting.
func ChooserOpened(tab *page.Tab, since Position) bool {
	s := stateOf(tab)
	s.mu.Lock()
	defer s.mu.Unlock()
	return openSince(tab, since)
}

func openSince(tab *page.Tab, since Position) bool {
	open := page.State[choosers](tab).open
	return open != nil && open.at > since
}

// AwaitChooser waits until the page asks for files.
func AwaitChooser(ctx context.Context, tab *page.Tab, since Position) error {
	return stateOf(tab).await(ctx, tab.Context().Conn(), func() bool { return openSince(tab, since) })
}

// ChooserInput returns the input of the tab's open file chooser, which need not be in the document.
func ChooserInput(ctx context.Context, tab *page.Tab) (Input, error) {
	var open *chooser
	stateOf(tab).update(func() { open = page.State[choosers](tab).open })
	var frame *page.Frame
	if open != nil {
		frame = tab.Frame(open.FrameID)
	}
	if frame == nil || frame.Document() != open.document {
		return Input{}, fault.New(fault.NotFound, "no file chooser is open").WithHint("name the file input, or what opens the chooser: `upload TARGET FILE`")
	}
	if open.BackendNodeID == 0 {
		return Input{}, fault.New(fault.NotActionable, "the page asks with showOpenFilePicker, which takes only files of the browser's own disk").
			WithHint("use the page's file input, if it has one")
	}
	element, err := frame.Node(ctx, open.BackendNodeID)
	return Input{Frame: frame, Element: element}, err
}
