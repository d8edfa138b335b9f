package record

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"math"
	"slices"
	"time"

	"github.com/vera-browser/vera-browser/internal/imaging"
)

const (
	// MaxGIFFrames bounds a GIF's size and the time to make it. A longer recording keeps its length and drops frames.
	MaxGIFFrames = 600
	maxGIFSide   = 1280

	gifHeaderBytes = 13
	gifLoopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifTrailer     = "\x3b"
	gifTick        = 10 * time.Millisecond
)

// WriteGIF encodes a stopped recording. image/gif would hold all frames at once, so each is encoded alone and the files are joined.
func (r *Recording) WriteGIF(ctx context.Context, w io.Writer, progress func(done, total int)) error {
	size, err := r.size()
	if err != nil {
		return err
	}
	size = imaging.Fit(size, image.Pt(maxGIFSide, maxGIFSide))
	frames := highlights(r.frames, r.length, MaxGIFFrames)
	canvas, previous := image.NewRGBA(image.Rectangle{Max: size}), image.NewRGBA(image.Rectangle{Max: size})
	var encoded bytes.Buffer
	for i, f := range frames {
		progress(i, len(frames))
		draw.Draw(canvas, canvas.Rect, image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
		if err := cmp.Or(ctx.Err(), r.drawFrame(canvas, canvas.Rect, f)); err != nil {
			return err
		}
		// Viewers slow a frame of under two ticks down to ten.
		ticks := min(math.MaxUint16, max(2, (f.at+shownFor(frames, i, r.length))/gifTick-f.at/gifTick))
		encoded.Reset()
		err = gif.EncodeAll(&encoded, &gif.GIF{
			Image: []*image.Paletted{quantize(canvas, changedRows(canvas, previous))}, Delay: []int{int(ticks)},
			Disposal: []byte{gif.DisposalNone}, Config: image.Config{Width: size.X, Height: size.Y},
		})
		if err != nil {
			return err
		}
		header, body := encoded.Bytes()[:gifHeaderBytes], encoded.Bytes()[gifHeaderBytes:encoded.Len()-len(gifTrailer)]
		if i == 0 {
			body = slices.Concat(header, []byte(gifLoopForever), body)
		}
		if _, err := w.Write(body); err != nil {
			return err
		}
		canvas, previous = previous, canvas
	}
	_, err = io.WriteString(w, gifTrailer)
	return err
}

// changedRows returns the band in which two pictures differ. It has at least one row.
func changedRows(a, b *image.RGBA) image.Rectangle {
	same := func(y int) bool { return bytes.Equal(a.Pix[y*a.Stride:][:a.Stride], b.Pix[y*b.Stride:][:b.Stride]) }
	band := a.Rect
	for band.Dy() > 1 && same(band.Min.Y) {
		band.Min.Y++
	}
	for band.Dy() > 1 && same(band.Max.Y-1) {
		band.Max.Y--
	}
	return band
}

// quantize gives a band of rows its commonest colours, and a coarse cube for the rest. Pages are mostly
// flat colours and text, which dithering would only blur.
func quantize(picture *image.RGBA, band image.Rectangle) *image.Paletted {
	const buckets, cubeSteps = 1 << 15, 4
	bucketOf := func(p []byte) int { return int(p[0]>>3)<<10 | int(p[1]>>3)<<5 | int(p[2]>>3) }
	pixels := picture.Pix[band.Min.Y*picture.Stride : band.Max.Y*picture.Stride]
	sums := make([]struct{ r, g, b, count uint32 }, buckets)
	var used []int
	for p := range slices.Chunk(pixels, 4) {
		sum := &sums[bucketOf(p)]
		if sum.count++; sum.count == 1 {
			used = append(used, bucketOf(p))
		}
		sum.r, sum.g, sum.b = sum.r+uint32(p[0]), sum.g+uint32(p[1]), sum.b+uint32(p[2])
	}
	mean := func(bucket int) color.RGBA {
		sum := sums[bucket]
		return color.RGBA{uint8(sum.r / sum.count), uint8(sum.g / sum.count), uint8(sum.b / sum.count), 0xff}
	}
	var palette color.Palette
	for i := range cubeSteps * cubeSteps * cubeSteps {
		level := func(step int) uint8 { return uint8(step % cubeSteps * 255 / (cubeSteps - 1)) }
		palette = append(palette, color.RGBA{level(i), level(i / cubeSteps), level(i / cubeSteps / cubeSteps), 0xff})
	}
	slices.SortFunc(used, func(a, b int) int { return cmp.Compare(sums[b].count, sums[a].count) })
	for _, bucket := range used[:min(len(used), 256-len(palette))] {
		palette = append(palette, mean(bucket))
	}
	nearest := make([]uint8, buckets)
	for _, bucket := range used {
		nearest[bucket] = uint8(palette.Index(mean(bucket)))
	}
	paletted := image.NewPaletted(band, palette)
	for i := range paletted.Pix {
		paletted.Pix[i] = nearest[bucketOf(pixels[4*i:])]
	}
	return paletted
}
