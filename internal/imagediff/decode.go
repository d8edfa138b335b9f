package imagediff

import (
	"bufio"
	"errors"
	"image"
	_ "image/gif"  // registers the format
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"os"

	_ "golang.org/x/image/webp" // registers the format

	"github.com/vera-browser/vera-browser/internal/fault"
)

// MaxPixels bounds a picture, which takes four bytes a pixel while it is compared.
const MaxPixels = 120_000_000

// Load reads a PNG, JPEG, WebP or GIF. One past MaxPixels is refused from its header.
func Load(name string) (image.Image, error) {
	data, err := os.Open(name)
	if err != nil {
		return nil, notAPicture(name, errors.Unwrap(err))
	}
	defer data.Close()
	header, _, err := image.DecodeConfig(bufio.NewReader(data))
	if err != nil {
		return nil, notAPicture(name, err)
	}
	if err := checkSize(name, header.Width, header.Height); err != nil {
		return nil, err
	}
	if _, err := data.Seek(0, io.SeekStart); err != nil {
		return nil, notAPicture(name, err)
	}
	picture, _, err := image.Decode(bufio.NewReader(data))
	if err != nil {
		return nil, notAPicture(name, err)
	}
	return picture, nil
}

func checkSize(name string, width, height int) error {
	if int64(width)*int64(height) <= MaxPixels {
		return nil
	}
	return fault.New(fault.TooLarge, "cannot compare %s: %dx%d is past the limit of %d megapixels", name, width, height, MaxPixels/1_000_000).
		WithHint("compare parts: take the screenshots with --target, --clip or --scale css")
}

func notAPicture(name string, cause error) error {
	return fault.New(fault.File, "cannot read %s as a picture: %w", name, cause).WithHint("give a PNG, JPEG, WebP or GIF file, or a URL")
}
