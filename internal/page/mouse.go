package page

import (
	"context"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// regainMouse makes (hover: hover) and (pointer: fine) hold again after touch emulation, whose end overrides cdpclient.MouseFlag.
// A capture beyond the viewport is the one call that makes Chrome apply its flags anew.
func (t *Tab) regainMouse(ctx context.Context) {
	if !t.mouseLost.Load() || t.OpenDialog() != nil || t.Navigating() {
		return
	}
	t.mouseLost.Store(false)
	ctx, cancel := context.WithTimeout(ctx, resizePatience)
	defer cancel()
	t.Session().Go(ctx, "Page.bringToFront", nil) // A whole Chrome never answers a capture of a covered tab.
	device := t.Emulation().Device
	// Whatever hangs here also fails the command itself.
	_ = t.Session().Go(ctx, "Page.captureScreenshot", cdpclient.Params{
		"captureBeyondViewport": true, "format": "jpeg", "quality": 0,
		"clip": cdpclient.Params{"x": 0, "y": 0, "width": device.Width, "height": device.Height, "scale": 1},
	}).Wait(ctx, nil)
}
