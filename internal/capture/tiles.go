package capture

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"math"

	"github.com/vera-browser/vera-browser/internal/imaging"
)

// The limits of tiles, which are made for a model to look at.
const (
	MaxTiles    = 24
	TileBytes   = 300 << 10
	tileOverlap = 60
	// tileSide is about where models begin to shrink a picture. A page up to imaging.InlineSide wide still stays in one column.
	tileSide = 1568
	// tiledHeight is the most that tiles can cover, in CSS pixels, on a phone that shows a page zoomed out.
	tiledHeight = 3 * MaxTiles * tileSide
)

// Tile is one piece of a picture.
type Tile struct {
	// Pixels is its place in the whole picture.
	Pixels image.Rectangle
	Format string
	Data   []byte
}

// Tiling says how much of the picture the tiles hold. Heights are in CSS pixels.
type Tiling struct {
	Total          int  `json:"total"`
	Captured       int  `json:"captured"`
	Truncated      bool `json:"truncated"`
	Oversize       int  `json:"oversize"`
	PageHeight     int  `json:"pageHeight"`
	CapturedHeight int  `json:"capturedHeight"`
}

// Tiles takes the picture in overlapping pieces, row by row. With no format given, a tile is a PNG where
// that fits TileBytes and otherwise a JPEG. WebP is not offered.
func (s *Shot) Tiles(ctx context.Context, encoding Encoding) (tiles []Tile, tiling Tiling, err error) {
	s.ready(ctx)
	places, total := tilePlaces(s.Size())
	for _, place := range places {
		picture := image.NewNRGBA(place)
		for band, err := range s.bands(ctx, place) {
			if err != nil {
				return nil, tiling, err
			}
			imaging.Paste(picture, band)
		}
		tile, err := s.encodeTile(picture, encoding)
		if err != nil {
			return nil, tiling, err
		}
		if tiles = append(tiles, tile); len(tile.Data) > TileBytes {
			tiling.Oversize++
		}
	}
	tiling.Total, tiling.Captured, tiling.Truncated = total, len(tiles), len(tiles) < total
	tiling.PageHeight = int(math.Round(s.region.Height))
	tiling.CapturedHeight = min(tiling.PageHeight, int(math.Round(float64(places[len(places)-1].Max.Y)/s.scale)))
	if tiling.Truncated {
		s.options.Note("the tiles were cut at %d of %d, and show %d of the page's %d px; --clip takes the rest, and --scale css fits more of a phone's page",
			len(tiles), total, tiling.CapturedHeight, tiling.PageHeight)
	}
	if tiling.Oversize > 0 {
		s.options.Note("%d of the tiles are still over %d KiB", tiling.Oversize, TileBytes>>10)
	}
	return tiles, tiling, nil
}

// tilePlaces returns the first tiles of a picture, in whole rows where it can, and how many all of it would take.
func tilePlaces(size image.Point) (places []image.Rectangle, total int) {
	count := func(length int) int {
		if length <= imaging.InlineSide {
			return 1
		}
		return (length - tileOverlap + tileSide - tileOverlap - 1) / (tileSide - tileOverlap)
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

func (s *Shot) encodeTile(picture *image.NRGBA, encoding Encoding) (Tile, error) {
	var data bytes.Buffer
	if encoding.Format != "jpeg" {
		err := imaging.WritePNG(&data, picture.Rect.Size(), s.options.OmitBackground, imaging.OneBand(picture))
		if err != nil || data.Len() <= TileBytes || encoding.Format == "png" || s.options.OmitBackground {
			return Tile{picture.Rect, "png", data.Bytes()}, err
		}
	}
	qualities := []int{80, 60, 40}
	if encoding.Quality > 0 {
		qualities = []int{encoding.Quality}
	}
	for _, quality := range qualities {
		data.Reset()
		if err := jpeg.Encode(&data, imaging.Opaque(picture), &jpeg.Options{Quality: quality}); err != nil {
			return Tile{}, err
		}
		if data.Len() <= TileBytes {
			break
		}
	}
	return Tile{picture.Rect, "jpeg", data.Bytes()}, nil
}
