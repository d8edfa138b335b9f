package capture

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/imaging"
)

const (
	// bandPixels bounds our own memory, which holds a few bands at a time.
	bandPixels = 4_000_000
	// fickleShare is how much of each screen is used where elements fade at its edges.
	fickleShare = 0.6
	// screenLimit is the longest wait for a page to answer one scroll, once its content has been loaded.
	screenLimit = time.Second
	// frameLimit is the longest wait for an iframe, which may hang by itself.
	frameLimit = 3 * time.Second
)

// pieceSize is the most that one capture gives of an area that wide.
func (s *Shot) pieceSize(width int) image.Point {
	screen := s.sheet.Screen
	if s.fickle {
		screen.Height *= fickleShare
	}
	rows := max(1, bandPixels/width)
	if float64(width) > math.Ceil(screen.Width*s.scale) {
		width = s.pixelsWithin(screen.Width)
	}
	return image.Pt(width, s.pixelsWithin(min(screen.Height, float64(rows)/s.scale)))
}

// piece is a capture that has been answered. Its top left corner shows some of the picture's pixels.
type piece struct {
	pixels image.Rectangle
	call   *cdpclient.Call
	err    error
}

// cut takes the picture as tiles. Where one capture makes the one tile, it is passed on as Chrome encoded it.
func (s *Shot) cut(ctx context.Context, tiler imaging.Tiler) ([]imaging.Tile, imaging.Tiling, error) {
	whole := image.Rectangle{Max: s.Size()}
	if s.unconfirmed == nil && !whole.In(image.Rectangle{Max: s.pieceSize(whole.Dx())}) {
		return tiler.Cut(whole.Max, func(tile *image.NRGBA) error {
			for band, err := range s.bands(ctx, tile.Rect) {
				if err != nil {
					return err
				}
				imaging.Paste(tile, band)
			}
			return nil
		})
	}
	data, err := s.onePiece(ctx, s.onSheet(whole), Encoding{})
	if err != nil {
		return nil, imaging.Tiling{}, err
	}
	if tiles, tiling, fits := tiler.AsItIs(data, whole.Max); fits {
		return tiles, tiling, nil
	}
	picture, err := decodePiece(data, whole)
	if err != nil {
		return nil, imaging.Tiling{}, err
	}
	return tiler.Cut(whole.Max, func(tile *image.NRGBA) error {
		imaging.Paste(tile, picture.SubImage(tile.Rect).(*image.NRGBA))
		return nil
	})
}

// bands gives an area of the picture from top to bottom. The browser takes the next piece while the last is worked on.
func (s *Shot) bands(ctx context.Context, area image.Rectangle) imaging.Bands {
	return func(yield func(*image.NRGBA, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		pieces := make(chan piece)
		go s.takePieces(ctx, area, pieces)
		defer func() {
			cancel()
			for range pieces { //nolint:revive // the page is not put back while it is still being scrolled
			}
		}()
		var band *image.NRGBA
		for p := range pieces {
			if p.err == nil {
				band, p.err = addPiece(ctx, band, area, p)
			}
			if p.err != nil {
				yield(nil, p.err)
				return
			}
			if p.pixels.Max.X == area.Max.X {
				if !yield(band, nil) {
					return
				}
				band = nil
			}
		}
	}
}

func addPiece(ctx context.Context, band *image.NRGBA, area image.Rectangle, p piece) (*image.NRGBA, error) {
	data, err := pictureOf(ctx, p.call)
	if err != nil {
		return nil, err
	}
	picture, err := decodePiece(data, p.pixels)
	if err != nil || p.pixels.Dx() == area.Dx() {
		return picture, err
	}
	if band == nil {
		band = image.NewNRGBA(image.Rect(area.Min.X, p.pixels.Min.Y, area.Max.X, p.pixels.Max.Y))
	}
	imaging.Paste(band, picture)
	return band, nil
}

// decodePiece returns the top left corner of a capture, placed at pixels.
func decodePiece(data []byte, pixels image.Rectangle) (*image.NRGBA, error) {
	picture, err := imaging.DecodePNG(data)
	if err != nil {
		return nil, fmt.Errorf("reading the browser's picture: %w", err)
	}
	if got := picture.Rect.Size(); got.X < pixels.Dx() || got.Y < pixels.Dy() {
		return nil, fault.New(fault.Failed, "the browser sent %v pixels where %v were asked for", got, pixels.Size()).WithHint("try again")
	}
	picture.Rect = pixels
	return picture, nil
}

func (s *Shot) takePieces(ctx context.Context, area image.Rectangle, pieces chan<- piece) {
	defer close(pieces)
	size := s.pieceSize(area.Dx())
	for y := area.Min.Y; y < area.Max.Y; y += size.Y {
		s.options.Progress("taking the picture: %d of %d px", y, s.Size().Y)
		for x := area.Min.X; x < area.Max.X; x += size.X {
			p := piece{pixels: image.Rect(x, y, x+size.X, y+size.Y).Intersect(area)}
			if p.call, p.err = s.shoot(ctx, s.onSheet(p.pixels), Encoding{}); p.err == nil {
				_ = p.call.Wait(ctx, nil) // addPiece reads its outcome.
				p.err = ctx.Err()
			}
			if pieces <- p; p.err != nil {
				return
			}
		}
	}
}

// scrollTo brings a place on the sheet to the middle of the screen, with all that is pinned left where it was.
func (s *Shot) scrollTo(ctx context.Context, place Rect) error {
	main, screen := s.tab.Main(), s.sheet.Screen
	x, y := screen.X, math.Floor(place.Y-max(0, screen.Height-place.Height)/2)
	if place.X < screen.X-1 || place.right() > screen.right()+1 {
		x = math.Floor(place.X)
	}
	if s.reactive {
		if err := s.letPageAnswer(ctx, x, y); err != nil {
			return err
		}
	}
	if err := main.Call(ctx, sheetScript, "captureScrollTo", &screen, x, y, s.sheet.Origin); err != nil {
		return err
	}
	if !screen.holds(place.intersect(s.sheet.bounds())) {
		return fault.New(fault.Failed, "the page got shorter, or would not scroll to %.0f px, while its picture was taken", place.Y).
			WithHint("try again once it is at rest, or take what is on the screen with --no-full-page")
	}
	return nil
}

func (s *Shot) letPageAnswer(ctx context.Context, x, y float64) error {
	main := s.tab.Main()
	activity := s.tab.Watch(ctx)
	main.Start(ctx, sheetScript, "captureScrollTo", x, y, s.sheet.Origin)
	var framesInView []int
	if err := main.Call(ctx, sheetScript, "captureAfterScroll", &framesInView); err != nil {
		return err
	}
	// A cross-site frame paints only while it is in view.
	for _, index := range framesInView {
		frame, err := s.contentFrame(ctx, "captureFrameAt", index)
		if frame != nil {
			err = callBriefly(ctx, frame, frameLimit, scrollScript, "captureTwicePainted")
		}
		if err != nil {
			return err
		}
	}
	if _, err := activity.Settle(ctx, min(screenLimit, s.options.SettleLimit)); err != nil {
		return err
	}
	main.Start(ctx, sheetScript, "captureScrollTo", x, y, s.sheet.Origin)
	main.Start(ctx, sheetScript, "captureHoldNewcomers")
	if s.options.Annotate {
		main.Start(ctx, labelScript, "captureMoveLabels")
	}
	return s.conceal(ctx, false)
}
