package capture

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"image"
	"io"
	"math"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/imaging"
)

const (
	// MaxPixels is the largest picture.
	MaxPixels = 300_000_000
	// onePiecePixels is the most that is taken in one capture, which costs the browser some 16 bytes a pixel.
	onePiecePixels = 26_000_000
	// onePiecePhotoPixels is how much of it may be images. They hardly compress, and cost us as much in the reply.
	onePiecePhotoPixels = 5_000_000
	// WebP has no encoder here, so it always comes in one capture.
	maxWebPPixels, maxWebPSide = 64_000_000, 16_383
	maxJPEGSide                = 65_500
	defaultQuality             = 80
)

// Encoding is a picture's file format. The zero value is PNG.
type Encoding struct {
	// Format is png, jpeg or webp.
	Format string
	// Quality is 1 to 100, and 0 for the default.
	Quality int
}

// Check refuses a picture that is too large, before any file is made.
func (s *Shot) Check(encoding Encoding) error {
	size := s.Size()
	pixels, side := int64(size.X)*int64(size.Y), max(size.X, size.Y)
	const parts = "take it in pieces with --tiles, or a part with --clip X,Y,W,H or --target; --scale css makes a phone's picture smaller"
	switch {
	case pixels > MaxPixels:
		return fault.New(fault.TooLarge, "the picture would be %dx%d, past the limit of %d megapixels", size.X, size.Y, MaxPixels/1_000_000).WithHint(parts)
	case encoding.Format == "jpeg" && side > maxJPEGSide:
		return fault.New(fault.TooLarge, "the picture would be %dx%d, and a JPEG holds %d px a side", size.X, size.Y, maxJPEGSide).WithHint("use PNG, or %s", parts)
	case encoding.Format == "webp" && (side > maxWebPSide || pixels > maxWebPPixels):
		return fault.New(fault.TooLarge, "the picture would be %dx%d, and the limit for WebP is %d px a side and %d megapixels", size.X, size.Y, maxWebPSide, maxWebPPixels/1_000_000).
			WithHint("use PNG, or %s", parts)
	}
	return nil
}

// Write takes the picture. One that a single capture gives is passed on as Chrome encoded it; any other is streamed.
func (s *Shot) Write(ctx context.Context, w io.Writer, encoding Encoding) error {
	if err := s.Check(encoding); err != nil {
		return err
	}
	whole := image.Rectangle{Max: s.Size()}
	if encoding.Format == "webp" && s.method == byScrolling && !s.fitsScreen() {
		s.method = beyondViewport
	}
	s.ready(ctx, whole.Dx()*whole.Dy() <= onePiecePixels || encoding.Format == "webp")
	if s.method != byScrolling || s.fitsScreen() {
		data, err := s.onePiece(ctx, s.region, encoding)
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	}
	if encoding.Format == "jpeg" {
		return imaging.WriteJPEG(w, whole.Max, cmp.Or(encoding.Quality, defaultQuality), s.bands(ctx, whole))
	}
	return imaging.WritePNG(w, whole.Max, s.options.OmitBackground, s.bands(ctx, whole))
}

func (s *Shot) onePiece(ctx context.Context, place Rect, encoding Encoding) ([]byte, error) {
	call, err := s.shoot(ctx, place, encoding)
	if err != nil {
		return nil, err
	}
	data, err := pictureOf(ctx, call)
	if confirm := s.unconfirmed; confirm != nil && err == nil {
		s.unconfirmed = nil
		if changed, err := confirm(); err != nil {
			return nil, err
		} else if changed {
			return s.onePiece(ctx, place, encoding)
		}
	}
	return data, err
}

func (s *Shot) fitsScreen() bool {
	return s.region.Width <= s.sheet.Screen.Width && s.region.Height <= s.sheet.Screen.Height
}

// ready settles on a method, now that the region is known, and readies the page for it.
// A capture beyond the viewport lays out and paints all of the page, so it pays only where one is enough.
func (s *Shot) ready(ctx context.Context, oneCapture bool) {
	if s.method == beyondViewport && (!oneCapture || s.fitsScreen()) {
		s.method = byScrolling
	}
	switch s.method {
	case beyondViewport:
		s.tab.Main().Start(ctx, sheetScript, "captureIgnoreResizes")
	case byScrolling:
		s.tab.Main().Start(ctx, sheetScript, "captureHoldSticky")
	case asItStands:
	}
}

// shoot asks for the picture of a place on the sheet that one capture can give.
func (s *Shot) shoot(ctx context.Context, place Rect, encoding Encoding) (*cdpclient.Call, error) {
	if s.method == byScrolling {
		if err := s.scrollTo(ctx, place); err != nil {
			return nil, err
		}
	}
	params := cdpclient.Params{"format": cmp.Or(encoding.Format, "png"), "optimizeForSpeed": true}
	if params["format"] != "png" {
		params["quality"] = cmp.Or(encoding.Quality, defaultQuality)
	}
	device := s.tab.Emulation().Device
	if !s.isPlainViewport(place) {
		params["clip"] = cdpclient.Params{
			"x": place.X, "y": place.Y, "width": math.Round(place.Width), "height": math.Round(place.Height), "scale": s.scale / device.Ratio,
		}
	}
	params["captureBeyondViewport"] = s.method == beyondViewport
	call := s.tab.Session().Go(ctx, "Page.captureScreenshot", params)
	if s.method == beyondViewport && device.Mobile {
		s.renewTouch()
		go func() { <-call.Done(); s.renewTouch() }()
	}
	return call, nil
}

// isPlainViewport reports whether a capture with no clip, which is the fastest, gives that place. Where the
// viewport is no whole number of pixels, such a capture ends with a copy of its first row and column.
func (s *Shot) isPlainViewport(place Rect) bool {
	device, view := s.tab.Emulation().Device, s.sheet.View
	width, height := float64(device.Width)*device.Ratio, float64(device.Height)*device.Ratio
	return s.method == asItStands && place.holds(view) && width == math.Round(width) && height == math.Round(height) &&
		math.Round(place.Width*s.scale) == width && math.Abs(place.Height*s.scale-height) < 1
}

// renewTouch turns touch emulation on again, which Chrome ends as a capture beyond the viewport begins and as it ends.
func (s *Shot) renewTouch() {
	for _, enabled := range []bool{false, true} {
		s.tab.Session().Go(context.Background(), "Emulation.setTouchEmulationEnabled", cdpclient.Params{"enabled": enabled, "maxTouchPoints": 5})
	}
}

func pictureOf(ctx context.Context, call *cdpclient.Call) ([]byte, error) {
	reply, err := call.Raw(ctx)
	if _, refused := errors.AsType[*cdpclient.ProtocolError](err); refused {
		return nil, fault.New(fault.Failed, "the browser could not take the picture: %w", err).WithHint("try again, or take less with --no-full-page or --clip")
	} else if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(gjson.GetBytes(reply, "data").Str)
	if err != nil || len(data) == 0 {
		return nil, fault.New(fault.Failed, "the browser sent an empty picture").WithHint("take less with --no-full-page or --clip")
	}
	return data, nil
}
