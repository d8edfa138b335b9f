package page

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/mafredri/cdp/protocol/emulation"

	"github.com/vera-browser/vera-browser/presets"
)

const otherBrand = "Not-A.Brand"

// identity is the part of an emulation that servers see.
type identity struct {
	platform          presets.Platform
	userAgent, locale string
}

func (e Emulation) identity() identity { return identity{e.Device.Platform, e.UserAgent, e.Locale} }

// language is never the browser's own, which in a container may be en-US@posix: Intl throws at that.
func (e Emulation) language() string { return cmp.Or(e.Locale, "en-US") }

func (c *Context) userAgent(e Emulation) *emulation.SetUserAgentOverrideArgs {
	major, full := c.chromeVersion()
	identity := e.Device.Platform.Identity()
	args := emulation.NewSetUserAgentOverrideArgs(cmp.Or(e.UserAgent, e.Device.Platform.UserAgent(major))).SetPlatform(identity.NavigatorPlatform)
	args.SetAcceptLanguage(e.language())
	if identity.System == "" || e.UserAgent != "" {
		return args // Without metadata Chrome sends no client hints, which would contradict the user agent.
	}
	brands := func(version, other string) []emulation.UserAgentBrandVersion {
		return []emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: version}, {Brand: otherBrand, Version: other}}
	}
	return args.SetUserAgentMetadata(emulation.UserAgentMetadata{
		Brands: brands(major, "99"), FullVersionList: brands(full, "99.0.0.0"), Platform: identity.System,
		PlatformVersion: identity.SystemVersion, Architecture: identity.Architecture, Model: identity.Model, Mobile: e.Device.Mobile,
	})
}

// Disguise is for a request that has the browser's own user agent or client hints, as a popup's first may even where
// the popup is paused. It returns the emulated headers to send instead, and nil for any other request. One with no
// value is to be left out. Where the request's tab is not known, it is taken for the one last acted on.
func (c *Context) Disguise(tab *Tab, sent func(name string) string) http.Header {
	major, _ := c.chromeVersion()
	brands := `"Chromium";v="` + major + `", "` + otherBrand + `";v="99"`
	if sent("User-Agent") != c.version.UserAgent && cmp.Or(sent("Sec-Ch-Ua"), brands) == brands {
		return nil
	}
	e := read(c, func() Emulation {
		if tab = cmp.Or(tab, c.lastActedOn()); tab == nil {
			return Emulation{}.withDefaults()
		}
		return tab.emulation
	})
	args := c.userAgent(e)
	header := http.Header{"User-Agent": {args.UserAgent}, "Sec-Ch-Ua": nil, "Sec-Ch-Ua-Mobile": nil, "Sec-Ch-Ua-Platform": nil}
	header.Set("Accept-Language", e.language())
	if hints := args.UserAgentMetadata; hints != nil && sent("Sec-Ch-Ua") != "" {
		header.Set("Sec-Ch-Ua", brands)
		header.Set("Sec-Ch-Ua-Mobile", map[bool]string{false: "?0", true: "?1"}[hints.Mobile])
		header.Set("Sec-Ch-Ua-Platform", strconv.Quote(hints.Platform))
	}
	return header
}
