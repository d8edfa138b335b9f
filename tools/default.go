package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// defaultSet has the names and fields of Playwright MCP.
func defaultSet() toolSet {
	return toolSet{
		tools: slices.Concat(navigationTools(), readingTools(), actingTools(), playwrightTools()), render: renderProse, named: true, answersDialogs: true,
		commands: map[string]string{
			"open": "browser_navigate", "back": "browser_go_back", "reload": "browser_reload", "close": "browser_close",
			"tabs": "browser_tab_list", "tab select": "browser_tab_select", "tab close": "browser_tab_close",
			"snapshot": "browser_snapshot", "screenshot": "browser_screenshot", "text": "browser_text", "audit": "browser_audit",
			"console": "browser_console_messages", "network": "browser_network_requests", "eval": "browser_evaluate",
			"click": "browser_click", "check": "browser_click", "hover": "browser_hover", "fill": "browser_fill", "type": "browser_type slowly",
			"select": "browser_select_option", "press": "browser_press_key", "wait": "browser_wait_for", "emulate": "browser_emulate",
			"upload": "browser_file_upload", "download": "browser_download",
			"dialog accept": "browser_handle_dialog accept:true", "dialog dismiss": "browser_handle_dialog accept:false",
		},
	}
}

type none struct{}

type navigateArgs struct {
	URL string `json:"url" help:"such as example.com or localhost:5173"`
}

type tabArgs struct {
	Tab string `json:"tab,omitempty" alias:"id" help:"such as t2"`
}

type newTabArgs struct {
	URL string `json:"url,omitempty" help:"by default a blank page"`
}

func navigationTools() []tool {
	move := func(op string) func(context.Context, *call, none) error {
		return func(ctx context.Context, c *call, _ none) error { return c.visit(ctx, op, &actions.MoveInput{}) }
	}
	back := define("browser_go_back", "Go to the previous page", move("back"))
	return []tool{
		define("browser_navigate", "Open a URL, wait until the page has settled, and return its snapshot",
			func(ctx context.Context, c *call, args navigateArgs) error {
				return c.visit(ctx, "open", &actions.OpenInput{URL: args.URL})
			}),
		back, back.hiddenAs("browser_navigate_back"),
		define("browser_go_forward", "Go to the next page", move("forward")),
		define("browser_reload", "Load the page again, also where it hangs", move("reload")),
		define("browser_tab_list", "List the tabs", func(ctx context.Context, c *call, _ none) error {
			return c.tell(ctx, "tabs", &actions.TabsInput{})
		}).reading().ofSession(),
		define("browser_tab_new", "Open a tab and make it the current one", func(ctx context.Context, c *call, args newTabArgs) error {
			return c.visit(ctx, "tab new", &actions.NewTabInput{URL: args.URL})
		}).ofSession(),
		define("browser_tab_select", "Make a tab the current one", func(ctx context.Context, c *call, args tabArgs) error {
			if args.Tab == "" {
				return fault.New(fault.Usage, "%s: tab is missing", c.name).WithHint("`tabs` lists them")
			}
			return c.tell(ctx, "tab select", &actions.SelectTabInput{ID: args.Tab})
		}),
		define("browser_tab_close", "Close a tab, by default the current one", func(ctx context.Context, c *call, args tabArgs) error {
			return c.tell(ctx, "tab close", &actions.CloseTabInput{ID: args.Tab})
		}),
		define("browser_resize", "Set the window's size; browser_emulate gives a phone", resize).ofSession(),
		define("browser_emulate", "Set the device and surroundings that pages see", emulate).ofSession(),
		define("browser_close", "End the session and close its tabs", func(ctx context.Context, c *call, _ none) error {
			return c.tell(ctx, "close", &actions.CloseInput{})
		}).ofSession(),
	}
}

// visit does a navigation and adds the snapshot. The page has loaded even where that cannot be taken.
func (c *call) visit(ctx context.Context, op string, input any) error {
	loaded, err := do[actions.PageResult](ctx, c, op, input)
	if err != nil {
		return err
	}
	if c.say(c.inOwnWords(loaded.String())); loaded.URL == "about:blank" {
		return nil
	}
	c.tab = loaded.Tab
	outline, err := ask[actions.SnapshotResult](ctx, c, "snapshot", &actions.SnapshotInput{})
	switch c.say(outline.Text); {
	case fault.Is(err, fault.DialogOpen) && len(loaded.Dialogs) > 0: // It has been told of.
	case err != nil:
		c.note("the page has loaded, but: " + strings.TrimSuffix(err.Error()+"; "+fault.From(err).Hint, "; "))
	case outline.Pages > 1:
		c.notes = slices.DeleteFunc(c.notes, func(note string) bool { return strings.Contains(note, "--page 2") })
		c.note(fmt.Sprintf("this is page 1 of %d; `snapshot --page 2` gives the next, and `snapshot --find TEXT` the lines with a text", outline.Pages))
	}
	return nil
}

type resizeArgs struct {
	Width  float64 `json:"width" help:"in CSS pixels"`
	Height float64 `json:"height" help:"in CSS pixels"`
}

func resize(ctx context.Context, c *call, args resizeArgs) error {
	size := actions.List{fmt.Sprintf("%.0fx%.0f", args.Width, args.Height)}
	return c.tell(ctx, "emulate", &actions.EmulateInput{Emulation: actions.Emulation{Viewport: size}})
}

type emulateArgs struct {
	Viewport      string `json:"viewport,omitempty" help:"iphone-se, iphone-14-pro, pixel-7, ipad-mini, desktop-1280, desktop-1920 or WxH"`
	ColorScheme   string `json:"colorScheme,omitempty" enum:"light,dark" help:"prefers-color-scheme"`
	ReducedMotion *bool  `json:"reducedMotion,omitempty" help:"prefers-reduced-motion"`
	Locale        string `json:"locale,omitempty" help:"such as de-DE"`
	Timezone      string `json:"timezone,omitempty" help:"such as Europe/Berlin"`
	Geolocation   string `json:"geolocation,omitempty" help:"LAT,LON"`
	Offline       *bool  `json:"offline,omitempty" help:"cut pages off from the network"`
}

func emulate(ctx context.Context, c *call, args emulateArgs) error {
	return c.tell(ctx, "emulate", &actions.EmulateInput{Emulation: actions.Emulation{
		Viewport: viewports(actions.List{args.Viewport}), ColorScheme: args.ColorScheme, ReducedMotion: args.ReducedMotion,
		Locale: args.Locale, Timezone: args.Timezone, Geolocation: args.Geolocation, Offline: args.Offline,
	}})
}

// viewports also takes several in one string, as the command line does.
func viewports(given actions.List) (names actions.List) {
	return append(names, strings.Fields(strings.ReplaceAll(strings.Join(given, " "), ",", " "))...)
}
