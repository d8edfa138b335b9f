package imaging

import (
	"image"

	"golang.org/x/image/draw"
)

// Fit returns size, shrunk in proportion where it is larger than room.
func Fit(size, room image.Point) image.Point {
	scale := min(1, float64(room.X)/float64(size.X), float64(room.Y)/float64(size.Y))
	return image.Pt(max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5)))
}

// DrawFitted draws an opaque picture at the top left corner of room, shrunk in proportion where it is larger.
func DrawFitted(canvas *image.RGBA, room image.Rectangle, picture image.Image) {
	size := Fit(picture.Bounds().Size(), room.Size())
	// The fast scaler reads four pixels for each, so it is right only down to a half.
	for picture.Bounds().Dx() > 2*size.X && picture.Bounds().Dy() > 2*size.Y {
		half := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size().Div(2)})
		draw.ApproxBiLinear.Scale(half, half.Rect, picture, picture.Bounds(), draw.Src, nil)
		picture = half
	}
	draw.ApproxBiLinear.Scale(canvas, image.Rectangle{Max: size}.Add(room.Min), picture, picture.Bounds(), draw.Src, nil)
}
