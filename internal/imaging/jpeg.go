package imaging

import (
	"cmp"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"iter"
)

// WriteJPEG streams an opaque picture.
func WriteJPEG(w io.Writer, size image.Point, quality int, bands Bands) error {
	next, stop := iter.Pull2(bands)
	defer stop()
	picture := &bandedImage{size: size, next: next}
	err := jpeg.Encode(w, picture, &jpeg.Options{Quality: quality})
	return cmp.Or(picture.err, err)
}

// jpegBlock is how many rows the encoder works on at a time, from top to bottom.
const jpegBlock = 16

// bandedImage fetches its rows as the encoder reaches them, and forgets those that it has passed.
type bandedImage struct {
	size      image.Point
	next      func() (*image.NRGBA, error, bool)
	rows      [][]byte
	forgotten int
	colour    color.RGBA // At returns its address, which saves an allocation for each pixel
	err       error
}

func (b *bandedImage) ColorModel() color.Model { return color.RGBAModel }

func (b *bandedImage) Bounds() image.Rectangle { return image.Rectangle{Max: b.size} }

func (b *bandedImage) At(x, y int) color.Color {
	for y >= len(b.rows) && b.err == nil {
		b.fetch(y)
	}
	if b.err == nil {
		pixel := b.rows[y][4*x:]
		b.colour = color.RGBA{pixel[0], pixel[1], pixel[2], 0xff}
	}
	return &b.colour
}

func (b *bandedImage) fetch(wanted int) {
	for ; b.forgotten < min(len(b.rows), wanted-jpegBlock); b.forgotten++ {
		b.rows[b.forgotten] = nil
	}
	band, err, more := b.next()
	if b.err = err; err == nil && (!more || band.Rect.Dx() != b.size.X) {
		b.err = errWrongSize
	}
	for y := 0; b.err == nil && y < band.Rect.Dy(); y++ {
		b.rows = append(b.rows, row(band, band.Rect.Min.Y+y))
	}
}
