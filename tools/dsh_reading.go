package tools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/model"
)

const dshMaxNodes = 200

type dshNode struct {
	ID       string   `json:"id"`
	Index    int      `json:"index"`
	Role     string   `json:"role"`
	Name     string   `json:"name"`
	Tag      string   `json:"tag"`
	Value    string   `json:"value,omitempty"`
	States   []string `json:"states,omitempty"`
	Disabled bool     `json:"disabled"`
	X        int      `json:"x"`
	Y        int      `json:"y"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`
}

type dshSnapshotArgs struct {
	MaxNodes int  `json:"maxNodes,omitempty" help:"the most nodes (default 200)"`
	Delta    bool `json:"delta,omitempty" help:"also say which nodes changed since the last snapshot"`
}

type dshLogArgs struct {
	Clear *bool `json:"clear,omitempty" help:"empty the log (default true)"`
}

func (a dshLogArgs) clears() bool { return a.Clear == nil || *a.Clear }

type dshPDFArgs struct {
	Path            string `json:"path,omitempty" help:"where to save it"`
	Format          string `json:"format,omitempty" help:"the paper, such as A4 or Letter"`
	PrintBackground *bool  `json:"printBackground,omitempty" help:"default true"`
}

type dshDownloadArgs struct {
	URL      string `json:"url" help:"the file, which is fetched with the session's cookies"`
	SavePath string `json:"savePath,omitempty" help:"where to save it"`
}

func dshReadingTools() []tool {
	return []tool{
		define("browser_snapshot", "List the elements that can be used. A node's id is stable and works as a selector", dshSnapshot).reading(),
		define("browser_cookies", "List the cookies, after clearing or setting some", dshCookies),
		define("browser_console_messages", "List the console's messages", func(ctx context.Context, c *call, args dshLogArgs) error {
			log, err := do[actions.ConsoleResult](ctx, c, "console", &actions.ConsoleInput{Clear: args.clears(), Limit: new(0)})
			c.value = object{"messages": log.Messages}
			return err
		}).reading(),
		define("browser_network_requests", "List the page's requests", func(ctx context.Context, c *call, args dshLogArgs) error {
			log, err := do[actions.NetworkResult](ctx, c, "network", &actions.NetworkInput{Clear: args.clears(), Limit: new(0)})
			c.value = object{"requests": log.Requests}
			return err
		}).reading(),
		define("browser_pdf", "Save the page as a PDF", dshPDF),
		define("browser_download", "Download a file", func(ctx context.Context, c *call, args dshDownloadArgs) error {
			file, err := do[actions.DownloadResult](ctx, c, "download", &actions.DownloadInput{URL: args.URL, Out: args.SavePath})
			c.value = object{"url": file.URL, "path": file.Path, "bytes": file.Bytes}
			return err
		}),
		define("browser_status", "Say whether the browser and a model are available", dshStatus).reading(),
	}
}

func dshNodes(ctx context.Context, c *call) ([]dshNode, error) {
	// One page, so that no note speaks of others: the nodes are all there either way.
	outline, err := ask[actions.SnapshotResult](ctx, c, "snapshot", &actions.SnapshotInput{Boxes: true, Budget: actions.Budget{MaxChars: new(0)}})
	nodes := make([]dshNode, len(outline.Nodes))
	for i, n := range outline.Nodes {
		nodes[i] = dshNode{n.Ref, i, n.Role, n.Name, n.Tag, n.Value, n.States, n.Disabled, round(n.X), round(n.Y), round(n.Width), round(n.Height)}
	}
	return nodes, err
}

func round(pixels float64) int { return int(math.Round(pixels)) }

func dshSnapshot(ctx context.Context, c *call, args dshSnapshotArgs) error {
	most := cmp.Or(args.MaxNodes, dshMaxNodes)
	if most < 0 {
		return fault.New(fault.Usage, "maxNodes cannot be %d", most).WithHint("give 1 or more")
	}
	if err := c.refuseOthers(); err != nil {
		return err
	}
	nodes, err := dshNodes(ctx, c)
	if err != nil {
		return err
	}
	value := object{"nodes": nodes[:min(most, len(nodes))], "total": len(nodes), "truncated": len(nodes) > most}
	if len(nodes) > most {
		c.note(fmt.Sprintf(`these are the first %d nodes; "maxNodes":%d gives all`, most, len(nodes)))
	}
	if args.Delta {
		value["delta"] = dshDelta(c, c.box.lastNodes, nodes, most)
	}
	c.value, c.box.lastNodes = value, nodes
	return nil
}

// dshDelta does not count a move as a change, since a scroll moves everything.
func dshDelta(c *call, before, after []dshNode, most int) object {
	old := map[string]dshNode{}
	for _, node := range before {
		old[node.ID] = node
	}
	changes := map[string][]dshNode{"added": {}, "changed": {}, "removed": {}}
	for _, node := range after {
		was, known := old[node.ID]
		if delete(old, node.ID); !known {
			changes["added"] = append(changes["added"], node)
		} else if was.Name != node.Name || was.Value != node.Value || !slices.Equal(was.States, node.States) {
			changes["changed"] = append(changes["changed"], node)
		}
	}
	for _, node := range before {
		if _, gone := old[node.ID]; gone {
			changes["removed"] = append(changes["removed"], node)
		}
	}
	delta := object{}
	for kind, nodes := range changes {
		if delta[kind] = nodes[:min(most, len(nodes))]; len(nodes) > most {
			c.note(fmt.Sprintf("the delta has the first %d of %d %s nodes; `snapshot` gives the page as it is", most, len(nodes), kind))
		}
	}
	return delta
}

type dshCookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	URL      string  `json:"url,omitempty" help:"by default the current page"`
	Domain   string  `json:"domain,omitempty"`
	Path     string  `json:"path,omitempty"`
	Expires  float64 `json:"expires,omitempty" help:"in Unix seconds"`
	HTTPOnly bool    `json:"httpOnly,omitempty"`
	Secure   bool    `json:"secure,omitempty"`
	SameSite string  `json:"sameSite,omitempty" enum:"Lax,Strict,None"`
}

type dshCookiesArgs struct {
	Clear      bool        `json:"clear,omitempty" help:"first remove all cookies"`
	Cookies    []dshCookie `json:"cookies,omitempty" help:"cookies to set"`
	ReadValues bool        `json:"readValues,omitempty" help:"show the values, which are otherwise masked"`
}

func dshCookies(ctx context.Context, c *call, args dshCookiesArgs) error {
	if err := c.refuseOthers(); err != nil {
		return err
	}
	if args.Clear {
		if _, err := c.run(ctx, "cookies clear", &actions.ClearCookiesInput{}, true); err != nil {
			return err
		}
	}
	for i, k := range args.Cookies {
		in := &actions.SetCookieInput{
			Name: k.Name, Value: k.Value, URL: k.URL, Domain: k.Domain, Path: k.Path, Expires: k.Expires, HTTPOnly: k.HTTPOnly, Secure: k.Secure, SameSite: k.SameSite,
		}
		if _, err := c.run(ctx, "cookies set", in, true); err != nil {
			return fmt.Errorf("%d of %d cookies were set: %w", i, len(args.Cookies), err)
		}
	}
	// The one secret that a model may ask for. No argument of the model's reaches this operation.
	c.caller.Model = !args.ReadValues
	listed, err := ask[actions.CookiesResult](ctx, c, "cookies", &actions.CookiesInput{Common: actions.Common{Reveal: args.ReadValues}})
	c.value = object{"cookies": listed.Cookies}
	return err
}

func dshPDF(ctx context.Context, c *call, args dshPDFArgs) error {
	in := &actions.PDFInput{Out: args.Path, Paper: args.Format, NoBackground: args.PrintBackground != nil && !*args.PrintBackground}
	pdf, err := do[actions.PDFResult](ctx, c, "pdf", in)
	if err != nil {
		return err
	}
	c.value = object{"url": pdf.URL, "path": pdf.Path, "bytes": pdf.Bytes}
	return nil
}

func dshStatus(ctx context.Context, c *call, _ none) error {
	status, err := do[actions.StatusResult](ctx, c, "status", &actions.StatusInput{})
	if err != nil {
		return err
	}
	available, version := status.Running && status.Problem == "", status.Version
	if !available {
		health, err := ask[actions.HealthResult](ctx, c, "health", &actions.HealthInput{})
		if available = err == nil; !available {
			c.note(err.Error())
		}
		for _, browser := range health.Browsers {
			version = cmp.Or(version, browser.Version)
		}
	}
	session := object{"mode": "isolated", "profile": nil, "profileDir": nil, "degraded": status.Problem != ""}
	if name := c.box.options.Config.Profile; name != "" {
		session["mode"], session["profile"] = "persistent", name
	}
	if profile := status.Profile; profile != nil {
		session["profileDir"], session["degraded"] = profile.Dir, status.Problem != "" || profile.Copy
	}
	_, noModel := model.FromEnv(os.Getenv)
	c.value = object{"available": available, "version": version, "session": session, "vision": noModel == nil || c.box.options.Config.ModelClient != nil}
	return nil
}
