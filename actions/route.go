package actions

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/intercept"
)

const largestRouteBody = 8 << 20

// RouteInput is the input of Route.
type RouteInput struct {
	Pattern     string  `json:"pattern,omitempty" arg:"PATTERN" help:"a part of the URL, or a glob such as '**/*.{png,jpg}'; without one, the routes are listed"`
	Abort       bool    `json:"abort,omitempty" help:"fail the requests as a network error"`
	Status      int     `json:"status,omitempty" help:"answer with this status (default 200)"`
	Body        *string `json:"body,omitempty" help:"answer with this text"`
	BodyFile    string  `json:"bodyFile,omitempty" path:"in" help:"answer with this file, of at most 8 MB"`
	ContentType string  `json:"contentType,omitempty" help:"the answer's type; by default that of its body"`
	Method      string  `json:"method,omitempty" help:"only requests with this method"`
	Common
}

// UnrouteInput is the input of Unroute.
type UnrouteInput struct {
	Pattern string `json:"pattern,omitempty" arg:"PATTERN" help:"as it was given to route; by default all"`
	Common
}

// RouteResult lists the session's routes, the newest first, which is the order in which they are tried.
type RouteResult struct {
	Routes []string `json:"routes"`
	// Removed counts those that Unroute took away.
	Removed int `json:"removed,omitempty"`
	Report
}

func (r RouteResult) String() string {
	lines := r.Routes
	if len(lines) == 0 {
		lines = []string{"no routes"}
	}
	if r.Removed > 0 {
		lines = append([]string{fmt.Sprint("removed ", r.Removed)}, lines...)
	}
	return strings.Join(lines, "\n")
}

// Route answers or aborts the requests that match a pattern, in all of the session's tabs. It starts the session.
func (s *Session) Route(ctx context.Context, in RouteInput) (RouteResult, error) {
	return routeOp().call(ctx, s, in)
}

// Unroute removes routes.
func (s *Session) Unroute(ctx context.Context, in UnrouteInput) (RouteResult, error) {
	return unrouteOp().call(ctx, s, in)
}

func routeOp() declaration[RouteInput, RouteResult] {
	return declaration[RouteInput, RouteResult]{
		Spec: Spec{
			Name: "route", Aliases: []string{"routes"}, Group: "Session", Scope: StartsSession, Timeout: loadTimeout,
			Summary:  "Answer or abort the requests that match a pattern",
			Examples: []string{`route /api/users --body '[]'`, "route /api/save --method POST --status 500", "route '**/*.{png,jpg}' --abort"},
		},
		handle: func(ctx context.Context, c *call, in *RouteInput) (RouteResult, error) {
			if *in == (RouteInput{Common: in.Common}) {
				return c.routes(), nil
			}
			route, err := in.route()
			if err != nil {
				return RouteResult{}, err
			}
			if _, err := c.started(ctx); err != nil {
				return RouteResult{}, err
			}
			network, err := c.s.reach.getOrMake(c.s)
			if err != nil {
				return RouteResult{}, err
			}
			network.AddRoute(route)
			return c.routes(), nil
		},
	}
}

func (in *RouteInput) route() (_ *intercept.Route, err error) {
	answers := in.Status != 0 || in.Body != nil || in.BodyFile != ""
	if in.Abort == answers || in.Body != nil && in.BodyFile != "" {
		return nil, fault.New(fault.Usage, "a route either aborts, or answers with a status and one body").
			WithHint("give --abort, or --status, --body or --body-file")
	}
	route := intercept.Route{Pattern: in.Pattern, Method: in.Method, Abort: in.Abort, Status: in.Status, ContentType: in.ContentType}
	if in.Body != nil {
		route.Body = []byte(*in.Body)
	} else if in.BodyFile != "" {
		if route.Body, err = readStart(in.BodyFile, largestRouteBody+1); err != nil {
			return nil, fault.New(fault.File, "%w", err).WithHint("give --body-file a file that you can read")
		}
	}
	if len(route.Body) > largestRouteBody {
		return nil, fault.New(fault.TooLarge, "the body is over %d MB", largestRouteBody>>20).WithHint("serve it from localhost instead")
	}
	return intercept.NewRoute(route)
}

func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // The caller names it.
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

func (c *call) routes() RouteResult {
	result := RouteResult{Routes: []string{}}
	if network, err := c.s.reach.getOrMake(c.s); err == nil {
		for _, route := range network.Routes() {
			result.Routes = append(result.Routes, c.mask.Text(route.String()))
		}
	}
	return result
}

func unrouteOp() declaration[UnrouteInput, RouteResult] {
	return declaration[UnrouteInput, RouteResult]{
		Spec: Spec{Name: "unroute", Group: "Session", Scope: AnySession, Summary: "Remove a route, or all", Examples: []string{"unroute /api/users"}},
		handle: func(_ context.Context, c *call, in *UnrouteInput) (RouteResult, error) {
			network, err := c.s.reach.getOrMake(c.s)
			if err != nil {
				return RouteResult{}, err
			}
			removed := network.RemoveRoutes(in.Pattern)
			result := c.routes()
			if result.Removed = removed; removed == 0 && in.Pattern != "" {
				return RouteResult{}, fault.New(fault.NotFound, "no route has the pattern %q", in.Pattern).
					WithHint("the session has: %s", strings.ReplaceAll(result.String(), "\n", "; "))
			}
			return result, nil
		},
	}
}
