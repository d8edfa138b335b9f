package actions

import (
	"cmp"
	"context"
	"io"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/capture"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/presets"
)

// PDFInput is the input of PDF.
type PDFInput struct {
	Visit
	Out          string  `json:"out,omitempty" alias:"o,output,path" path:"out" help:"the file, or a folder (default <temp>/vera-browser)"`
	Paper        string  `json:"paper,omitempty" alias:"format" help:"Letter, Legal, Tabloid, Ledger, A0 to A6, or a size such as 100x150mm (default: the page's @page size, or Letter)"`
	Landscape    bool    `json:"landscape,omitempty" help:"turn the paper sideways"`
	NoBackground bool    `json:"noBackground,omitempty" help:"leave out background colours and images"`
	Margin       string  `json:"margin,omitempty" help:"on all sides, such as 0, 15mm or 1in, where the page sets none (default 1cm)"`
	Pages        string  `json:"pages,omitempty" help:"such as 1-3,5 (default all)"`
	Scale        float64 `json:"scale,omitempty" help:"0.1 to 2 (default 1)"`
	Common
}

// PDFResult is a printed page.
type PDFResult struct {
	Path  string `json:"path"`
	URL   string `json:"url"`
	Bytes int64  `json:"bytes"`
	Report
}

func (r PDFResult) String() string { return r.Path }

// PDF prints the page to a file.
func (s *Session) PDF(ctx context.Context, in PDFInput) (PDFResult, error) {
	return pdfOp().call(ctx, s, in)
}

func pdfOp() declaration[PDFInput, PDFResult] {
	return declaration[PDFInput, PDFResult]{
		Spec: Spec{
			Name: "pdf", Group: "Observe", Timeout: loadTimeout, ReadOnly: true,
			Summary: "Print the page to a PDF, and print its path", Examples: []string{"pdf localhost:5173/invoice --paper A4 --out invoice.pdf"},
		},
		words: func(in *PDFInput, words []string) ([]string, error) {
			return takeOutputWord(&in.Out, words, ".pdf"), nil
		},
		handle: printPDF,
	}
}

func printPDF(ctx context.Context, c *call, in *PDFInput) (result PDFResult, err error) {
	printing, err := in.printing()
	if err != nil {
		return result, err
	}
	err = c.observe(ctx, in.Visit, func(ctx context.Context, tab *page.Tab) error {
		c.progress("printing")
		stream, err := capture.PDF(ctx, tab, capture.Options{SettleLimit: c.settleLimit(), Note: c.note, Progress: c.progress}, printing)
		if err != nil {
			return err
		}
		defer stream.Close()
		result.Path, result.URL = c.outputPath(in.Out, tab.URL(), "pdf"), c.mask.URL(tab.URL())
		return atomicfile.Write(result.Path, atomicfile.Shared, func(w io.Writer) (err error) {
			result.Bytes, err = io.Copy(w, stream)
			return err
		})
	})
	return result, err
}

func (in *PDFInput) printing() (printing capture.Printing, err error) {
	printing = capture.Printing{
		PreferPageSize: in.Paper == "" && !in.Landscape, Landscape: in.Landscape, Background: !in.NoBackground, Scale: cmp.Or(in.Scale, 1), Pages: in.Pages,
	}
	if printing.Paper, err = presets.LookupPaper(cmp.Or(in.Paper, presets.Papers()[0].Name)); err != nil {
		return printing, err
	}
	var known bool
	if printing.Margin, known = presets.Inches(cmp.Or(in.Margin, "1cm")); !known || 2*printing.Margin >= min(printing.Paper.Width, printing.Paper.Height) {
		return printing, fault.New(fault.Usage, "--margin cannot be %.60q", in.Margin).WithHint("give a length that leaves room on the paper, such as 0, 15mm or 1in")
	}
	if printing.Scale < 0.1 || printing.Scale > 2 {
		return printing, fault.New(fault.Usage, "--scale cannot be %g", in.Scale).WithHint("give 0.1 to 2")
	}
	return printing, nil
}
