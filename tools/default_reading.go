package tools

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// part is an element to read instead of the page. Element is Playwright's free text for it.
type part struct {
	Target  string `json:"target,omitempty" alias:"ref" help:"one element instead of the page: a ref or a selector"`
	Element string `json:"element,omitempty"`
}

type budget struct {
	MaxChars *int `json:"maxChars,omitempty" help:"the size of a page of the result (default 20000)"`
	Page     int  `json:"page,omitempty" help:"which page of a result that was cut"`
}

// budget keeps a page of a result under the limit on a result, so that the one way to the rest is the next page.
func (c *call) budget(b budget) actions.Budget {
	if c.toFile {
		b.MaxChars = cmp.Or(b.MaxChars, new(0))
	} else if b.MaxChars != nil && (*b.MaxChars == 0 || *b.MaxChars > MaxResultChars) {
		b.MaxChars = new(MaxResultChars)
	}
	return actions.Budget(b)
}

type snapshotArgs struct {
	part
	Interactive bool   `json:"interactive,omitempty" help:"only controls, headings and alerts"`
	Depth       int    `json:"depth,omitempty" help:"show this many levels"`
	Find        string `json:"find,omitempty" help:"only the lines with this text, and what is around them"`
	budget
}

type textArgs struct {
	part
	budget
}

type consoleArgs struct {
	Level string `json:"level,omitempty" enum:"error,warning,info,debug" help:"only this level and more severe ones"`
	All   bool   `json:"all,omitempty"`
}

type networkArgs struct {
	Filter string `json:"filter,omitempty" help:"only URLs that contain this text, or match this glob or regexp"`
	Failed bool   `json:"failed,omitempty" help:"only 4xx, 5xx and network errors"`
	Show   string `json:"show,omitempty" help:"the headers and bodies of one request, such as r12"`
	Static bool   `json:"static,omitempty" alias:"includeStatic" help:"also the scripts, styles, images and fonts that loaded, as with a filter"`
	All    bool   `json:"all,omitempty"`
}

type auditArgs struct {
	URL      string       `json:"url,omitempty" help:"another page than the current one"`
	Viewport actions.List `json:"viewport,omitempty" help:"devices or WxH; by default 375, 393, 768 and 1280 px wide"`
}

func readingTools() []tool {
	shot := define("browser_screenshot", "See a picture of the screen, the whole page or an element. To act, use browser_snapshot", screenshot).reading()
	return []tool{
		define("browser_snapshot", "Read the page as an outline of its text and controls, with refs to act on",
			func(ctx context.Context, c *call, args snapshotArgs) error {
				return c.tell(ctx, "snapshot", &actions.SnapshotInput{
					Target: args.Target, Interactive: args.Interactive, Depth: args.Depth, Find: args.Find, Budget: c.budget(args.budget),
				})
			}).reading().saving(),
		define("browser_text", "Read the page as Markdown", func(ctx context.Context, c *call, args textArgs) error {
			return c.tell(ctx, "text", &actions.TextInput{Target: args.Target, Budget: c.budget(args.budget)})
		}).reading().saving(),
		shot, shot.hiddenAs("browser_take_screenshot"),
		define("browser_console_messages", "List the console's messages and uncaught errors", func(ctx context.Context, c *call, args consoleArgs) error {
			return c.tell(ctx, "console", &actions.ConsoleInput{Level: args.Level})
		}).reading().saving(),
		define("browser_network_requests", "List the page's requests, with why any failed", func(ctx context.Context, c *call, args networkArgs) error {
			noStatic := !args.Static && args.Filter == "" && c.arguments["type"] == nil
			return c.tell(ctx, "network", &actions.NetworkInput{Filter: args.Filter, Failed: args.Failed, Show: args.Show, NoStatic: noStatic})
		}).reading().saving(),
		define("browser_audit", "Find faults of layout, accessibility and loading, each with a selector", func(ctx context.Context, c *call, args auditArgs) error {
			return c.tell(ctx, "audit", &actions.AuditInput{Visit: actions.Visit{URL: args.URL, Emulation: actions.Emulation{Viewport: viewports(args.Viewport)}}})
		}).reading(),
	}
}

type screenshotArgs struct {
	part
	FullPage bool         `json:"fullPage,omitempty" help:"the whole page, in tiles"`
	Viewport actions.List `json:"viewport,omitempty" help:"devices to show it on, such as iphone-se, tablet, desktop or WxH"`
	Filename string       `json:"filename,omitempty" alias:"out" help:"where to save it: a .png or .jpg file"`
	Type     string       `json:"type,omitempty"`
}

func screenshot(ctx context.Context, c *call, args screenshotArgs) error {
	in := &actions.ScreenshotInput{Target: args.Target, Out: args.Filename, Format: args.Type, Scale: "css", NoFullPage: !args.FullPage && args.Target == ""}
	in.Viewport = viewports(args.Viewport)
	switch extension := strings.ToLower(filepath.Ext(args.Filename)); {
	case args.Filename == "" && in.NoFullPage:
		in.MaxSide = MaxImageSide
	case args.Filename == "":
		in.Tiles = args.Type != "webp"
	case !slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, extension):
		// Clients run a read-only tool without asking, so it must not be able to replace a source file.
		return fault.New(fault.Usage, "%s: filename must be a picture's", c.name).WithHint("end it in .png, .jpg or .webp")
	}
	return c.tell(ctx, "screenshot", in)
}
