package audit

import (
	"context"
	"embed"
	"io/fs"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/internal/capture"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/locate"
	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
	"github.com/vera-browser/vera-browser/presets"
)

//go:embed js/*.js
var sources embed.FS

var script = sync.OnceValue(func() *page.Script {
	var source strings.Builder
	names, _ := fs.Glob(sources, "js/*.js")
	for _, name := range names {
		text, _ := sources.ReadFile(name)
		source.Write(text)
	}
	return &page.Script{Source: source.String(), Needs: []*page.Script{locate.Script}}
})

// Origin says how a page came to be at its size, which decides what its vitals mean.
type Origin string

// The origins.
const (
	// Loaded is a page that was loaded for the audit and has had no input.
	Loaded Origin = "loaded"
	// InUse is a page of a session, at the size that it had.
	InUse Origin = "in-use"
	// Resized is a page that was loaded at another size. It has no vitals at this one.
	Resized Origin = "resized"
)

// checkRendered fails for a tab that does not show the real page, on which no findings would mean nothing.
func checkRendered(ctx context.Context, tab *page.Tab) error {
	if err := tab.LoadErr(); err != nil {
		return err
	}
	if status := tab.Main().Status(); status >= http.StatusBadRequest {
		return fault.New(fault.NotRendered, "%s answered HTTP %d, so this is not the real page", tab.URL(), status).
			WithHint("check the URL and the login; `screenshot` shows what came instead")
	}
	condition, err := tab.Inspect(ctx)
	if err != nil || condition.Problem == "" {
		return err
	}
	reason, hint := logs.Explained(tab, condition).Note(), "fix that error, then audit again"
	if last := strings.LastIndex(reason, "; "); condition.Problem != "overlay" {
		reason, hint = reason[:last], reason[last+2:]
	}
	return fault.New(fault.NotRendered, "at %d px %s", tab.Emulation().Device.Width, printable(reason)).WithHint("%s", hint)
}

// Inspect runs every rule on a tab and its visible frames at its present size, once its lazy content is in.
func Inspect(ctx context.Context, tab *page.Tab, origin Origin, options capture.Options, mask redact.Masker) (View, error) {
	tab.Main().Start(ctx, script(), "auditEndLoading")
	if err := checkRendered(ctx, tab); err != nil {
		return View{}, err
	}
	if err := capture.LoadLazy(ctx, tab, options); err != nil {
		return View{}, err
	}
	device := tab.Emulation().Device
	traits := map[string]bool{"touch": device.Mobile, "ios": device.Platform == presets.IOS}
	top := &document{frame: tab.Main()}
	if err := top.frame.Call(ctx, script(), "auditPage", top, traits, origin); err != nil {
		return View{}, err
	}
	view := View{Viewport: Viewport{Name: device.Name, Width: device.Width, Vitals: top.Vitals}, URL: mask.URL(tab.URL()), Title: mask.Text(top.Title)}
	view.add(ctx, top, "")
	view.addLogs(tab)
	return view, ctx.Err()
}

// IsSlow reports whether the view has a finding about its timing.
func (v *View) IsSlow() bool { return slices.ContainsFunc(v.Findings, isTiming) }

func isTiming(finding Finding) bool { return finding.Rule == "lcp" || finding.Rule == "ttfb" }

// Retime takes the timings from a second load where that clears the page of a timing's finding.
func (v *View) Retime(ctx context.Context, tab *page.Tab) error {
	var second struct {
		Vitals Vitals
		Broken []string
	}
	if err := tab.Main().Call(ctx, script(), "auditTimings", &second); err != nil {
		return err
	}
	v.Findings = slices.DeleteFunc(v.Findings, func(f Finding) bool { return isTiming(f) && !slices.Contains(second.Broken, f.Rule) })
	if !slices.Contains(second.Broken, "lcp") {
		v.Vitals.LCP = second.Vitals.LCP
	}
	if !slices.Contains(second.Broken, "ttfb") {
		v.Vitals.TTFB = second.Vitals.TTFB
	}
	return nil
}
