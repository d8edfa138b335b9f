package actions

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/lighthouse"
	"github.com/vera-browser/vera-browser/internal/page"
)

// LighthouseInput is the input of Lighthouse.
type LighthouseInput struct {
	URL               string   `json:"url" arg:"URL" help:"the page, or the path of an HTML file"`
	Preset            string   `json:"preset,omitempty" enum:"mobile,desktop" help:"Lighthouse's device and throttling (default mobile)"`
	Out               string   `json:"out,omitempty" alias:"o,output-path" path:"out" help:"save the report there, and print its scores and path instead"`
	Fresh             bool     `json:"fresh,omitempty" help:"use a throwaway context, without the running session's login"`
	Header            []string `json:"header,omitempty" help:"'Name: value', sent to the opened origin alone"`
	Credentials       string   `json:"credentials,omitempty" help:"USER:PASSWORD for HTTP authentication at the opened origin"`
	IgnoreHTTPSErrors *bool    `json:"ignoreHttpsErrors,omitempty" help:"accept any certificate"`
	Common
}

func (in *LighthouseInput) passing() (passing, fresh bool) { return true, in.Fresh }

// LighthouseResult is Lighthouse's own report, or the path where it was saved.
type LighthouseResult struct {
	// Scores run from 0 to 100, by category.
	Scores map[string]int  `json:"scores"`
	JSON   json.RawMessage `json:"report,omitempty"`
	Path   string          `json:"path,omitempty"`
	Report
}

func (r LighthouseResult) String() string {
	if r.Path == "" {
		return string(r.JSON)
	}
	var scores []string
	for _, name := range slices.Sorted(maps.Keys(r.Scores)) {
		scores = append(scores, fmt.Sprintf("%s %d", name, r.Scores[name]))
	}
	return strings.Join(scores, ", ") + "\n" + r.Path
}

// Lighthouse runs the Lighthouse that is on PATH against a page.
func (s *Session) Lighthouse(ctx context.Context, in LighthouseInput) (LighthouseResult, error) {
	return lighthouseOp().call(ctx, s, in)
}

func lighthouseOp() declaration[LighthouseInput, LighthouseResult] {
	return declaration[LighthouseInput, LighthouseResult]{
		Spec: Spec{
			Name: "lighthouse", Group: "Observe", Timeout: 3 * time.Minute, ReadOnly: true,
			Summary:  "Run the installed Lighthouse on a page, and print its JSON report",
			Examples: []string{"lighthouse localhost:5173 --preset desktop --out lighthouse.json"},
		},
		handle: runLighthouse,
	}
}

func runLighthouse(ctx context.Context, c *call, in *LighthouseInput) (result LighthouseResult, err error) {
	program, err := lighthouse.Find(c.caller.lookPath)
	if err != nil {
		return result, err
	}
	visit := Visit{URL: in.URL, Emulation: Emulation{
		Viewport: List{"desktop"}, Header: in.Header, Credentials: in.Credentials, IgnoreHTTPSErrors: in.IgnoreHTTPSErrors,
	}}
	var report json.RawMessage
	err = c.inPassingTab(ctx, visit, func(ctx context.Context, tab *page.Tab, to address.Address) error {
		url, err := c.s.reach.prepare(ctx, tab, to, visit.Emulation)
		if err != nil {
			return err
		}
		if !strings.HasPrefix(url, "http") {
			return fault.New(fault.Usage, "Lighthouse measures http and https pages only").WithHint("give a URL or the path of an HTML file")
		}
		// Lighthouse does not see a tab that has had no page.
		if _, err := tab.Navigate(ctx, "about:blank", page.Wait{Until: page.Commit}); err != nil {
			return err
		}
		c.progress("running Lighthouse")
		report, err = program.Run(ctx, lighthouse.Job{Tab: tab, URL: url, Desktop: in.Preset == "desktop", Path: c.caller.getenv("PATH")})
		return c.s.reach.explain(tab, err)
	})
	if err != nil {
		return result, err
	}
	if names := lighthouse.Unfinished(report); len(names) > 0 {
		c.note("Lighthouse could not finish these audits, which a newer Lighthouse may: %s", strings.Join(names, ", "))
	}
	result.Scores = lighthouse.Scores(report)
	if in.Out == "" && !c.caller.Model {
		result.JSON = report
		return result, nil
	}
	// A model gets a file in any case: half a megabyte would swamp its context.
	result.Path = c.outputPath(in.Out, in.URL, "json")
	return result, atomicfile.WriteBytes(result.Path, atomicfile.Shared, report)
}
