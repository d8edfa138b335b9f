package page

import (
	"context"
	"strconv"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// keepsMouseFrom is the first Chrome that is known not to end touch emulation, and so lose its mouse, in each new process.
const keepsMouseFrom = 156

// SeekMouse is for a page that has no mouse and needs one. It reports whether it has got one.
// It is not done sooner because an old Chrome shrinks the page for a moment, which the page may answer.
func (t *Tab) SeekMouse(ctx context.Context) bool {
	major, _ := t.context.chromeVersion()
	if version, _ := strconv.Atoi(major); version >= keepsMouseFrom || t.context.hasNoMouse.Load() {
		return false
	}
	t.mouseLost.Store(true)
	t.regainMouse(ctx)
	var has bool
	if t.main.Call(ctx, inspectScript, "hasMouse", &has) == nil {
		t.context.hasNoMouse.Store(!has)
	}
	return has
}

// regainMouse makes (hover: hover) and (pointer: fine) hold again after touch emulation, whose end overrides cdpclient.MouseFlag.
// A capture beyond the viewport is the one call that makes Chrome apply its flags anew.
func (t *Tab) regainMouse(ctx context.Context) {
	if !t.mouseLost.Load() || t.OpenDialog() != nil || t.Navigating() {
		return
	}
	t.mouseLost.Store(false)
	ctx, cancel := context.WithTimeout(ctx, resizePatience)
	defer cancel()
	t.BringToFront(ctx)
	device := t.Emulation().Device
	// Whatever hangs here also fails the command itself.
	_ = t.Session().Go(ctx, "Page.captureScreenshot", cdpclient.Params{
		"captureBeyondViewport": true, "format": "jpeg", "quality": 0,
		"clip": cdpclient.Params{"x": 0, "y": 0, "width": device.Width, "height": device.Height, "scale": 1},
	}).Wait(ctx, nil)
}
