package actions_test

import (
	"testing"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
)

// One capture gives these, whether it is passed on, cut in two or encoded anew.
func TestTilesOfTheViewportShowTheScreen(t *testing.T) {
	t.Parallel()
	url := browsertest.NewSite(t).Page("/", noMargin+`<div style="height:1000px;background:blue"></div>
		<div style="height:2000px;background:red"></div><script>scrollTo(0, 1000)</script>`)
	for _, c := range []struct {
		viewport, format     string
		count, width, height int
	}{{"800x600", "png", 1, 800, 600}, {"800x600", "jpeg", 1, 800, 600}, {"2100x700", "png", 2, 1080, 700}, {"iphone-se", "png", 1, 750, 1334}} {
		in := actions.ScreenshotInput{NoFullPage: true, Tiles: true, Format: c.format, Out: t.TempDir()}
		in.URL, in.Viewport = url, actions.List{c.viewport}
		images := must(newSession(t).Screenshot(t.Context(), in))(t).Images
		if len(images) != c.count {
			t.Fatalf("%+v gave %+v", c, images)
		}
		for _, tile := range images {
			picture := loadPhoto(t, tile.Path).is(c.width, c.height)
			if tile.Format != c.format || !isNear(picture.colour(0, 1), pureRed) || !isNear(picture.colour(c.width-1, c.height-1), pureRed) {
				t.Errorf("%+v gave %+v, which begins with %v", c, tile, picture.colour(0, 1))
			}
		}
	}
}
