package actions

import (
	"cmp"
	"context"
	"io"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/audit"
	"github.com/vera-browser/vera-browser/internal/page"
)

func plainFullPage(ctx context.Context, tab *page.Tab, scale float64) ([]byte, error) {
	var metrics struct{ CSSContentSize struct{ Height float64 } }
	if err := tab.Session().Go(ctx, "Page.getLayoutMetrics", nil).Wait(ctx, &metrics); err != nil {
		return nil, err
	}
	var shot struct{ Data []byte }
	err := tab.Session().Go(ctx, "Page.captureScreenshot", cdpclient.Params{"captureBeyondViewport": true, "clip": cdpclient.Params{
		"x": 0, "y": 0, "width": tab.Emulation().Device.Width, "height": metrics.CSSContentSize.Height, "scale": scale,
	}}).Wait(ctx, &shot)
	return shot.Data, err
}

func markedShot(ctx context.Context, _ *call, tab *page.Tab, view *audit.View, w io.Writer) error {
	if err := view.Mark(ctx, tab); err != nil {
		return err
	}
	data, err := plainFullPage(ctx, tab, 1/tab.Emulation().Device.Ratio)
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func shootForDiff(ctx context.Context, c *call, in *DiffInput, url string) (string, error) {
	path := c.caller.newOutputPath(url, "png")
	return path, c.observe(ctx, Visit{URL: url, Waiting: in.Waiting, Emulation: in.Emulation}, func(ctx context.Context, tab *page.Tab) error {
		data, err := plainFullPage(ctx, tab, 1)
		if err != nil {
			return err
		}
		return atomicfile.WriteBytes(path, atomicfile.Shared, data)
	})
}

func auditEachViewport(ctx context.Context, c *call, visit Visit, work func(context.Context, *page.Tab) (audit.View, error)) ([]audit.View, error) {
	views, errs := make([]audit.View, len(visit.Viewport)), make([]error, len(visit.Viewport))
	var indexes []int
	at := func(i int) bool {
		one := visit
		one.Viewport = visit.Viewport[i : i+1]
		errs[i] = c.observe(ctx, one, func(ctx context.Context, tab *page.Tab) (err error) {
			views[i], err = work(ctx, tab)
			return err
		})
		return errs[i] == nil
	}
	for i := range views {
		if visit.URL != "" {
			indexes = append(indexes, i)
		} else if !at(i) {
			break
		}
	}
	inParallel(indexes, at)
	return views, cmp.Or(errs...)
}
