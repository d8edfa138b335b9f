package audit

import (
	"context"
	"io"

	"github.com/vera-browser/vera-browser/internal/capture"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/page"
)

// marked is a document that can mark its findings: count of a view's, from first on.
type marked struct {
	frame        *page.Frame
	first, count int
}

// WriteMarked writes a PNG of the whole page, in CSS pixels, with the view's findings framed.
func (v *View) WriteMarked(ctx context.Context, tab *page.Tab, options capture.Options, w io.Writer) error {
	// What a screenshot would note, the lazy pass and the findings have said.
	options.CSSScale, options.Note = true, nil
	shot, err := capture.Prepare(ctx, tab, options)
	if err != nil {
		return err
	}
	defer shot.Restore()
	toPicture := locate.Placement{ScaleX: shot.Scale(), ScaleY: shot.Scale()}
	for _, d := range v.documents {
		if d.count == 0 {
			continue
		}
		defer d.frame.Tidy(script(), "auditUnmark")
		boxes, err := d.mark(ctx)
		// A frame that has gone or hangs by now keeps its findings, unmarked.
		if err != nil && d.frame == tab.Main() {
			return err
		}
		for i, box := range boxes[:min(len(boxes), d.count)] {
			if box != nil {
				v.Findings[d.first+i].places = []place{{toPicture.Apply(*box), v.Name}}
			}
		}
	}
	return shot.Write(ctx, w, capture.Encoding{})
}

// mark returns where on the page each finding's first element is, or nil for one that does not show.
func (d marked) mark(ctx context.Context) (boxes []*locate.Box, err error) {
	if d.frame.Parent() == nil {
		return boxes, d.frame.Call(ctx, script(), "auditMark", &boxes)
	}
	ctx, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	pending := d.frame.Start(ctx, script(), "auditMarkInFrame")
	toPage, err := locate.PlacementOf(ctx, d.frame)
	if err != nil {
		return nil, err
	}
	x, y, err := d.frame.Tab().ScrollPosition(ctx)
	if err != nil {
		return nil, err
	}
	toPage.X, toPage.Y = toPage.X+x, toPage.Y+y
	err = pending.Wait(ctx, &boxes)
	for _, box := range boxes {
		if box != nil {
			*box = toPage.Apply(*box)
		}
	}
	return boxes, err
}
