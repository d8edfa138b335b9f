package actions

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/intercept"
	"github.com/vera-browser/vera-browser/internal/logs"
	"github.com/vera-browser/vera-browser/internal/page"
)

const defaultBodyChars = 20_000

// NetworkInput is the input of Network.
type NetworkInput struct {
	Visit
	Failed   bool     `json:"failed,omitempty" help:"only 4xx, 5xx and network errors"`
	Filter   string   `json:"filter,omitempty" help:"only URLs that contain this text, or match this glob or regular expression"`
	Type     []string `json:"type,omitempty" split:"," enum:"document,stylesheet,image,media,font,script,xhr,fetch,eventsource,websocket,preflight,ping,manifest,other" help:"only requests of these types"`
	NoStatic bool     `json:"noStatic,omitempty" help:"leave out the scripts, styles, images, fonts and media that loaded"`
	Limit    *int     `json:"limit,omitempty" help:"the most lines, newest kept (default 500); 0 for all"`
	Clear    bool     `json:"clear,omitempty" help:"empty the log after printing it"`
	Show     string   `json:"show,omitempty" help:"print the headers and bodies of one request, such as r12"`
	MaxChars *int     `json:"maxChars,omitempty" help:"the most that --show prints of a body (default 20000); 0 for all"`
	HAR      string   `json:"har,omitempty" path:"out" help:"write the requests, with their bodies, to this HAR file"`
	Common
}

// Request is one request and how it went.
type Request = logs.Request

// RequestDetail is a request with its headers and bodies.
type RequestDetail = logs.Detail

// NetworkResult is a tab's requests, oldest first; or the one that Show names; or the HAR file.
type NetworkResult struct {
	Requests []Request      `json:"requests,omitzero"`
	Request  *RequestDetail `json:"request,omitempty"`
	Path     string         `json:"path,omitempty"`
	// Dropped counts the requests that the full buffer has lost.
	Dropped int `json:"dropped,omitempty"`
	Report
}

func (r NetworkResult) String() string {
	if r.Request != nil {
		return r.Request.String()
	}
	lines := make([]string, len(r.Requests))
	for i, request := range r.Requests {
		lines[i] = fmt.Sprintf("%s %s %s", request.ID, request.Type, request)
	}
	return cmp.Or(r.Path, strings.Join(lines, "\n"))
}

// Network returns the requests of the page, its frames and its workers.
func (s *Session) Network(ctx context.Context, in NetworkInput) (NetworkResult, error) {
	return networkOp().call(ctx, s, in)
}

func networkOp() declaration[NetworkInput, NetworkResult] {
	return declaration[NetworkInput, NetworkResult]{
		Spec: Spec{
			Name: "network", Aliases: []string{"requests"}, Group: "Observe", Timeout: loadTimeout, ReadOnly: true,
			Summary:  "Print the page's requests, a line each, with why any failed",
			Examples: []string{"network --failed", "network --type xhr,fetch --filter /api/", "network --show r12", "network localhost:5173 --har load.har"},
		},
		words: func(in *NetworkInput, words []string) ([]string, error) {
			if len(words) > 0 && words[0] == "requests" { // As other tools spell it.
				return words[1:], nil
			}
			if len(words) == 1 && len(words[0]) > 1 && strings.TrimRight(words[0], "0123456789") == "r" {
				in.Show = words[0]
				return nil, nil
			}
			return words, nil
		},
		handle: func(ctx context.Context, c *call, in *NetworkInput) (result NetworkResult, err error) {
			if in.Show != "" && in.HAR != "" {
				return result, fault.New(fault.Usage, "--show and --har do not go together").WithHint("give one of them")
			}
			err = c.readLog(ctx, in.Visit, func(ctx context.Context, tab *page.Tab) (err error) {
				result, err = c.readRequests(ctx, tab, in)
				return err
			})
			return result, err
		},
	}
}

func (c *call) readRequests(ctx context.Context, tab *page.Tab, in *NetworkInput) (result NetworkResult, err error) {
	// Bodies may yet fail to come, and then nothing is to be lost.
	withBodies := in.Show != "" || in.HAR != ""
	exchanges, dropped := logs.ReadRequests(tab, logs.Query{Reveal: in.Reveal, Clear: in.Clear && !withBodies})
	wanted := slices.DeleteFunc(slices.Clone(exchanges), in.unwanted())
	if before := len(wanted); in.NoStatic && in.Show == "" {
		if wanted = slices.DeleteFunc(wanted, isLoadedStatic); len(wanted) < before {
			c.note("%d scripts, styles, images and fonts that loaded are left out", before-len(wanted))
		}
	}
	switch result.Dropped = dropped; {
	case in.Show != "":
		result.Request, err = c.showRequest(ctx, exchanges, in)
	case in.HAR != "":
		result.Path, err = in.HAR, c.writeHAR(ctx, newest(c, wanted, new(0), dropped, "requests"), in)
	default:
		result.Requests = []Request{}
		for _, exchange := range newest(c, wanted, in.Limit, dropped, "requests") {
			result.Requests = append(result.Requests, exchange.Request)
		}
	}
	if err == nil && in.Clear && withBodies {
		logs.ReadRequests(tab, logs.Query{Since: logs.Mark(tab), Clear: true})
	}
	return result, err
}

func isLoadedStatic(e logs.Exchange) bool {
	return !e.Failed() && !e.Pending && slices.Contains([]string{"script", "stylesheet", "image", "font", "media", "manifest"}, e.Type)
}

func (in *NetworkInput) unwanted() func(logs.Exchange) bool {
	var patterns []*regexp.Regexp
	if glob, err := intercept.CompileGlob(in.Filter); err == nil {
		patterns = append(patterns, glob)
	}
	meantAsRegexp := strings.ContainsAny(in.Filter, `|\^$`) || strings.Contains(in.Filter, ".*") || strings.Contains(in.Filter, ".+")
	if expression, err := regexp.Compile(in.Filter); err == nil && meantAsRegexp {
		patterns = append(patterns, expression)
	}
	return func(e logs.Exchange) bool {
		matches := containsFold(e.URL, in.Filter) || slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(e.URL) })
		return !matches || in.Failed && !e.Failed() || len(in.Type) > 0 && !slices.Contains(in.Type, e.Type)
	}
}

func (c *call) showRequest(ctx context.Context, exchanges []logs.Exchange, in *NetworkInput) (*RequestDetail, error) {
	id := "r" + strings.TrimLeft(strings.TrimSpace(in.Show), "rR#")
	i := slices.IndexFunc(exchanges, func(e logs.Exchange) bool { return e.ID == id })
	if i < 0 {
		return nil, fault.New(fault.NotFound, "the tab's log has no request %.40q", in.Show).WithHint("`network` lists them, each with its id first")
	}
	detail, err := exchanges[i].Detail(ctx)
	most := *cmp.Or(in.MaxChars, new(defaultBodyChars))
	for _, body := range []*logs.Body{detail.RequestBody, detail.ResponseBody} {
		if body.Cut(most) {
			c.note("a body of %d bytes is cut; --max-chars 0 gives all of it", body.Bytes)
		}
	}
	return &detail, err
}

func (c *call) writeHAR(ctx context.Context, exchanges []logs.Exchange, in *NetworkInput) error {
	mode := atomicfile.Shared
	if in.Reveal {
		mode = atomicfile.Private
	}
	return atomicfile.Write(in.HAR, mode, func(w io.Writer) error {
		missing, err := logs.WriteHAR(ctx, w, exchanges)
		if missing > 0 {
			c.note("%d bodies are missing: the browser keeps only those of the present page, up to 8 MB each", missing)
		}
		return err
	})
}
