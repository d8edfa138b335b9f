package actions

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/audit"
	"github.com/vera-browser/vera-browser/internal/capture"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
)

// The parts of an audit's result.
type (
	// AuditReport is what report.json holds.
	AuditReport = audit.Report
	// Finding is one cause, with the elements and widths at which it breaks a rule.
	Finding = audit.Finding
)

// AuditInput is the input of Audit.
type AuditInput struct {
	Visit
	Out      string `json:"out,omitempty" alias:"o,output" path:"out" help:"a folder for report.html, report.json and marked screenshots"`
	Baseline string `json:"baseline,omitempty" path:"in" help:"the folder of an earlier audit: say what is fixed, new and remaining"`
	FailOn   string `json:"failOn,omitempty" enum:"error,warning" help:"fail for a finding that is this grave or graver"`
	All      bool   `json:"all,omitempty" help:"print every finding, instead of about 2,000 characters"`
	Common
}

// AuditResult is a page's findings at each viewport.
type AuditResult struct {
	Audit *AuditReport `json:"audit"`
	// Path is that of report.html, where Out was given.
	Path string `json:"path,omitempty"`
	Report

	all bool
}

func (r AuditResult) String() string {
	text := r.Audit.String
	if r.all {
		text = r.Audit.Whole
	}
	return strings.TrimSuffix(text()+"\n"+r.Path, "\n")
}

// Audit finds faults of layout, accessibility and loading, by default at 375, 393, 768 and 1280 px.
func (s *Session) Audit(ctx context.Context, in AuditInput) (AuditResult, error) {
	return auditOp().call(ctx, s, in)
}

func auditOp() declaration[AuditInput, AuditResult] {
	return declaration[AuditInput, AuditResult]{
		Spec: Spec{
			Name: "audit", Group: "Observe", Timeout: time.Minute, ReadOnly: true,
			Summary:  "Find layout, accessibility and load faults at 375, 393, 768 and 1280 px",
			Examples: []string{"audit localhost:5173 --out before", "audit localhost:5173 --baseline before --fail-on error"},
		},
		handle: runAudit,
	}
}

func runAudit(ctx context.Context, c *call, in *AuditInput) (result AuditResult, err error) {
	var baseline *audit.Report
	if in.Baseline != "" {
		if baseline, err = c.loadBaseline(in.Baseline); err != nil {
			return result, err
		}
	}
	var pictures drafts
	defer pictures.discard()
	views, err := auditViews(ctx, c, in, &pictures)
	if err == nil {
		err = pictures.publish()
	}
	if err != nil {
		return result, err
	}
	result.Audit = audit.Merge(views)
	if baseline != nil {
		result.Audit.CompareWith(baseline)
		if baseline.URL != result.Audit.URL {
			c.note("the baseline is an audit of %q", baseline.URL)
		}
	}
	result.all = in.All
	if _, cut := result.Audit.Brief(); cut && !in.All {
		c.note("some findings are only counted; --all lists each")
	}
	if in.Out != "" {
		if result.Path, err = result.Audit.Save(in.Out); err != nil {
			return result, err
		}
	}
	if in.FailOn != "" && result.Audit.Count(audit.Error)+result.Audit.Count(audit.Severity(in.FailOn)) > 0 {
		c.keepResult = true
		return result, fault.New(fault.Findings, "found %s", result.Audit.Tally()).WithHint("fix them, or leave out --fail-on")
	}
	return result, nil
}

// loadBaseline checks the path of the report itself, which may be a link that leads out of a model's folders.
func (c *call) loadBaseline(given string) (*audit.Report, error) {
	path, err := c.caller.path(audit.ReportPath(given), false)
	if err != nil {
		return nil, err
	}
	return audit.Load(path)
}

func auditViews(ctx context.Context, c *call, in *AuditInput, pictures *drafts) ([]audit.View, error) {
	own, err := c.emulation(Emulation{})
	if err != nil {
		return nil, err
	}
	visit := in.Visit
	if len(visit.Viewport) == 0 {
		visit.Viewport = List{"iphone-se", "iphone-14-pro", "ipad-mini", "desktop-1280"}
	}
	if visit.Viewport, err = distinctViewports(visit.Viewport); err != nil {
		return nil, err
	}
	options := capture.Options{SettleLimit: c.settleLimit(), Note: c.note, Progress: c.progress}
	views := make([]audit.View, len(visit.Viewport))
	err = c.eachViewport(ctx, visit, func(ctx context.Context, i int, tab *page.Tab) (err error) {
		device := tab.Emulation().Device
		c.progress("auditing at %d px", device.Width)
		origin := audit.Resized
		if in.URL != "" {
			origin = audit.Loaded
		} else if device == own.Device {
			origin = audit.InUse
		}
		if views[i], err = audit.Inspect(ctx, tab, origin, options, c.mask); err != nil || in.Out == "" {
			return c.s.reach.explain(tab, err)
		}
		views[i].Screenshot = device.Name + ".png"
		return pictures.write(filepath.Join(in.Out, views[i].Screenshot), func(w io.Writer) error {
			return views[i].WriteMarked(ctx, tab, options, w)
		})
	})
	if err != nil || in.URL == "" || len(views) == 1 {
		return views, err
	}
	return views, retimeSlowViews(ctx, c, visit, views)
}

// retimeSlowViews loads slow views again, each alone and with no cache, until one proves slow:
// side by side, the loads may only have held each other up.
func retimeSlowViews(ctx context.Context, c *call, visit Visit, views []audit.View) error {
	for i := range views {
		view := &views[i]
		if !view.IsSlow() {
			continue
		}
		c.progress("timing the page at %d px by itself", view.Width)
		visit.Viewport = List{view.Name}
		err := c.inPassingTab(ctx, visit, func(ctx context.Context, tab *page.Tab, to address.Address) error {
			tab.Session().Go(ctx, "Network.setCacheDisabled", cdpclient.Params{"cacheDisabled": true})
			if err := c.navigate(ctx, tab, to, visit.Emulation, visit.Waiting); err != nil {
				return err
			}
			return view.Retime(ctx, tab)
		})
		if err != nil || view.IsSlow() {
			return err
		}
	}
	return nil
}
