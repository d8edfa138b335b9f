package tools

import (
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

func readHeader(path string) (image.Config, string, error) {
	file, err := os.Open(path) //nolint:gosec // an operation has just written it
	if err != nil {
		return image.Config{}, "", err
	}
	defer func() { _ = file.Close() }()
	return image.DecodeConfig(file)
}

func readPicture(path string) ([]Image, error) {
	size, format, err := readHeader(path)
	if err != nil {
		return nil, err
	}
	if size.Width*size.Height > maxCutPixels {
		return nil, fmt.Errorf("it is %dx%d; a screenshot without a file name comes in tiles", size.Width, size.Height)
	}
	data, err := os.ReadFile(path) //nolint:gosec // an operation has just written it
	if err != nil {
		return nil, err
	}
	if max(size.Width, size.Height) <= MaxImageSide && len(data) <= MaxImageBytes {
		return []Image{{MIME: "image/" + format, Data: data}}, nil
	}
	tiles, _, err := imaging.Tiles(data)
	images := make([]Image, len(tiles))
	for i, tile := range tiles {
		images[i] = Image{MIME: "image/" + tile.Format, Data: tile.Data}
	}
	return images, err
}
