// Package imaging writes pictures that are too large to hold, and fits pictures for a model.
package imaging

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"iter"
)

// Bands are the parts of a picture from top to bottom, each of its full width. An error ends them.
type Bands = iter.Seq2[*image.NRGBA, error]

var errWrongSize = errors.New("the parts of the picture do not add up to its size")

// OneBand is a picture that is whole already.
func OneBand(picture *image.NRGBA) Bands {
	return func(yield func(*image.NRGBA, error) bool) { yield(picture, nil) }
}

// DecodePNG reads a PNG in true colour, such as Chrome's.
func DecodePNG(data []byte) (*image.NRGBA, error) {
	decoded, err := png.Decode(bytes.NewReader(data))
	switch picture := decoded.(type) {
	case *image.NRGBA:
		return picture, nil
	case *image.RGBA: // opaque, so its bytes mean the same
		return (*image.NRGBA)(picture), nil
	}
	return nil, errors.Join(errors.New("it is no PNG in true colour"), err)
}

// Paste copies part to its own place in whole, byte for byte.
func Paste(whole, part *image.NRGBA) {
	for y := part.Rect.Min.Y; y < part.Rect.Max.Y; y++ {
		copy(whole.Pix[whole.PixOffset(part.Rect.Min.X, y):], row(part, y))
	}
}

func row(picture *image.NRGBA, y int) []byte {
	start := picture.PixOffset(picture.Rect.Min.X, y)
	return picture.Pix[start : start+4*picture.Rect.Dx()]
}
