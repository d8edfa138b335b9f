package imaging

import (
	"bytes"
	"image"
	"image/draw"
	_ "image/gif" // registers the format
	"image/jpeg"
	"image/png"

	_ "golang.org/x/image/webp" // registers the format

	"github.com/vera-browser/vera-browser/internal/fault"
)

// The limits of tiles, which are made for a model to look at.
const (
	// InlineSide is the longest side of a picture that goes to a model. One larger can break a whole conversation.
	InlineSide = 2000
	// TileSide is about where models begin to shrink a picture. A side of up to InlineSide still stays whole.
	TileSide    = 1568
	MaxTiles    = 24
	TileBytes   = 300 << 10
	tileOverlap = 60
	// maxDecodedPixels bounds the memory for cutting a file.
	maxDecodedPixels = 60_000_000
)

// Tile is one piece of a picture.
type Tile struct {
	// Pixels is its place in the whole picture.
	Pixels image.Rectangle
	// Format is png or jpeg.
	Format string
	Data   []byte
}

// Tiling says how much of a picture its tiles hold.
type Tiling struct {
	Total     int  `json:"total"`
	Captured  int  `json:"captured"`
	Truncated bool `json:"truncated"`
	// Oversize counts the tiles that are over TileBytes.
	Oversize       int `json:"oversize"`
	PageHeight     int `json:"pageHeight"`
	CapturedHeight int `json:"capturedHeight"`
}

// Tiler cuts pictures into overlapping pieces, row by row.
type Tiler struct {
	// Format is png, jpeg, or empty for PNGs as long as they fit TileBytes and then JPEGs.
	Format string
	// Quality, where set, replaces the steps down from 80.
	Quality int
	// Alpha keeps transparency, and so makes every tile a PNG.
	Alpha bool
}

// Cut has fill draw each tile of a picture of that size. The bounds of a tile are its place in the picture.
func (t Tiler) Cut(size image.Point, fill func(tile *image.NRGBA) error) (tiles []Tile, tiling Tiling, err error) {
	places, total := tilePlaces(size)
	tiling = Tiling{Total: total, Captured: len(places), Truncated: len(places) < total, PageHeight: size.Y, CapturedHeight: places[len(places)-1].Max.Y}
	// Tiles differ by a pixel at most, so one buffer serves all.
	pixels := make([]byte, 4*(places[0].Dx()+1)*(places[0].Dy()+1))
	for _, place := range places {
		picture := &image.NRGBA{Pix: pixels, Stride: 4 * place.Dx(), Rect: place}
		if err := fill(picture); err != nil {
			return nil, tiling, err
		}
		tile, err := t.encode(picture)
		if err != nil {
			return nil, tiling, err
		}
		if tile.Format == "jpeg" {
			t.Format = "jpeg" // The rest are much like it, and trying each as a PNG takes time.
		}
		if tiles = append(tiles, tile); len(tile.Data) > TileBytes {
			tiling.Oversize++
		}
	}
	return tiles, tiling, nil
}

// AsItIs makes a PNG the one tile of a picture of that size, where it can be that.
func (t Tiler) AsItIs(data []byte, size image.Point) (tiles []Tile, tiling Tiling, fits bool) {
	header, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil || image.Pt(header.Width, header.Height) != size || max(size.X, size.Y) > InlineSide || len(data) > TileBytes || t.Format == "jpeg" {
		return nil, tiling, false
	}
	return []Tile{{image.Rectangle{Max: size}, "png", data}}, Tiling{Total: 1, Captured: 1, PageHeight: size.Y, CapturedHeight: size.Y}, true
}

// Tiles cuts a PNG, JPEG, WebP or GIF, on white.
func Tiles(data []byte) ([]Tile, Tiling, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err == nil && (int64(header.Width)*int64(header.Height) > maxDecodedPixels || min(header.Width, header.Height) < 1) {
		return nil, Tiling{}, fault.New(fault.TooLarge, "a picture of %dx%d cannot be shown", header.Width, header.Height).WithHint("take it with tiles")
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, Tiling{}, fault.New(fault.File, "cannot read the picture: %w", err)
	}
	return Tiler{}.Cut(whole.Bounds().Size(), func(tile *image.NRGBA) error {
		part, place := (*image.RGBA)(tile), tile.Rect
		draw.Draw(part, place, image.White, image.Point{}, draw.Src)
		draw.Draw(part, place, whole, whole.Bounds().Min.Add(place.Min), draw.Over)
		return nil
	})
}

// tilePlaces returns the first tiles of a picture, in whole rows where it can, and how many all of it would take.
func tilePlaces(size image.Point) (places []image.Rectangle, total int) {
	count := func(length int) int {
		if length <= InlineSide {
			return 1
		}
		const advance = TileSide - tileOverlap
		return (length - tileOverlap + advance - 1) / advance
	}
	// Tiles are of one size, so that the last is no sliver.
	edges := func(length, count, i int) (from, to int) {
		return i * (length - tileOverlap) / count, (i+1)*(length-tileOverlap)/count + tileOverlap
	}
	columns, rows := count(size.X), count(size.Y)
	total = columns * rows
	for i := range min(total, MaxTiles-MaxTiles%min(columns, MaxTiles)) {
		left, right := edges(size.X, columns, i%columns)
		top, bottom := edges(size.Y, rows, i/columns)
		places = append(places, image.Rect(left, top, right, bottom))
	}
	return places, total
}

func (t Tiler) encode(picture *image.NRGBA) (Tile, error) {
	var data bytes.Buffer
	if t.Format != "jpeg" {
		err := WritePNG(&data, picture.Rect.Size(), t.Alpha, OneBand(picture))
		if err != nil || data.Len() <= TileBytes || t.Format == "png" || t.Alpha {
			return Tile{picture.Rect, "png", bytes.Clone(data.Bytes())}, err
		}
	}
	qualities := []int{80, 60, 40}
	if t.Quality > 0 {
		qualities = []int{t.Quality}
	}
	for _, quality := range qualities {
		data.Reset()
		// The picture is opaque, and the encoder has a fast path for this type.
		if err := jpeg.Encode(&data, (*image.RGBA)(picture), &jpeg.Options{Quality: quality}); err != nil {
			return Tile{}, err
		}
		if data.Len() <= TileBytes {
			break
		}
	}
	return Tile{picture.Rect, "jpeg", bytes.Clone(data.Bytes())}, nil
}
