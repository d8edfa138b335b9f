package actions_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/actions"
)

func TestPDF(t *testing.T) {
	t.Parallel()
	s, _ := openPage(t, `<style>@page { size: 300pt 420pt } html, body { height: 100%; margin: 0; overflow: hidden } main { height: 100%; overflow: auto }
		h1 { height: 200px; margin: 0 0 900px; break-after: page } @media print { h1 { margin: 0 } }</style><main><h1>One</h1><h1>Two</h1><p id=late>&nbsp;</p></main>
		<script>new IntersectionObserver(([e]) => { if (e.isIntersecting) late.textContent = 'Three' }).observe(late)</script>`)
	for _, c := range []struct {
		in         actions.PDFInput
		text, size string
	}{
		{actions.PDFInput{}, "One Two Three", "300 x 420"},
		{actions.PDFInput{Paper: "4x6in", Landscape: true, Margin: "0", Pages: "2-"}, "Two Three", "432 x 288"},
	} {
		c.in.Out = filepath.Join(t.TempDir(), "new", "a.pdf")
		result := must(s.PDF(t.Context(), c.in))(t)
		if text := strings.Join(strings.Fields(toolOutput(t, "pdftotext", result.Path, "-")), " "); text != c.text {
			t.Errorf("%+v holds %q, want %q", c.in, text, c.text)
		}
		if info := toolOutput(t, "pdfinfo", result.Path); !strings.Contains(info, c.size) {
			t.Errorf("%+v is not %s:\n%s", c.in, c.size, info)
		}
	}
	holds(t, s, "document.querySelector('[style]')", nil)

	folder := t.TempDir()
	for word, in := range map[string]actions.PDFInput{"A4": {Paper: "B9"}, "15mm": {Margin: "9in"}, "0.1 to 2": {Scale: 3}} {
		_, err := s.PDF(t.Context(), in)
		failsWith(t, err, "usage", word)
	}
	_, err := s.PDF(t.Context(), actions.PDFInput{Out: folder, Pages: "9"})
	if failsWith(t, err, "failed", "--pages"); len(filesIn(t, folder)) > 0 {
		t.Errorf("the failure left %v", filesIn(t, folder))
	}
}

func TestPDFOfPlainTextIsWhole(t *testing.T) {
	t.Parallel()
	// The short page comes in the reply, and the long one as a stream.
	for _, lines := range []int{3, 1000} {
		s, _ := openPage(t, strings.Repeat("<p>Line", lines))
		result := must(s.PDF(t.Context(), actions.PDFInput{Out: filepath.Join(t.TempDir(), "a.pdf")}))(t)
		if got := strings.Count(toolOutput(t, "pdftotext", result.Path, "-"), "Line"); got != lines {
			t.Errorf("the PDF holds %d of %d lines", got, lines)
		}
	}
}
