package record

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/vera-browser/vera-browser/internal/imaging"
)

const (
	sheetFrames  = 12
	sheetGap     = 6
	captionSpace = 16
)

// WriteSheet draws a stopped recording's telling moments, with their times, as one PNG that a model can look at.
func (r *Recording) WriteSheet(w io.Writer) error {
	size, err := r.size()
	if err != nil {
		return err
	}
	frames := highlights(r.frames, r.length, sheetFrames)
	columns, cell := sheetLayout(size, len(frames))
	pitch := cell.Add(image.Pt(sheetGap, sheetGap+captionSpace))
	whole := image.Pt(columns*pitch.X+sheetGap, (len(frames)+columns-1)/columns*pitch.Y+sheetGap)
	return imaging.WritePNG(w, whole, false, func(yield func(*image.NRGBA, error) bool) {
		// One row of frames is held at a time.
		band := image.NewRGBA(image.Rect(0, 0, whole.X, pitch.Y))
		backdrop := image.NewUniform(color.Gray{Y: 40})
		for first := 0; first < len(frames); first += columns {
			draw.Draw(band, band.Rect, backdrop, image.Point{}, draw.Src)
			var err error
			for i := first; i < min(first+columns, len(frames)) && err == nil; i++ {
				corner := image.Pt((i-first)*pitch.X+sheetGap, sheetGap+captionSpace)
				err = r.drawFrame(band, image.Rectangle{Max: cell}.Add(corner), frames[i])
				caption := font.Drawer{Dst: band, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(corner.X, corner.Y-4)}
				caption.DrawString(fmt.Sprintf("%d: %.1f s", i+1, frames[i].at.Seconds()))
			}
			if !yield((*image.NRGBA)(band), err) {
				return
			}
		}
		band.Rect.Max.Y = sheetGap
		yield((*image.NRGBA)(band), nil) // Its top is a gap, and so is the sheet's end.
	})
}

// sheetLayout returns the number of columns that leaves the frames largest, and their size.
func sheetLayout(frame image.Point, count int) (columns int, cell image.Point) {
	const side = imaging.TileSide - sheetGap
	for tried := 1; tried <= count; tried++ {
		rows := (count + tried - 1) / tried
		if fitted := imaging.Fit(frame, image.Pt(side/tried-sheetGap, side/rows-sheetGap-captionSpace)); fitted.X > cell.X {
			columns, cell = tried, fitted
		}
	}
	return columns, cell
}
