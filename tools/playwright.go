package tools

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// playwrightTools are those of Playwright MCP whose work a listed tool does. Prompts that were written for it name them.
func playwrightTools() []tool {
	return []tool{
		define("", "", tabsByIndex).hiddenAs("browser_tabs"),
		define("", "", find).reading().saving().hiddenAs("browser_find"),
		define("", "", requestByIndex).reading().saving().hiddenAs("browser_network_request"),
		define("", "", emulateMedia).hiddenAs("browser_emulate_media"),
	}
}

// saving lets a filename take the tool's text. The file is always in the output folder: clients run a
// read-only tool without asking, and a page must not get to write a project's files.
func (t tool) saving() tool {
	run := t.run
	t.run = func(ctx context.Context, c *call) error {
		args, err := take[struct {
			Filename string `json:"filename,omitempty"`
		}](c.name, c.arguments)
		if err != nil {
			return err
		}
		name := filepath.Base(args.Filename)
		if c.toFile = args.Filename != ""; c.toFile && (!filepath.IsLocal(name) || name[0] == '.') {
			return fault.New(fault.Usage, "%s: filename cannot be %.60q", c.name, args.Filename).WithHint("give a name such as page.md")
		}
		if err := run(ctx, c); err != nil || !c.toFile {
			return err
		}
		path, text := filepath.Join(c.caller.OutputDir(), name), strings.Join(c.text, "\n")
		if err := atomicfile.WriteBytes(path, atomicfile.Private, []byte(text)); err != nil {
			return err
		}
		c.text = []string{"saved: " + path}
		return nil
	}
	return t
}

type findArgs struct {
	Text       string `json:"text,omitempty" help:"a text to look for"`
	Regex      string `json:"regex,omitempty" help:"or a regular expression"`
	MaxResults int    `json:"maxResults,omitempty" help:"the most lines"`
}

func find(ctx context.Context, c *call, args findArgs) error {
	if (args.Text == "") == (args.Regex == "") {
		return fault.New(fault.Usage, "%s needs one thing to look for", c.name).WithHint("give either text or regex")
	}
	if args.Text != "" && args.MaxResults <= 0 {
		return c.tell(ctx, "snapshot", &actions.SnapshotInput{Find: args.Text, Budget: c.budget(budget{})})
	}
	pattern, err := compileRegex(cmp.Or(args.Regex, "(?i)"+regexp.QuoteMeta(args.Text)))
	if err != nil {
		return fault.New(fault.Usage, "%s: %w", c.name, err).WithHint("give a pattern without lookarounds or backreferences, or a text")
	}
	outline, err := do[actions.SnapshotResult](ctx, c, "snapshot", &actions.SnapshotInput{Budget: actions.Budget{MaxChars: new(0)}})
	if err != nil {
		return err
	}
	found := 0
	for line := range strings.Lines(outline.Text) {
		if line = strings.TrimSpace(line); pattern.MatchString(line) {
			if found++; args.MaxResults <= 0 || found <= args.MaxResults {
				c.say(line)
			}
		}
	}
	c.note(fmt.Sprintf("lines that match: %d", found))
	return nil
}

// compileRegex also reads JavaScript's /source/flags.
func compileRegex(text string) (*regexp.Regexp, error) {
	if end := strings.LastIndexByte(text, '/'); end > 0 && text[0] == '/' && strings.Trim(text[end+1:], "gimsu") == "" {
		flags := text[end+1:]
		if text = text[1:end]; strings.Contains(flags, "i") {
			text = "(?i)" + text
		}
	}
	return regexp.Compile(text)
}

type requestArgs struct {
	Index int    `json:"index" help:"the request's number: 12 for r12"`
	Part  string `json:"part,omitempty" help:"request-headers, request-body, response-headers or response-body"`
}

func requestByIndex(ctx context.Context, c *call, args requestArgs) error {
	in := &actions.NetworkInput{Show: "r" + strconv.Itoa(args.Index), MaxChars: c.budget(budget{}).MaxChars}
	shown, err := do[actions.NetworkResult](ctx, c, "network", in)
	if err != nil || shown.Request == nil {
		return err
	}
	whole, part := *shown.Request, actions.RequestDetail{Request: shown.Request.Request}
	switch args.Part {
	case "":
		part = whole
	case "request-headers":
		part.RequestHeaders = whole.RequestHeaders
	case "request-body":
		part.RequestBody = whole.RequestBody
	case "response-headers":
		part.ResponseHeaders = whole.ResponseHeaders
	case "response-body":
		part.ResponseBody = whole.ResponseBody
	default:
		return fault.New(fault.Usage, "%s: there is no part %.40q", c.name, args.Part).
			WithHint("use one of: request-headers, request-body, response-headers, response-body")
	}
	c.say(part.String())
	return nil
}

type mediaArgs struct {
	ColorScheme   string `json:"colorScheme,omitempty" help:"light or dark"`
	ReducedMotion string `json:"reducedMotion,omitempty" help:"reduce or no-preference"`
}

// emulateMedia takes a null for the feature's default, as Playwright does.
func emulateMedia(ctx context.Context, c *call, args mediaArgs) error {
	in := &actions.EmulateInput{Emulation: actions.Emulation{ColorScheme: args.ColorScheme}}
	if c.isNull("colorScheme") {
		in.ColorScheme = "light"
	}
	switch {
	case args.ReducedMotion == "reduce":
		in.ReducedMotion = new(true)
	case args.ReducedMotion == "no-preference" || c.isNull("reducedMotion"):
		in.ReducedMotion = new(false)
	case args.ReducedMotion != "":
		return fault.New(fault.Usage, "%s: reducedMotion cannot be %.40q", c.name, args.ReducedMotion).WithHint("give reduce or no-preference")
	}
	return c.tell(ctx, "emulate", in)
}

type tabsArgs struct {
	Action string `json:"action" help:"list, new, select or close"`
	Index  *int   `json:"index,omitempty" help:"the tab's place in the list, from 0"`
	URL    string `json:"url,omitempty" help:"the page for a new tab"`
}

func tabsByIndex(ctx context.Context, c *call, args tabsArgs) error {
	action, id := strings.ToLower(args.Action), c.tab
	if args.Index != nil && (action == "select" || action == "close") {
		listed, err := ask[actions.TabsResult](ctx, c, "tabs", &actions.TabsInput{})
		if err != nil {
			return err
		}
		if *args.Index < 0 || *args.Index >= len(listed.Tabs) {
			return fault.New(fault.NoTab, "there is no tab at index %d", *args.Index).WithHint("there are %d tabs, counted from 0", len(listed.Tabs))
		}
		id = listed.Tabs[*args.Index].ID
	}
	var listed actions.TabsResult
	var err error
	switch {
	case action == "new":
		return c.visit(ctx, "tab new", &actions.NewTabInput{URL: args.URL})
	case action == "list":
		listed, err = do[actions.TabsResult](ctx, c, "tabs", &actions.TabsInput{})
	case action == "select" && id != "":
		listed, err = do[actions.TabsResult](ctx, c, "tab select", &actions.SelectTabInput{ID: id})
	case action == "close":
		listed, err = do[actions.TabsResult](ctx, c, "tab close", &actions.CloseTabInput{ID: id})
	default:
		return fault.New(fault.Usage, "%s: that is no action", c.name).WithHint("give list, new, close, or select with an index")
	}
	for i, tab := range listed.Tabs {
		c.say(fmt.Sprintf("%d: %s", i, tab))
	}
	return err
}
