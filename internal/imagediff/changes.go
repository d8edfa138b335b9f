package imagediff

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// The picture's palette starts with the greys of what stayed the same, from white down.
const (
	greys = 16 + iota
	changed
	unshared
	outline
)

// Changes in neighbouring cells of this size belong to one region.
const cellSize = 16

// Region bounds a cluster of changed pixels.
type Region struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// changes gathers changed pixels. It takes no memory until the first one.
type changes struct {
	canvas  image.Rectangle
	pixels  *image.Paletted
	columns int
	cells   []image.Rectangle // the bounds of the changes in each cell, row by row
}

func newChanges(canvas image.Rectangle) *changes {
	return &changes{canvas: canvas, columns: canvas.Dx()/cellSize + 1}
}

func (c *changes) mark(x, y int, kind uint8) {
	if c.pixels == nil {
		c.pixels = image.NewPaletted(c.canvas, palette())
		c.cells = make([]image.Rectangle, c.columns*(c.canvas.Dy()/cellSize+1))
	}
	c.pixels.SetColorIndex(x, y, kind)
	cell := &c.cells[y/cellSize*c.columns+x/cellSize]
	*cell = cell.Union(image.Rect(x, y, x+1, y+1))
}

// markUnshared marks what only one of two pictures has.
func (c *changes) markUnshared(a, b image.Rectangle) {
	shared := a.Intersect(b)
	for _, own := range []image.Rectangle{a, b} {
		for y := range own.Dy() {
			x := 0
			if y < shared.Dy() {
				x = shared.Dx()
			}
			for ; x < own.Dx(); x++ {
				c.mark(x, y, unshared)
			}
		}
	}
}

// regions joins touching cells, and empties them.
func (c *changes) regions() []Region {
	grid := image.Rect(0, 0, c.columns, len(c.cells)/c.columns)
	var regions []Region
	for start := range c.cells {
		if c.cells[start].Empty() {
			continue
		}
		var bounds image.Rectangle
		for open := []image.Point{{start % c.columns, start / c.columns}}; len(open) > 0; open = open[1:] {
			around := image.Rect(-1, -1, 2, 2).Add(open[0]).Intersect(grid)
			for y := around.Min.Y; y < around.Max.Y; y++ {
				for x := around.Min.X; x < around.Max.X; x++ {
					if cell := &c.cells[y*c.columns+x]; !cell.Empty() {
						bounds, *cell = bounds.Union(*cell), image.Rectangle{}
						open = append(open, image.Pt(x, y))
					}
				}
			}
		}
		regions = append(regions, Region{bounds.Min.X, bounds.Min.Y, bounds.Dx(), bounds.Dy()})
	}
	slices.SortStableFunc(regions, func(a, b Region) int { return cmp.Compare(b.Width*b.Height, a.Width*a.Height) })
	return regions
}

// picture fills in a faded copy of backdrop around the changes, and frames the regions so that small ones are seen.
func (c *changes) picture(backdrop image.Image, regions []Region) *image.Paletted {
	size := sizeOf(backdrop)
	buffer := image.NewRGBA(image.Rect(0, 0, size.Dx(), 1))
	for y := range size.Dy() {
		row := onWhite(buffer, backdrop, image.Rect(0, y, size.Dx(), y+1)).Pix
		indexes := c.pixels.Pix[c.pixels.PixOffset(0, y):]
		for x := range size.Dx() {
			if indexes[x] == 0 {
				light := (int(row[4*x]) + 2*int(row[4*x+1]) + int(row[4*x+2])) / 4
				indexes[x] = uint8((255 - light) * greys / 256)
			}
		}
	}
	for _, region := range regions {
		frame := image.Rect(region.X, region.Y, region.X+region.Width, region.Y+region.Height).Inset(-4)
		for x := frame.Min.X; x < frame.Max.X; x++ {
			c.frame(x, frame.Min.Y)
			c.frame(x, frame.Max.Y-1)
		}
		for y := frame.Min.Y; y < frame.Max.Y; y++ {
			c.frame(frame.Min.X, y)
			c.frame(frame.Max.X-1, y)
		}
	}
	return c.pixels
}

func (c *changes) frame(x, y int) {
	if c.pixels.ColorIndexAt(x, y) < greys {
		c.pixels.SetColorIndex(x, y, outline)
	}
}

func palette() color.Palette {
	colours := make(color.Palette, outline+1)
	for i := range greys + 1 {
		colours[i] = color.Gray{Y: uint8(255 - 6*i)}
	}
	colours[changed] = color.RGBA{R: 230, G: 20, B: 40, A: 255}
	colours[unshared] = color.RGBA{R: 255, G: 170, B: 60, A: 255}
	colours[outline] = color.RGBA{R: 40, G: 90, B: 220, A: 255}
	return colours
}
