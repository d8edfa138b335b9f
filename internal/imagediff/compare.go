// Package imagediff compares two pictures as an eye would: anti-aliasing is no change.
package imagediff

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"

	"github.com/orisano/pixelmatch"
)

// DefaultThreshold is the colour distance, from 0 to 1, up to which two pixels count as the same.
const DefaultThreshold = 0.1

const (
	bandRows = 128
	// Telling anti-aliasing from change looks this far around a pixel.
	reach = 2
)

// Result is how two pictures differ. Both are laid from their top left corner on a canvas that holds either.
type Result struct {
	// Changed counts the pixels that differ or that only one picture has.
	Changed int
	// Total counts the pixels that at least one picture has.
	Total int
	// Regions bound the clusters of changed pixels, the largest first.
	Regions []Region
	// Picture is the second picture, faded, with the changes in colour; nil where nothing changed.
	Picture *image.Paletted
}

// Compare finds the pixels in which two pictures differ by more than threshold.
func Compare(ctx context.Context, before, after image.Image, threshold float64) (*Result, error) {
	a, b := sizeOf(before), sizeOf(after)
	shared := a.Intersect(b)
	result := &Result{Total: area(a) + area(b) - area(shared)}
	result.Changed = result.Total - area(shared)
	canvas := a.Union(b)
	if err := checkSize("the two pictures together", canvas.Dx(), canvas.Dy()); err != nil {
		return nil, err
	}
	changes := newChanges(canvas)
	changes.markUnshared(a, b)

	bandA := image.NewRGBA(image.Rect(0, 0, shared.Dx(), bandRows+2*reach))
	bandB := image.NewRGBA(bandA.Rect)
	for top := 0; top < shared.Dy(); top += bandRows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		own := image.Rect(0, top, shared.Dx(), top+bandRows).Intersect(shared)
		read := own.Inset(-reach).Intersect(shared)
		count, err := compareBand(onWhite(bandA, before, read), onWhite(bandB, after, read), own, threshold, changes)
		if err != nil {
			return nil, err
		}
		result.Changed += count
	}
	if result.Changed > 0 {
		result.Regions = changes.regions()
		result.Picture = changes.picture(after, result.Regions)
	}
	return result, nil
}

// compareBand marks and counts the changed pixels within own.
func compareBand(a, b *image.RGBA, own image.Rectangle, threshold float64, changes *changes) (int, error) {
	if bytes.Equal(a.Pix, b.Pix) {
		return 0, nil
	}
	flagged := color.RGBA{R: 255, A: 255}
	var verdict image.Image
	if _, err := pixelmatch.MatchPixel(a, b, pixelmatch.Threshold(threshold), pixelmatch.DiffColor(flagged), pixelmatch.WriteTo(&verdict)); err != nil {
		return 0, err
	}
	verdicts := verdict.(*image.RGBA)
	// The threshold allows for blurred edges. A plain area has none, and there the eye sees far smaller steps.
	plainStep := int(255 * threshold * threshold)
	count := 0
	for y := own.Min.Y; y < own.Max.Y; y++ {
		for x := own.Min.X; x < own.Max.X; x++ {
			if verdicts.RGBAAt(x, y) == flagged || (step(a.RGBAAt(x, y), b.RGBAAt(x, y)) > plainStep && isPlain(a, x, y) && isPlain(b, x, y)) {
				changes.mark(x, y, changed)
				count++
			}
		}
	}
	return count, nil
}

// onWhite copies a part of a picture into buffer's memory, over white.
func onWhite(buffer *image.RGBA, picture image.Image, part image.Rectangle) *image.RGBA {
	band := &image.RGBA{Pix: buffer.Pix[:4*area(part)], Stride: 4 * part.Dx(), Rect: part}
	draw.Draw(band, part, image.White, image.Point{}, draw.Src)
	draw.Draw(band, part, picture, picture.Bounds().Min.Add(part.Min), draw.Over)
	return band
}

// isPlain reports whether all around a pixel has its colour.
func isPlain(picture *image.RGBA, x, y int) bool {
	around := image.Rect(x, y, x+1, y+1).Inset(-reach).Intersect(picture.Rect)
	own := picture.RGBAAt(x, y)
	for y := around.Min.Y; y < around.Max.Y; y++ {
		for x := around.Min.X; x < around.Max.X; x++ {
			if picture.RGBAAt(x, y) != own {
				return false
			}
		}
	}
	return true
}

// step is the largest difference in any channel.
func step(a, b color.RGBA) int {
	return int(max(max(a.R, b.R)-min(a.R, b.R), max(a.G, b.G)-min(a.G, b.G), max(a.B, b.B)-min(a.B, b.B)))
}

func sizeOf(picture image.Image) image.Rectangle {
	return image.Rectangle{Max: picture.Bounds().Size()}
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }
