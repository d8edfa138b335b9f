package actions

import (
	"context"
	"encoding/json"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/page"
)

// reach is a session's network: what its pages may reach, and by which way.
type reach struct{}

// start makes the session's context and its first tab. It runs again, after stop, when the browser was lost.
func (r *reach) start(ctx context.Context, _ *call, conn *cdpclient.Conn, options page.Options, kind page.Kind, emulation page.Emulation) (*page.Tab, error) {
	browser, err := page.NewContext(ctx, conn, options)
	if err != nil {
		return nil, err
	}
	return browser.NewTab(ctx, kind, emulation)
}

// prepare comes before each navigation of the caller's, and returns the URL to load.
// given holds this command's own flags, Header and Credentials among them.
func (r *reach) prepare(_ context.Context, _ *call, _ *page.Tab, to address.Address, _ Emulation) (string, error) {
	return to.URL, nil
}

// setHeaders applies the Header and Credentials of `emulate` to the origin of the tab.
func (r *reach) setHeaders(context.Context, *call, *page.Tab, Emulation) error { return nil }

// explain comes after each navigation, whose error may be nil, and gives a failure its true cause.
func (r *reach) explain(_ *page.Tab, err error) error { return err }

// mode says whose network pages use: agent or browser.
func (r *reach) mode() string { return "browser" }

func (r *reach) setRules(_, _ []string) error { return nil }

func (r *reach) rememberRoutes() json.RawMessage { return nil }

func (r *reach) recallRoutes(json.RawMessage) {}

// stop frees what start made. It may come without a start, and twice.
func (r *reach) stop() {}

// reset forgets the routes and headers of a session that has been closed.
func (r *reach) reset() {}
