package audit

import (
	"bufio"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
)

//go:embed report.html
var reportHTML string

// The size of the piece of screenshot beside a finding.
const closeUpWidth, closeUpHeight = 375, 130

// place is where a finding's first element is on a viewport's screenshot, in CSS pixels.
type place struct {
	X        float64 `json:"x"`
	Y        float64 `json:"y"`
	Width    float64 `json:"width"`
	Height   float64 `json:"height"`
	viewport string
}

type htmlPage struct {
	*Report
	Shots []htmlShot
	Cards []htmlCard
}

type htmlShot struct {
	Viewport
	Index, PictureWidth, PictureHeight int
}

type htmlCard struct {
	Finding
	About   rule
	IsNew   bool
	CloseUp *htmlCloseUp
}

// htmlCloseUp shows a piece of a screenshot by shifting it behind a window, so that each picture is embedded once.
type htmlCloseUp struct {
	Shot, Left, Top, Width int
	// Spot is the element within the window, whose rest is dimmed.
	Spot image.Rectangle
}

// writeHTML writes one page that needs no other file and runs no script.
func (r *Report) writeHTML(w io.Writer, folder string) error {
	layout, err := template.New("").Parse(reportHTML)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	page := htmlPage{Report: r}
	if err := layout.ExecuteTemplate(out, "head", page); err != nil {
		return err
	}
	for _, viewport := range r.Viewports {
		shot := htmlShot{Viewport: viewport, Index: len(page.Shots)}
		if err := shot.embed(out, filepath.Join(folder, viewport.Screenshot)); err != nil {
			return fmt.Errorf("embedding %s: %w", viewport.Screenshot, err)
		}
		page.Shots = append(page.Shots, shot)
	}
	for _, finding := range r.Findings {
		page.Cards = append(page.Cards, htmlCard{
			Finding: finding,
			About:   rules[rank(finding.Rule)],
			IsNew:   r.Baseline != nil && slices.ContainsFunc(r.Baseline.New, finding.hasSameCause),
			CloseUp: closeUp(finding.places, page.Shots),
		})
	}
	if err := layout.ExecuteTemplate(out, "body", page); err != nil {
		return err
	}
	return out.Flush()
}

// embed streams a picture into a style rule and notes its size. Errors of writing show when out is flushed.
func (s *htmlShot) embed(out *bufio.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, _ = fmt.Fprintf(out, "<style>.shot-%d{background-image:url(data:image/png;base64,", s.Index)
	encoder := base64.NewEncoder(base64.StdEncoding, out)
	size, err := png.DecodeConfig(io.TeeReader(file, encoder))
	if err != nil {
		return err
	}
	s.PictureWidth, s.PictureHeight = size.Width, size.Height
	if _, err := io.Copy(encoder, file); err != nil {
		return err
	}
	_ = encoder.Close()
	_, _ = out.WriteString(")}</style>\n")
	return nil
}

func closeUp(places []place, shots []htmlShot) *htmlCloseUp {
	for _, at := range places {
		for _, shot := range shots {
			if shot.Name != at.viewport || int(at.Y) >= shot.PictureHeight {
				continue
			}
			const labelRoom = 24
			left := int(at.X) - max(8, (closeUpWidth-int(at.Width))/2)
			top := int(at.Y) - max(labelRoom, (closeUpHeight-int(at.Height))/2)
			shift := image.Pt(-max(0, min(left, shot.PictureWidth-closeUpWidth)), -max(0, min(top, shot.PictureHeight-closeUpHeight)))
			spot := image.Rect(int(at.X), int(at.Y), int(at.X+at.Width), int(at.Y+at.Height)).Inset(-2).Add(shift)
			return &htmlCloseUp{Shot: shot.Index, Left: shift.X, Top: shift.Y, Width: shot.Width, Spot: spot}
		}
	}
	return nil
}
