package capture

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/presets"
)

// Printing says how a page goes on paper.
type Printing struct {
	Paper presets.Paper
	// PreferPageSize lets the page's own @page rule choose the paper.
	PreferPageSize        bool
	Landscape, Background bool
	// Margin is in inches.
	Margin, Scale float64
	// Pages is a range such as 1-3,5, or empty for all.
	Pages string
}

// PDF prints the page, with its lazy content and all of its main pane. The caller reads and closes the stream.
func PDF(ctx context.Context, tab *page.Tab, options Options, printing Printing) (io.ReadCloser, error) {
	s := newShot(tab, options)
	defer s.Restore()
	begun := s.begin(ctx)
	found, err := s.survey(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := s.load(ctx, found, wholePage()); err != nil {
		return nil, err
	}
	if _, err := begun(); err != nil {
		return nil, err
	}
	if found.Pane == "element" {
		tab.Main().Start(ctx, sheetScript, "captureUnrollPane")
	}
	if !printing.PreferPageSize {
		width, height := printing.Paper.Width, printing.Paper.Height
		if printing.Landscape {
			width, height = height, width
		}
		tab.Main().Start(ctx, sheetScript, "captureForcePaper", width, height)
	}
	mode := "ReturnAsStream"
	if found.printsSmall() {
		mode = "ReturnAsBase64"
	}
	printed, err := tab.Session().Go(ctx, "Page.printToPDF", cdpclient.Params{
		"transferMode": mode, "paperWidth": printing.Paper.Width, "paperHeight": printing.Paper.Height,
		"preferCSSPageSize": printing.PreferPageSize, "landscape": printing.Landscape, "printBackground": printing.Background,
		"marginTop": printing.Margin, "marginRight": printing.Margin, "marginBottom": printing.Margin, "marginLeft": printing.Margin,
		"scale": printing.Scale, "pageRanges": printing.Pages,
	}).Raw(ctx)
	if refusal, refused := errors.AsType[*cdpclient.ProtocolError](err); refused {
		return nil, fault.New(fault.Failed, "the browser could not print the page: %s", refusal.Message).
			WithHint("check that --pages, such as 1-3,5, is within the document, and that --margin leaves room")
	} else if err != nil {
		return nil, err
	}
	if stream := gjson.GetBytes(printed, "stream").Str; stream != "" {
		return tab.Session().Stream(ctx, stream), nil
	}
	return io.NopCloser(base64.NewDecoder(base64.StdEncoding, strings.NewReader(gjson.GetBytes(printed, "data").Str))), nil
}

// printsSmall reports whether the PDF may come in the reply, which saves a stream's round trips but is held whole.
// A picture goes into it at its own size, however small it shows.
func (v survey) printsSmall() bool {
	const tallest = 20_000 // CSS pixels: some 25 sheets
	return v.PictureArea == 0 && !v.Framed && !v.Loading && !v.observesScroll && max(v.Geometry.Height, v.PaneHeight) <= tallest
}
