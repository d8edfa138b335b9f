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
	sheet := image.NewRGBA(image.Rect(0, 0, columns*pitch.X+sheetGap, (len(frames)+columns-1)/columns*pitch.Y+sheetGap))
	draw.Draw(sheet, sheet.Rect, image.NewUniform(color.Gray{Y: 40}), image.Point{}, draw.Src)
	for i, f := range frames {
		picture, err := r.picture(f, cell)
		if err != nil {
			return err
		}
		corner := image.Pt(i%columns*pitch.X+sheetGap, i/columns*pitch.Y+sheetGap+captionSpace)
		draw.Draw(sheet, picture.Bounds().Add(corner), picture, image.Point{}, draw.Src)
		caption := font.Drawer{Dst: sheet, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(corner.X, corner.Y-4)}
		caption.DrawString(fmt.Sprintf("%d: %.1f s", i+1, f.at.Seconds()))
	}
	return imaging.WritePNG(w, sheet.Rect.Size(), false, imaging.OneBand((*image.NRGBA)(sheet)))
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
