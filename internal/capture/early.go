package capture

import (
	"context"
	"reflect"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// earlyPicture is a bet that the viewport, as it stands, is the whole page. Chrome takes two frames
// for a picture, and the page is looked over meanwhile.
type earlyPicture struct {
	call   *cdpclient.Call
	params cdpclient.Params
	// outdated says that the page has been changed since.
	outdated bool
}

func (s *Shot) shootEarly(ctx context.Context) {
	params := s.captureParams(s.region, s.options.Encoding)
	s.early = earlyPicture{call: s.tab.Session().Go(ctx, "Page.captureScreenshot", params), params: params}
}

// takeEarly returns the early picture where it is the one that params ask for, and otherwise nil.
func (s *Shot) takeEarly(ctx context.Context, params cdpclient.Params) *cdpclient.Call {
	early := s.early
	s.early = earlyPicture{}
	if early.call == nil || !early.outdated && reflect.DeepEqual(early.params, params) {
		return early.call
	}
	_ = early.call.Wait(ctx, nil) // Two captures at once would undo each other's sizes.
	return nil
}
