package tools

import (
	"bytes"
	"fmt"
	"image"
	"os"

	"github.com/vera-browser/vera-browser/internal/imaging"
)

// maxCutPixels bounds the memory for tiling a picture that was saved whole.
const maxCutPixels = 5_000_000

// show adds pictures to the result. One that is too large for a model is cut into tiles.
func (c *call) show(paths []string) {
	size := 0
	for _, path := range paths {
		images, err := readPicture(path)
		if err != nil {
			c.note(fmt.Sprintf("%s is saved but not shown: %v", path, err))
		}
		for _, picture := range images {
			if size += len(picture.Data); size > MaxImageBytes || len(c.images) == MaxImages {
				c.note(fmt.Sprintf("only the first %d pictures fit in a result; --target, or --clip X,Y,W,H, shows another part", len(c.images)))
				return
			}
			c.images = append(c.images, picture)
		}
	}
}

func readPicture(path string) ([]Image, error) {
	data, err := os.ReadFile(path) //nolint:gosec // an operation has just written it
	if err != nil {
		return nil, err
	}
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, err
	case max(size.Width, size.Height) <= MaxImageSide && len(data) <= MaxImageBytes:
		return []Image{{MIME: "image/" + format, Data: data}}, nil
	case size.Width*size.Height > maxCutPixels:
		return nil, fmt.Errorf("it is %dx%d; a screenshot without a file name comes in tiles", size.Width, size.Height)
	}
	tiles, _, err := imaging.Tiles(data)
	images := make([]Image, len(tiles))
	for i, tile := range tiles {
		images[i] = Image{MIME: "image/" + tile.Format, Data: tile.Data}
	}
	return images, err
}
