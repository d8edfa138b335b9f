package imaging

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"
)

func noise(random *rand.Rand, size image.Point, alpha bool) *image.NRGBA {
	picture := image.NewNRGBA(image.Rectangle{Max: size})
	for i := range picture.Pix {
		if picture.Pix[i] = byte(random.Uint32()); i%4 == 3 && !alpha {
			picture.Pix[i] = 0xff
		}
	}
	return picture
}

func inBands(random *rand.Rand, picture *image.NRGBA) Bands {
	return func(yield func(*image.NRGBA, error) bool) {
		for rest := picture.Rect; !rest.Empty(); {
			band := rest
			band.Max.Y = min(rest.Max.Y, rest.Min.Y+1+random.IntN(20))
			if rest.Min.Y = band.Max.Y; !yield(picture.SubImage(band).(*image.NRGBA), nil) {
				return
			}
		}
	}
}

func TestBandsAddUpToThePicture(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		size, alpha := image.Pt(1+random.IntN(90), 1+random.IntN(90)), i%2 == 0
		picture := noise(random, size, alpha)
		var streamed, whole bytes.Buffer
		if err := WritePNG(&streamed, size, alpha, inBands(random, picture)); err != nil {
			t.Fatal(err)
		}
		if decoded, err := DecodePNG(streamed.Bytes()); err != nil || !bytes.Equal(decoded.Pix, picture.Pix) {
			t.Fatalf("a PNG of %v came back changed: %v", size, err)
		}
		if alpha {
			continue
		}
		streamed.Reset()
		err := errors.Join(WriteJPEG(&streamed, size, 70, inBands(random, picture)), jpeg.Encode(&whole, picture, &jpeg.Options{Quality: 70}))
		if err != nil || !bytes.Equal(streamed.Bytes(), whole.Bytes()) {
			t.Fatalf("a streamed JPEG of %v differs from a whole one: %v", size, err)
		}
	}
}

func TestMissingBandsAreAnError(t *testing.T) {
	size, short := image.Pt(4, 40), OneBand(image.NewNRGBA(image.Rect(0, 0, 4, 20)))
	broken := func(yield func(*image.NRGBA, error) bool) { yield(nil, io.ErrClosedPipe) }
	for want, bands := range map[error]Bands{errWrongSize: short, io.ErrClosedPipe: broken} {
		if asPNG, asJPEG := WritePNG(io.Discard, size, false, bands), WriteJPEG(io.Discard, size, 80, bands); !errors.Is(asPNG, want) || !errors.Is(asJPEG, want) {
			t.Errorf("got %v and %v, want %v", asPNG, asJPEG, want)
		}
	}
}

func TestTilesCoverAPictureAndOverlap(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		size := image.Pt(1+random.IntN(6000), 1+random.IntN(50_000))
		places, total := tilePlaces(size)
		last := places[len(places)-1]
		if len(places) > MaxTiles || places[0].Min != (image.Point{}) || last.Max.X != size.X || (len(places) == total) != (last.Max == size) {
			t.Fatalf("%v gives %v of %d", size, places, total)
		}
		for i, place := range places[1:] {
			before := places[i]
			beside, below := place.Min == image.Pt(before.Max.X-tileOverlap, before.Min.Y), place.Min == image.Pt(0, before.Max.Y-tileOverlap)
			if !beside && !below || max(place.Dx(), place.Dy()) > InlineSide {
				t.Fatalf("in %v, %v follows %v", size, place, before)
			}
		}
	}
}

func TestTilesStepDownToTheirBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for side, want := range map[int]struct {
		format   string
		oversize int
	}{200: {"png", 0}, 800: {"jpeg", 0}, 1400: {"jpeg", 1}} {
		var file bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, noise(random, image.Pt(side, side), false)); err != nil {
			t.Fatal(err)
		}
		tiles, tiling, err := Tiles(file.Bytes())
		if err != nil || len(tiles) != 1 || tiles[0].Format != want.format || tiling.Oversize != want.oversize {
			t.Errorf("noise of %d px gives %+v, %v", side, tiling, err)
		}
	}
}

func TestOnlyAPNGWithinEveryLimitIsATileAsItIs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		tiler       Tiler
		size, asked image.Point
		fits        bool
	}{
		"small":        {Tiler{}, image.Pt(40, 30), image.Pt(40, 30), true},
		"a pixel over": {Tiler{}, image.Pt(40, 31), image.Pt(40, 30), false},
		"as JPEG":      {Tiler{Format: "jpeg"}, image.Pt(40, 30), image.Pt(40, 30), false},
		"wide":         {Tiler{}, image.Pt(InlineSide+1, 2), image.Pt(InlineSide+1, 2), false},
		"heavy":        {Tiler{}, image.Pt(400, 400), image.Pt(400, 400), false},
	} {
		var data bytes.Buffer
		if err := png.Encode(&data, noise(random, c.size, false)); err != nil {
			t.Fatal(err)
		}
		tiles, tiling, fits := c.tiler.AsItIs(data.Bytes(), c.asked)
		if fits != c.fits || fits && (!bytes.Equal(tiles[0].Data, data.Bytes()) || tiling != Tiling{Total: 1, Captured: 1, PageHeight: 30, CapturedHeight: 30}) {
			t.Errorf("%s: it fits: %t, with %+v", name, fits, tiling)
		}
	}
}

func TestOneBufferServesEveryBand(t *testing.T) {
	picture := noise(rand.New(rand.NewPCG(1, 2)), image.Pt(9, 12), false)
	var data bytes.Buffer
	err := WritePNG(&data, picture.Rect.Size(), false, func(yield func(*image.NRGBA, error) bool) {
		band := image.NewNRGBA(image.Rect(0, 0, 9, 4))
		for y := 0; y < 12; y += 4 {
			if copy(band.Pix, picture.Pix[y*picture.Stride:]); !yield(band, nil) {
				return
			}
		}
	})
	if decoded, unread := DecodePNG(data.Bytes()); errors.Join(err, unread) != nil || !bytes.Equal(decoded.Pix, picture.Pix) {
		t.Errorf("the picture came back changed: %v", errors.Join(err, unread))
	}
}
