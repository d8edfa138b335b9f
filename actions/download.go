package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/address"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/interact"
	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/target"
	"github.com/vera-browser/vera-browser/internal/transfer"
)

const (
	// transferTimeout leaves a large file time. The steps before it have their usual bounds.
	transferTimeout = 5 * time.Minute
	// idleAfterClick is how long a page that awaits no response may take to begin the download.
	idleAfterClick = 6 * time.Second
)

// DownloadInput is the input of Download.
type DownloadInput struct {
	Target string `json:"target,omitempty" arg:"TARGET" help:"the link or button that starts the download"`
	URL    string `json:"url,omitempty" help:"fetch this instead, with the session's cookies"`
	Out    string `json:"out,omitempty" path:"out" help:"a file, which is replaced; or a folder (one that exists, or ends in /), in which nothing is"`
	List   bool   `json:"list,omitempty" help:"wait for the tab's downloads, and list them"`
	Fresh  bool   `json:"fresh,omitempty" help:"with --url, use a throwaway context, without the running session's login"`
	Emulation
	Common
}

// needsPage reports whether the URL means something only to the current page.
func (in *DownloadInput) needsPage() bool {
	return strings.HasPrefix(in.URL, "blob:") || strings.HasPrefix(in.URL, "data:") || strings.HasPrefix(in.URL, "/")
}

func (in *DownloadInput) passing() (passing, fresh bool) {
	return in.URL != "" && !in.needsPage(), in.Fresh
}

// Download is a file that a page has set off.
type Download = transfer.Download

// DownloadResult is the saved file or, for List, all of the tab's.
type DownloadResult struct {
	URL       string     `json:"url,omitempty"`
	Name      string     `json:"name,omitempty"`
	Path      string     `json:"path,omitempty"`
	Bytes     int64      `json:"bytes"`
	Downloads []Download `json:"downloads,omitzero"`
	// Click is the click that began the download, with all that it set off.
	Click *ActionResult `json:"click,omitempty"`
	Report
}

func (r DownloadResult) String() string {
	if r.Click != nil {
		return strings.TrimSpace(r.Click.String() + "\n" + r.Path)
	}
	if r.Path != "" {
		return fmt.Sprintf("downloaded %s (%d bytes)\n%s", r.Name, r.Bytes, r.Path)
	}
	lines := make([]string, len(r.Downloads))
	for i, download := range r.Downloads {
		lines[i] = download.String()
	}
	return cmp.Or(strings.Join(lines, "\n"), "no downloads")
}

// Download saves a file of at most 256 MB on the caller's disk.
func (s *Session) Download(ctx context.Context, in DownloadInput) (DownloadResult, error) {
	return downloadOp().call(ctx, s, in)
}

func downloadOp() declaration[DownloadInput, DownloadResult] {
	return declaration[DownloadInput, DownloadResult]{
		Spec: Spec{
			Name: "download", Group: "Act", Timeout: transferTimeout,
			Summary:  "Click a target, or fetch a URL, and save the file here; the last line is its path",
			Examples: []string{"download 'text=Export CSV' --out report.csv", "download --url localhost:5173/report.pdf --out files/"},
		},
		words: func(in *DownloadInput, words []string) ([]string, error) {
			if len(words) == 2 && in.Out == "" {
				words, in.Out = words[:1], words[1]
			}
			if len(words) == 1 && in.URL == "" && (strings.HasPrefix(words[0], "http://") || strings.HasPrefix(words[0], "https://")) {
				words, in.URL = nil, words[0]
			}
			return words, nil
		},
		handle: download,
	}
}

func download(ctx context.Context, c *call, in *DownloadInput) (result DownloadResult, err error) {
	passing, _ := in.passing()
	ways := slices.DeleteFunc([]bool{in.Target != "", in.URL != "", in.List}, func(given bool) bool { return !given })
	if len(ways) != 1 || !passing && !reflect.ValueOf(in.Emulation).IsZero() {
		return result, fault.New(fault.Usage, "it takes a target, --url or --list, and emulation flags only with a whole URL").
			WithHint("as in `download 'text=Export'` or `download --url https://example.com/a.pdf`")
	}
	to := cmp.Or(transfer.Destination(in.Out), transfer.Folder(c.caller.OutputDir()))
	var saved Download
	switch {
	case passing:
		saved, err = c.downloadURL(ctx, Visit{URL: in.URL, Emulation: in.Emulation}, to)
	case in.Target != "":
		var click ActionResult
		click, err = c.actOn(ctx, in.Target, Acting{}, func(ctx context.Context, a *interact.Actor, plan target.Plan) (err error) {
			saved, err = c.downloadAfter(ctx, a.Tab, to, func(ctx context.Context) error { return a.Click(ctx, plan, interact.Click{}) })
			return err
		})
		if result.Click = &click; err == nil && saved.Path == "" {
			c.keepResult = true
			err = fault.New(fault.NoEffect, "a dialog or the tab's closing came before the download").WithHint("repeat with --dialog accept")
		}
	default:
		err = c.onTab(ctx, func(ctx context.Context, tab *page.Tab) (err error) {
			if in.List {
				result.Downloads = append([]Download{}, transfer.Downloads(ctx, tab, 0)...)
				return nil
			}
			saved, err = c.downloadPagesURL(ctx, tab, in.URL, to)
			return err
		})
	}
	result.URL, result.Name, result.Path, result.Bytes = saved.URL, saved.Name, saved.Path, saved.Bytes
	return result, err
}

func (c *call) downloadURL(ctx context.Context, visit Visit, to transfer.Destination) (saved Download, err error) {
	err = c.inPassingTab(ctx, visit, func(ctx context.Context, tab *page.Tab, from address.Address) error {
		url, err := c.s.reach.prepare(ctx, tab, from, visit.Emulation)
		if err != nil {
			return err
		}
		response, err := c.s.reach.take(ctx, tab, url)
		if err != nil {
			return err
		}
		if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") && response.URL != url && response.Header.Get("Content-Disposition") == "" {
			c.note("the URL led to the web page %s, which may be a sign-in page and not the file", response.URL)
		}
		saved, err = transfer.Save(response, to)
		return err
	})
	return saved, err
}

// downloadPagesURL saves a URL that is relative to the page, or is its blob or data.
func (c *call) downloadPagesURL(ctx context.Context, tab *page.Tab, link string, to transfer.Destination) (Download, error) {
	if !strings.HasPrefix(link, "/") {
		return c.downloadAfter(ctx, tab, to, func(ctx context.Context) error { return transfer.FollowLink(ctx, tab.Main(), link) })
	}
	whole, err := url.Parse(tab.URL())
	if err == nil {
		whole, err = whole.Parse(link)
	}
	if err != nil {
		return Download{}, fault.New(fault.Usage, "%w", err).WithHint("give a whole URL")
	}
	return c.downloadURL(ctx, Visit{URL: whole.String()}, to)
}

// downloadAfter saves the download that a trigger sets off.
func (c *call) downloadAfter(ctx context.Context, tab *page.Tab, to transfer.Destination, trigger func(context.Context) error) (Download, error) {
	transfers, logged, document := transfer.Mark(tab), logs.Mark(tab), tab.Main().Document()
	claim := transfer.Expect(tab, to)
	defer claim.Release()
	triggering, cancel := c.boundStep(ctx, actTimeout)
	defer cancel()
	if err := trigger(triggering); err != nil {
		return Download{}, err
	}
	moved := func() bool { return tab.Main().Document() != document }
	idleSince := time.Now()
	hopeless := func() bool {
		if transfer.Foreseen(tab, transfers) || slices.ContainsFunc(logs.Requests(tab, logged), func(r Request) bool { return r.Pending }) {
			idleSince = time.Now()
		}
		return moved() && (tab.LoadErr() != nil || tab.Main().Status() >= http.StatusBadRequest) ||
			c.Timeout == 0 && time.Since(idleSince) > idleAfterClick
	}
	switch began, err := claim.Began(ctx, hopeless); {
	case began:
		return claim.Saved(ctx)
	case err != nil && !errors.Is(err, context.DeadlineExceeded):
		return Download{}, err
	case moved() && tab.LoadErr() != nil:
		return Download{}, c.s.reach.explain(tab, tab.LoadErr())
	case moved():
		return Download{}, fault.New(fault.NoEffect, "no download began: the click led to the page %s (HTTP %d)", tab.URL(), tab.Main().Status()).
			WithHint("`download --url URL` saves what a browser would show; `back` returns")
	}
	return Download{}, fault.New(fault.NoEffect, "the click was made, but no download began").
		WithHint("--timeout waits for a slow page, and `download --list` for a late file; `download --url URL` saves what a browser would show")
}

// boundStep gives one step of a transfer its usual bound, unless the caller has set --timeout.
func (c *call) boundStep(ctx context.Context, usual time.Duration) (context.Context, context.CancelFunc) {
	if c.Timeout != 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, usual)
}
