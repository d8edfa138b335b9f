package audit

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"

	"golang.org/x/net/html"

	"github.com/vera-browser/vera-browser/internal/locate"
)

// The size of the piece of screenshot beside a finding.
const closeUpWidth, closeUpHeight = 375, 130

// place is where a finding's first element is on a viewport's screenshot.
type place struct {
	locate.Box
	viewport string
}

// shot is a viewport's screenshot. It is embedded once, as the background of a class.
type shot struct {
	Viewport
	class string
	size  image.Point
}

// embed streams the picture into a style rule and notes its size. Errors of writing show when out is flushed.
func (s *shot) embed(out *bufio.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, _ = fmt.Fprintf(out, "<style>.%s{background-image:url(data:image/png;base64,", s.class)
	encoder := base64.NewEncoder(base64.StdEncoding, out)
	header, err := png.DecodeConfig(io.TeeReader(file, encoder))
	if err != nil {
		return err
	}
	s.size = image.Pt(header.Width, header.Height)
	if _, err := io.Copy(encoder, file); err != nil {
		return err
	}
	_ = encoder.Close()
	_, _ = out.WriteString(")}</style>\n")
	return nil
}

func (s *shot) figure() *html.Node {
	vitals := "Resized, not reloaded"
	if s.Vitals != nil {
		vitals = s.Vitals.String()
	}
	return el("figure", style("flex: %d 1 210px; max-width: %dpx", s.Width, s.size.X),
		el("figcaption", el("b", s.Width, " px"), " ", s.Name, el("span.soft", vitals)),
		el("div.screen", attr("tabindex", "0"),
			el("div."+s.class, s.label("page"), attr("role", "img"), style("aspect-ratio: %d / %d", s.size.X, s.size.Y))))
}

// closeUp shifts the picture behind a window, and dims all of it but the element.
func (s *shot) closeUp(at place) *html.Node {
	const labelRoom = 24
	left := int(at.X) - max(8, (closeUpWidth-int(at.Width))/2)
	top := int(at.Y) - max(labelRoom, (closeUpHeight-int(at.Height))/2)
	shift := image.Pt(-max(0, min(left, s.size.X-closeUpWidth)), -max(0, min(top, s.size.Y-closeUpHeight)))
	spot := image.Rect(int(at.X), int(at.Y), int(at.X+at.Width), int(at.Y+at.Height)).Inset(-2).Add(shift)
	return el("div.close-up."+s.class, s.label("element"), attr("role", "img"), style("background-position: %dpx %dpx", shift.X, shift.Y),
		el("div", style("left: %dpx; top: %dpx; width: %dpx; height: %dpx", spot.Min.X, spot.Min.Y, spot.Dx(), spot.Dy())))
}

func (s *shot) label(subject string) html.Attribute {
	return attr("aria-label", fmt.Sprintf("The %s at %d px", subject, s.Width))
}

// firstCloseUp shows the first of the places that a screenshot holds, if any.
func firstCloseUp(places []place, shots []shot) []*html.Node {
	for _, at := range places {
		for _, shot := range shots {
			if shot.Name == at.viewport && int(at.Y) < shot.size.Y {
				return []*html.Node{shot.closeUp(at)}
			}
		}
	}
	return nil
}
