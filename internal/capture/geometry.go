package capture

import (
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Rect is a rectangle in CSS pixels.
type Rect struct{ X, Y, Width, Height float64 }

// ParseRect reads X,Y,W,H.
func ParseRect(text string) (*Rect, error) {
	const farthest = 1 << 25 // Chrome lays nothing out beyond this.
	parts := strings.Fields(strings.ReplaceAll(text, ",", " "))
	var values [4]float64
	valid := len(parts) == len(values)
	for i := 0; valid && i < len(values); i++ {
		var err error
		values[i], err = strconv.ParseFloat(strings.TrimSuffix(parts[i], "px"), 64)
		valid = err == nil && values[i] >= 0 && values[i] <= farthest
	}
	if !valid || min(values[2], values[3]) < 1 {
		return nil, fault.New(fault.Usage, "--clip cannot be %.60q", text).
			WithHint("give X,Y,W,H in CSS pixels, with none negative and a size of at least 1, such as 0,800,400,300")
	}
	return &Rect{values[0], values[1], values[2], values[3]}, nil
}

func (r Rect) right() float64  { return r.X + r.Width }
func (r Rect) bottom() float64 { return r.Y + r.Height }
func (r Rect) empty() bool     { return r.Width <= 0 || r.Height <= 0 }

func (r Rect) moved(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.Width, r.Height} }

func (r Rect) intersect(other Rect) Rect {
	x, y := max(r.X, other.X), max(r.Y, other.Y)
	return Rect{x, y, min(r.right(), other.right()) - x, min(r.bottom(), other.bottom()) - y}
}

// holds allows for the page's rounding of its own sizes.
func (r Rect) holds(inner Rect) bool {
	const slack = 1.01
	return inner.X > r.X-slack && inner.Y > r.Y-slack && inner.right() < r.right()+slack && inner.bottom() < r.bottom()+slack
}

// snapped puts the edges where Chrome paints them.
func (r Rect) snapped() Rect {
	x, y := math.Round(r.X), math.Round(r.Y)
	return Rect{x, y, max(1, math.Round(r.right())-x), max(1, math.Round(r.bottom())-y)}
}

// geometry is the result of the page function captureGeometry.
type geometry struct {
	Width, Height, Origin, LayoutWidth float64
	StartsRight, ScrollsSideways       bool
	Screen, View                       Rect
}

func (g geometry) bounds() Rect { return Rect{Width: g.Width, Height: g.Height} }

// Size is the picture's, in pixels.
func (s *Shot) Size() image.Point {
	return image.Pt(max(1, int(math.Round(s.region.Width*s.scale))), max(1, int(math.Round(s.region.Height*s.scale))))
}

// Scale is how many of the picture's pixels make a CSS pixel of the page.
func (s *Shot) Scale() float64 { return s.scale }

// PageHeight is the whole page's, in CSS pixels.
func (s *Shot) PageHeight() int { return int(s.sheet.Height) }

func (s *Shot) chooseScale() {
	device := s.tab.Emulation().Device
	if s.scale = device.Ratio; s.options.CSSScale {
		s.scale = 1
	}
	// A phone shows a page with no viewport tag zoomed out.
	if zoom := float64(device.Width) / s.sheet.View.Width; device.Mobile && math.Abs(zoom-1) > 0.002 {
		s.scale *= zoom
	}
	if limit := float64(s.options.MaxSide); limit > 0 {
		s.scale = min(s.scale, limit/max(s.region.Width, s.region.Height))
	}
}

// onSheet returns the place of some of the picture's pixels. Chrome takes only whole CSS pixels for
// a size, so its picture of that place may be a little larger.
func (s *Shot) onSheet(pixels image.Rectangle) Rect {
	whole := func(length int) float64 { return math.Ceil(float64(length)/s.scale - 1e-6) }
	return Rect{
		s.region.X + float64(pixels.Min.X)/s.scale, s.region.Y + float64(pixels.Min.Y)/s.scale, whole(pixels.Dx()), whole(pixels.Dy()),
	}
}

// pixelsWithin returns how many pixels to take at a time from that many CSS pixels. Where it
// can, it keeps each piece on whole pixels of both kinds.
func (s *Shot) pixelsWithin(length float64) int {
	for whole := math.Floor(length); whole > max(0, length-9); whole-- {
		if pixels := whole * s.scale; math.Abs(pixels-math.Round(pixels)) < 1e-6 {
			return int(math.Round(pixels))
		}
	}
	return max(1, int((length-2)*s.scale))
}
