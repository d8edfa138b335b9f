package actions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/target"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/presets"
)

// checkTimeout leaves the whole command within the 5 s that a container's probe allows.
const checkTimeout = 4500 * time.Millisecond

// HealthInput is the input of Health.
type HealthInput struct {
	Wait    Duration `json:"wait,omitempty" help:"keep trying for this long"`
	All     bool     `json:"all,omitempty" help:"with several browsers, fail unless each is healthy; by default one is enough"`
	Timeout Duration `json:"timeout,omitempty" help:"the bound on one check (default 4.5s)"`
}

// StageTime is a stage that has passed, and how long it took.
type StageTime struct {
	Stage        cdpclient.Stage `json:"stage"`
	Milliseconds float64         `json:"ms"`
}

// BrowserHealth is the state of one browser.
type BrowserHealth struct {
	Browser string      `json:"browser"`
	Healthy bool        `json:"healthy"`
	Stages  []StageTime `json:"stages"`
	Version string      `json:"version,omitempty"`
	// Pages counts the pages of all its clients.
	Pages int `json:"pages"`
	// Network says whose network pages use: agent or browser.
	Network     string          `json:"network,omitempty"`
	FailedStage cdpclient.Stage `json:"failedStage,omitempty"`
	Error       *Error          `json:"error,omitempty"`

	lastStage time.Time
	notes     []string
}

func (b *BrowserHealth) passed(stage cdpclient.Stage) {
	b.Stages = append(b.Stages, StageTime{stage, float64(time.Since(b.lastStage).Microseconds()/100) / 10})
	b.lastStage = time.Now()
}

func (b *BrowserHealth) failed(err error) {
	b.Error = fault.From(err)
	if stage, ok := errors.AsType[*cdpclient.StageError](err); ok {
		b.FailedStage = stage.Stage
	}
}

func (b BrowserHealth) String() string {
	var stages []string
	for _, stage := range b.Stages {
		stages = append(stages, fmt.Sprintf("%s %.1f ms", stage.Stage, stage.Milliseconds))
	}
	if !b.Healthy {
		return fmt.Sprintf("unhealthy %s\n  %s", b.Browser, strings.Join(append(stages, string(b.FailedStage)+" FAILED"), ", "))
	}
	return fmt.Sprintf("healthy %s: %s, pages %d, network %s\n  %s", b.Browser, b.Version, b.Pages, b.Network, strings.Join(stages, ", "))
}

// HealthResult is the state of each browser.
type HealthResult struct {
	Browsers []BrowserHealth `json:"browsers"`
	Report
}

func (r HealthResult) String() string {
	lines := make([]string, len(r.Browsers))
	for i, browser := range r.Browsers {
		lines[i] = browser.String()
	}
	return strings.Join(lines, "\n")
}

// Health checks that the browser renders a page, in a context of its own. A failure comes with the result.
func (s *Session) Health(ctx context.Context, in HealthInput) (HealthResult, error) {
	return healthOp().call(ctx, s, in)
}

func healthOp() declaration[HealthInput, HealthResult] {
	return declaration[HealthInput, HealthResult]{
		Spec: Spec{
			Name: "health", Group: "Operate", Scope: NoSession, ReadOnly: true, Examples: []string{"health --wait 30s"},
			Summary: "Check, stage by stage, that the browser renders a page; exit 1 where it does not",
		},
		handle: health,
	}
}

func health(ctx context.Context, c *call, in *HealthInput) (result HealthResult, err error) {
	cfg := c.s.config()
	cfg.Profile, cfg.State = "", ""
	probes, err := browserProbes(cfg)
	if err != nil {
		return result, err
	}
	attempt := func() error {
		ctx, cancel := context.WithTimeout(ctx, max(time.Millisecond, in.Timeout.or(checkTimeout)))
		defer cancel()
		result.Browsers = slices.Concat(inParallel(probes, func(probe browserProbe) []BrowserHealth { return probe(ctx) })...)
		failure := slices.IndexFunc(result.Browsers, func(b BrowserHealth) bool { return !b.Healthy })
		if failure < 0 || !in.All && slices.ContainsFunc(result.Browsers, func(b BrowserHealth) bool { return b.Healthy }) {
			return nil
		}
		return result.Browsers[failure].Error
	}
	if wait := in.Wait.or(0); wait > 0 {
		err = cdpclient.Retry(ctx, wait, attempt)
	} else {
		err = attempt()
	}
	for _, browser := range result.Browsers {
		for _, note := range browser.notes {
			c.note("%s", note)
		}
		if !browser.Healthy && !errors.Is(err, browser.Error) {
			c.note("%v", browser.Error)
		}
	}
	c.keepResult = true
	return result, err
}

func inParallel[In, Out any](inputs []In, work func(In) Out) []Out {
	outputs := make([]Out, len(inputs))
	var running sync.WaitGroup
	for i, input := range inputs {
		running.Go(func() { outputs[i] = work(input) })
	}
	running.Wait()
	return outputs
}

// browserProbe checks the browsers behind one endpoint.
type browserProbe func(context.Context) []BrowserHealth

func browserProbes(cfg Config) (probes []browserProbe, err error) {
	if cfg.BrowserURL == "" {
		return []browserProbe{func(ctx context.Context) []BrowserHealth {
			b := BrowserHealth{Browser: "local", FailedStage: cdpclient.StageLaunch, lastStage: time.Now()}
			conn, err := cdpclient.Connect(ctx, cfg.browser())
			if err == nil {
				b.passed(cdpclient.StageLaunch)
			}
			return []BrowserHealth{b.finish(ctx, cfg, conn, err)}
		}}, nil
	}
	endpoints, err := cdpclient.ParseEndpoints(cfg.BrowserURL)
	if err != nil {
		return nil, err
	}
	header, err := cdpclient.ParseHeaders(cfg.BrowserHeader)
	for _, endpoint := range endpoints {
		probes = append(probes, func(ctx context.Context) []BrowserHealth {
			named := BrowserHealth{Browser: endpoint.String(), Stages: []StageTime{}, lastStage: time.Now()}
			addresses, err := endpoint.Resolve(ctx)
			if err != nil {
				return []BrowserHealth{named.finish(ctx, cfg, nil, err)}
			}
			named.passed(cdpclient.StageName)
			return inParallel(addresses, func(address cdpclient.Address) BrowserHealth {
				b := named
				b.Browser, b.Stages = address.String(), slices.Clone(named.Stages)
				conn, err := address.Dial(ctx, header, b.passed)
				return b.finish(ctx, cfg, conn, err)
			})
		})
	}
	return probes, err
}

// finish runs the render stage, unless an earlier one has failed with err.
func (b *BrowserHealth) finish(ctx context.Context, cfg Config, conn *cdpclient.Conn, err error) BrowserHealth {
	if err != nil {
		b.failed(err)
		return *b
	}
	c := &call{s: New(cfg)}
	c.s.keep(conn)
	defer func() { _ = c.s.stop(context.WithoutCancel(ctx), c) }()
	if err = b.render(ctx, c, conn); err == nil {
		b.passed(cdpclient.StageRender)
		b.Healthy, b.FailedStage, b.notes = true, "", c.notes
		return *b
	}
	known := fault.From(err)
	if isContextError(err) {
		known = fault.New(fault.BrowserUnresponsive, "no answer in time").WithHint("the browser is frozen, overloaded or out of memory: restart the sidecar")
	}
	b.failed(fault.New(known.Code, "the browser at %s is up, but %w", b.Browser, &cdpclient.StageError{Stage: cdpclient.StageRender, Cause: known}).WithHint("%s", known.Hint))
	return *b
}

func (b *BrowserHealth) render(ctx context.Context, c *call, conn *cdpclient.Conn) error {
	targets, err := conn.Browser().CDP().Target.GetTargets(ctx, target.NewGetTargetsArgs())
	if err != nil {
		return err
	}
	for _, info := range targets.TargetInfos {
		if info.Type == "page" {
			b.Pages++
		}
	}
	tab, err := c.newTab(ctx, page.Passing, page.Emulation{Device: presets.Device{Width: 64, Height: 64, Ratio: 1}})
	if err != nil {
		return err
	}
	b.Version, b.Network = tab.Context().Product(), c.s.reach.mode()
	if _, err := tab.Navigate(ctx, "data:text/html,<h1>ok</h1>", page.Wait{Until: page.Load}); err != nil {
		return err
	}
	_, err = tab.Session().CDP().Page.CaptureScreenshot(ctx, nil)
	return err
}
