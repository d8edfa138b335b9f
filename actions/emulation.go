package actions

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/presets"
)

// narrowDesktop is the width under which a bare size is likely to be meant as a phone.
const narrowDesktop = 768

// Emulation is the device and surroundings that pages see. A field that is not set keeps the
// session's value; "none" takes a text field back to its default.
type Emulation struct {
	Viewport          List     `json:"viewport,omitempty" alias:"device" split:"," help:"a preset (see 'presets'), mobile, tablet, desktop, WxH or WxH@RATIO (default desktop-1280)"`
	ColorScheme       string   `json:"colorScheme,omitempty" enum:"light,dark,no-preference" help:"prefers-color-scheme (default light)"`
	ReducedMotion     *bool    `json:"reducedMotion,omitempty" help:"prefers-reduced-motion: reduce"`
	Geolocation       string   `json:"geolocation,omitempty" help:"LAT,LON; also grants the permission"`
	Locale            string   `json:"locale,omitempty" help:"such as de-DE"`
	Timezone          string   `json:"timezone,omitempty" help:"such as Europe/Berlin"`
	UserAgent         string   `json:"userAgent,omitempty" help:"in place of the device's"`
	Header            []string `json:"header,omitempty" help:"'Name: value', sent to the opened origin alone"`
	Credentials       string   `json:"credentials,omitempty" help:"USER:PASSWORD for HTTP authentication at the opened origin"`
	Offline           *bool    `json:"offline,omitempty" help:"cut the page off from the network"`
	IgnoreHTTPSErrors *bool    `json:"ignoreHttpsErrors,omitempty" help:"accept any certificate"`
}

// emulation returns the session's emulation with given's fields on top.
func (c *call) emulation(given Emulation) (page.Emulation, error) {
	e := overlay(locked(c.s, func() Emulation { return c.s.emulation }), given)
	text := func(value string) string {
		if value = strings.TrimSpace(value); strings.EqualFold(value, "none") {
			return ""
		}
		return value
	}
	on := func(value *bool) bool { return value != nil && *value }
	resolved := page.Emulation{
		Device: presets.Default(), ColorScheme: e.ColorScheme, ReducedMotion: on(e.ReducedMotion),
		Locale: strings.ReplaceAll(text(e.Locale), "_", "-"), Timezone: text(e.Timezone), UserAgent: text(e.UserAgent),
		Offline: on(e.Offline), IgnoreHTTPSErrors: on(e.IgnoreHTTPSErrors),
	}
	if strings.ContainsAny(resolved.UserAgent+resolved.Locale, "\r\n\x00") {
		return resolved, fault.New(fault.Usage, "the user agent or the locale has a line break").WithHint("give it on one line")
	}
	var err error
	if resolved.Position, err = parsePosition(text(e.Geolocation)); err != nil || len(e.Viewport) == 0 {
		return resolved, err
	}
	if len(e.Viewport) > 1 {
		return resolved, fault.New(fault.Usage, "this command takes one --viewport").WithHint("`screenshot` and `audit` take several")
	}
	resolved.Device, err = presets.Lookup(e.Viewport[0])
	if device := resolved.Device; err == nil && given.Viewport != nil && !device.Mobile && device.Width < narrowDesktop {
		c.note("%s is a narrow desktop browser; --viewport iphone-se or pixel-7 is a phone, with its touch input and user agent", device.Name)
	}
	return resolved, err
}

func parsePosition(text string) (page.Position, error) {
	if text == "" {
		return page.Position{}, nil
	}
	first, second, _ := strings.Cut(text, ",")
	latitude, badLatitude := strconv.ParseFloat(strings.TrimSpace(first), 64)
	longitude, badLongitude := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if onGlobe := math.Abs(latitude) <= 90 && math.Abs(longitude) <= 180; cmp.Or(badLatitude, badLongitude) != nil || !onGlobe {
		return page.Position{}, fault.New(fault.Usage, "--geolocation cannot be %q", text).WithHint("give LAT,LON in degrees, such as 52.52,13.40")
	}
	return page.Position{Known: true, Latitude: latitude, Longitude: longitude}, nil
}

// emulateSession makes given part of the session's emulation, in first and then in its other tabs.
func (c *call) emulateSession(ctx context.Context, given Emulation, first *page.Tab) error {
	given.Header, given.Credentials = nil, "" // They belong to an origin, not to the session.
	if reflect.ValueOf(given).IsZero() {
		return nil
	}
	emulation, err := c.emulation(given)
	if err == nil {
		err = first.Emulate(ctx, emulation)
	}
	if err != nil {
		return err
	}
	c.s.change(func() { c.s.emulation = overlay(c.s.emulation, given) })
	for _, other := range first.Context().Tabs() {
		other.StartEmulating(emulation)
	}
	return nil
}

// reemulate changes a loaded page's emulation and waits for its response.
func (c *call) reemulate(ctx context.Context, tab *page.Tab, emulation page.Emulation) error {
	activity := tab.Watch(ctx)
	if before := tab.Emulation(); before.Device.Platform != emulation.Device.Platform && tab.URL() != "about:blank" {
		c.note("the page was loaded as %s and was only resized; load it again to get what a server sends to %s", before.Device.Platform, emulation.Device.Platform)
	}
	restyling, started := tab.StartRestyling(ctx, emulation)
	if !started {
		activity.Painted = true
		if err := tab.Emulate(ctx, emulation); err != nil {
			return err
		}
	}
	unsettled, err := activity.Settle(ctx, c.settleLimit())
	if c.noteUnsettled(unsettled); err != nil {
		return err
	}
	return cdpclient.WaitAll(ctx, restyling...)
}

// EmulateInput is the input of Emulate.
type EmulateInput struct {
	Emulation
	Common
}

// EmulateResult is the session's emulation.
type EmulateResult struct {
	Device presets.Device `json:"device"`
	Emulation
	Report
}

func (r EmulateResult) String() string {
	d := r.Device
	var line strings.Builder
	fmt.Fprintf(&line, "%s: %dx%d at ratio %g, %s", d.Name, d.Width, d.Height, d.Ratio, d.Platform)
	for _, f := range fieldsOf(reflect.TypeFor[Emulation]()) {
		if value := reflect.Indirect(f.Value(&r.Emulation)); !f.IsList() && value.IsValid() && !value.IsZero() {
			fmt.Fprintf(&line, ", %s %v", f.Flag, value)
		}
	}
	return line.String()
}

func (c *call) describeEmulation() (EmulateResult, error) {
	emulation, err := c.emulation(Emulation{})
	return EmulateResult{Device: emulation.Device, Emulation: locked(c.s, func() Emulation { return c.s.emulation })}, err
}

// Emulate changes the emulation of the session's tabs.
func (s *Session) Emulate(ctx context.Context, in EmulateInput) (EmulateResult, error) {
	return emulateOp().call(ctx, s, in)
}

func emulateOp() declaration[EmulateInput, EmulateResult] {
	return declaration[EmulateInput, EmulateResult]{
		Spec: Spec{
			Name: "emulate", Aliases: []string{"resize"}, Group: "Session", Scope: StartsSession, Timeout: loadTimeout,
			Summary:  "Change the session's device, colour scheme, locale and so on",
			Examples: []string{"emulate --viewport iphone-se --color-scheme dark", "emulate --offline=false"},
		},
		words: func(in *EmulateInput, words []string) ([]string, error) {
			if len(words) == 0 || in.Viewport != nil {
				return words, nil
			}
			in.Viewport = List{strings.Join(words, "x")} // "resize 375 667"
			return nil, nil
		},
		handle: emulate,
	}
}

func emulate(ctx context.Context, c *call, in *EmulateInput) (EmulateResult, error) {
	emulation, err := c.emulation(in.Emulation)
	if err != nil {
		return EmulateResult{}, err
	}
	if !c.s.lost() && locked(c.s, func() bool { return c.s.current == nil }) {
		if in.Header != nil || in.Credentials != "" {
			return EmulateResult{}, fault.New(fault.NoSession, "headers and credentials need an origin").WithHint("give them to `open URL`")
		}
		browser, err := c.start(ctx, page.Listed, emulation)
		if err != nil {
			return EmulateResult{}, err
		}
		tab, err := browser.NewTab(ctx, page.Internal, page.Emulation{})
		if err == nil {
			defer tab.Discard()
			err = c.emulateSession(ctx, in.Emulation, tab)
		}
		result, _ := c.describeEmulation()
		return result, err
	}
	err = c.onTab(ctx, func(ctx context.Context, tab *page.Tab) error {
		if err := c.reemulate(ctx, tab, emulation); err != nil {
			return err
		}
		return cmp.Or(c.emulateSession(ctx, in.Emulation, tab), c.s.reach.setHeaders(tab, in.Emulation))
	})
	result, _ := c.describeEmulation()
	return result, err
}
