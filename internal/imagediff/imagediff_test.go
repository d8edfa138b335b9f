package imagediff

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/vector"

	"github.com/vera-browser/vera-browser/internal/fault"
)

func plain(width, height int, fill color.Color) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	paint(picture, picture.Rect, fill)
	return picture
}

func paint(picture *image.RGBA, part image.Rectangle, fill color.Color) {
	draw.Draw(picture, part, image.NewUniform(fill), image.Point{}, draw.Src)
}

func compare(t *testing.T, a, b image.Image, threshold float64) *Result {
	t.Helper()
	result, err := Compare(t.Context(), a, b, threshold)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAnyPaintedRectangleIsFoundExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		width, height := 1+random.IntN(90), 1+random.IntN(3*bandRows)
		before, after := plain(width, height, color.White), plain(width, height, color.White)
		x, y := random.IntN(width), random.IntN(height)
		part := image.Rect(x, y, x+1+random.IntN(width-x), y+1+random.IntN(height-y))
		paint(after, part, color.Black)
		result := compare(t, before, after, DefaultThreshold)
		if want := []Region{{x, y, part.Dx(), part.Dy()}}; result.Changed != area(part) || !slices.Equal(result.Regions, want) {
			t.Fatalf("%v in %dx%d: %d pixels in %v", part, width, height, result.Changed, result.Regions)
		}
		if result.Picture.ColorIndexAt(x, y) != changed {
			t.Fatalf("%v is not marked in the picture", part)
		}
	}
}

func TestRegionsComeLargestFirst(t *testing.T) {
	before, after := plain(300, 300, color.White), plain(300, 300, color.White)
	paint(after, image.Rect(5, 5, 10, 10), color.Black)
	paint(after, image.Rect(100, 200, 150, 220), color.Black)
	paint(after, image.Rect(155, 200, 200, 220), color.Black)
	if got, want := compare(t, before, after, DefaultThreshold).Regions, []Region{{100, 200, 100, 20}, {5, 5, 5, 5}}; !slices.Equal(got, want) {
		t.Errorf("regions %v, want %v", got, want)
	}
}

func TestAntiAliasingIsNoChange(t *testing.T) {
	slab := func(shift float32) *image.RGBA {
		picture := plain(100, 300, color.White)
		shape := vector.NewRasterizer(100, 300)
		shape.MoveTo(20.2+shift, 0)
		shape.LineTo(60.2+shift, 0)
		shape.LineTo(60.2+shift, 300)
		shape.LineTo(20.2+shift, 300)
		shape.Draw(picture, picture.Rect, image.Black, image.Point{})
		return picture
	}
	if result := compare(t, slab(0), slab(0.5), DefaultThreshold); result.Changed != 0 || result.Picture != nil {
		t.Errorf("half a pixel's shift changed %d pixels", result.Changed)
	}
	if compare(t, slab(0), slab(3), DefaultThreshold).Changed == 0 {
		t.Error("a shift of three pixels went unseen")
	}
}

func TestFaintChangeOfAPlainAreaCounts(t *testing.T) {
	white, grey := plain(40, 40, color.White), plain(40, 40, color.Gray{Y: 0xf5})
	if got := compare(t, white, grey, DefaultThreshold).Changed; got != 1600 {
		t.Errorf("changed %d of 1600", got)
	}
	if got := compare(t, white, grey, 0.3).Changed; got != 0 {
		t.Errorf("a looser threshold still saw %d pixels", got)
	}
}

func TestDifferentSizes(t *testing.T) {
	result := compare(t, plain(100, 200, color.White), plain(120, 150, color.White), DefaultThreshold)
	if result.Changed != 100*50+20*150 || result.Total != 100*200+20*150 || result.Picture.Rect != image.Rect(0, 0, 120, 200) {
		t.Errorf("changed %d of %d on %v", result.Changed, result.Total, result.Picture.Rect)
	}
}

func TestPixelFormatDoesNotMatter(t *testing.T) {
	grey := image.NewGray(image.Rect(10, 10, 50, 50))
	if got := compare(t, grey, plain(40, 40, color.Black), 0).Changed; got != 0 {
		t.Errorf("changed %d", got)
	}
}

func encoded(t testing.TB) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, plain(8, 8, color.White)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestLoadRefuses(t *testing.T) {
	huge := encoded(t)
	binary.BigEndian.PutUint32(huge[16:], 60_000)
	binary.BigEndian.PutUint32(huge[20:], 60_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for code, data := range map[fault.Code][]byte{fault.TooLarge: huge, fault.File: encoded(t)[:45]} {
		path := filepath.Join(t.TempDir(), "a.png")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); !fault.Is(err, code) || !strings.Contains(err.Error(), "a.png") {
			t.Errorf("got %v, want %s with the file's name", err, code)
		}
	}
}
