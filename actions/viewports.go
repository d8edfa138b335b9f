package actions

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/presets"
)

// sideBySide is how many viewports load at once, which bounds the browser's memory.
const sideBySide = 4

// distinctViewports checks the names, and drops those that stand for the same device as an earlier one.
func distinctViewports(names List) (distinct List, err error) {
	for _, name := range names {
		device, err := presets.Lookup(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(distinct, device.Name) {
			distinct = append(distinct, device.Name)
		}
	}
	return distinct, nil
}

// eachViewport observes the page once for each of visit's viewports, or once where it has none:
// side by side in passing tabs where it has a URL, and otherwise in turn. The first failure ends the rest.
func (c *call) eachViewport(ctx context.Context, visit Visit, work func(ctx context.Context, index int, tab *page.Tab) error) error {
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(sideBySide); visit.URL == "" {
		group.SetLimit(1)
	}
	for index := range max(1, len(visit.Viewport)) {
		one := visit
		if len(visit.Viewport) > 0 {
			one.Viewport = visit.Viewport[index : index+1]
		}
		group.Go(func() error {
			return c.observe(ctx, one, func(ctx context.Context, tab *page.Tab) error { return work(ctx, index, tab) })
		})
	}
	return group.Wait()
}
