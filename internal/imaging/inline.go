package imaging

import (
	"bytes"
	"image"
	_ "image/gif" // registers the format
	"image/jpeg"
	"os"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // registers the format

	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	// InlineSide is the longest side of a picture that goes to a model. One larger can break a whole conversation.
	InlineSide = 2000
	// inlineBytes stays under the 5 MB that model APIs take once it is base64.
	inlineBytes = 3 << 20
	// maxShrunkPixels bounds the memory for shrinking a picture.
	maxShrunkPixels = 40_000_000
)

// Inlined is a picture that is fit for a model.
type Inlined struct {
	Data []byte
	MIME string
	// Size is that of Data, and Original that of the file.
	Size, Original image.Point
}

// Inline reads a picture. One within the limits is passed on as it is, and a larger one is shrunk to a JPEG.
func Inline(path string) (Inlined, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Inlined{}, fault.New(fault.File, "cannot read the picture: %w", err)
	}
	header, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Inlined{}, fault.New(fault.File, "cannot read %s as a picture: %w", path, err)
	}
	size := image.Pt(header.Width, header.Height)
	if max(size.X, size.Y) <= InlineSide && len(data) <= inlineBytes {
		return Inlined{data, "image/" + format, size, size}, nil
	}
	if int64(size.X)*int64(size.Y) > maxShrunkPixels {
		return Inlined{}, fault.New(fault.TooLarge, "%s is %dx%d, too large to show", path, size.X, size.Y).WithHint("take it in tiles")
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return Inlined{}, fault.New(fault.File, "cannot read %s as a picture: %w", path, err)
	}
	small := Shrink(picture, Fit(size, image.Pt(InlineSide, InlineSide)))
	var encoded bytes.Buffer
	err = jpeg.Encode(&encoded, small, &jpeg.Options{Quality: 80})
	return Inlined{encoded.Bytes(), "image/jpeg", small.Rect.Size(), size}, err
}

// Fit returns size, shrunk in proportion where it is larger than room.
func Fit(size, room image.Point) image.Point {
	scale := min(1, float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	return image.Pt(max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5)))
}

// Shrink returns the picture at another size, on white.
func Shrink(picture image.Image, size image.Point) *image.RGBA {
	small := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(small, small.Rect, image.White, image.Point{}, draw.Src)
	// The fast scaler reads four pixels for each, so it is right only down to a half.
	for picture.Bounds().Dx() > 2*size.X && picture.Bounds().Dy() > 2*size.Y {
		half := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size().Div(2)})
		draw.ApproxBiLinear.Scale(half, half.Rect, picture, picture.Bounds(), draw.Src, nil)
		picture = half
	}
	draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Over, nil)
	return small
}
