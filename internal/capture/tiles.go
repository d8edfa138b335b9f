package capture

import (
	"context"
	"math"

	"github.com/vera-browser/vera-browser/internal/imaging"
)

// tiledHeight is the most that tiles can cover, in CSS pixels, on a phone that shows a page zoomed out.
const tiledHeight = 3 * imaging.MaxTiles * imaging.TileSide

// Tiles takes the picture in pieces for a model. The heights of the Tiling are in CSS pixels.
func (s *Shot) Tiles(ctx context.Context, encoding Encoding) ([]imaging.Tile, imaging.Tiling, error) {
	s.ready(ctx, false)
	tiler := imaging.Tiler{Format: encoding.Format, Quality: encoding.Quality, Alpha: s.options.OmitBackground}
	tiles, tiling, err := s.cut(ctx, tiler)
	if err != nil {
		return nil, tiling, err
	}
	tiling.PageHeight = int(math.Round(s.region.Height))
	tiling.CapturedHeight = min(tiling.PageHeight, int(math.Round(float64(tiling.CapturedHeight)/s.scale)))
	if tiling.Truncated {
		s.options.Note("the tiles were cut at %d of %d, and show %d of the page's %d px; --clip takes the rest, and --scale css fits more of a phone's page",
			tiling.Captured, tiling.Total, tiling.CapturedHeight, tiling.PageHeight)
	}
	if tiling.Oversize > 0 {
		s.options.Note("%d of the tiles are still over %d KiB", tiling.Oversize, imaging.TileBytes>>10)
	}
	return tiles, tiling, nil
}
