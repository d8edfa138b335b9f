//go:build linux

package main

// object is a JSON input. In its strings, and in a command's words, {url} is the page,
// {n} the turn, {bit} its parity and {out} a file without its extension.
type object = map[string]any

// toolCall is an MCP call under Playwright MCP's names, which our default tool set shares.
type toolCall struct {
	name  string
	input object
}

// work is one job, in each contender's terms. A contender without terms sits it out.
type work struct {
	name  string
	pages []string
	// passing work brings its own page; the rest runs on an open one.
	passing bool
	// sized work also reports its output's length.
	sized bool

	// operation and input serve our CLI and Go, and our MCP server where there is no tool.
	operation string
	input     object
	tool      *toolCall
	agent     [][]string
	// playwright names a function in playwright.mjs.
	playwright string
	raw        func(*rawTab, turn) (string, error)
}

func works() []work {
	var (
		small    = []string{"small"}
		sizes    = []string{"small", "large", "huge"}
		twoSizes = []string{"small", "large"}
		reading  = []string{"small", "medium", "large", "huge"}
		byRole   = `role=button[name="Bench go"]`
	)
	return []work{
		{
			name: "new context, load, screenshot", pages: small, passing: true, operation: "screenshot", input: object{"url": "{url}", "fresh": true, "fullPage": true, "out": "{out}.png"},
			agent: [][]string{{"window", "new"}, {"set", "viewport", "1280", "800"}, {"open", "{url}"}, {"screenshot", "{out}.png"}, {"tab", "close"}}, playwright: "shootOnce", raw: rawShootOnce,
		},
		{
			name: "new context, load, full page", pages: []string{"medium", "large", "80,000 px"}, passing: true, operation: "screenshot", input: object{"url": "{url}", "fresh": true, "fullPage": true, "out": "{out}.png"},
			agent: [][]string{{"window", "new"}, {"set", "viewport", "1280", "800"}, {"open", "{url}"}, {"screenshot", "--full", "{out}.png"}, {"tab", "close"}}, playwright: "shootOnce", raw: rawShootOnce,
		},
		{
			name: "audit at four widths", pages: []string{"small", "medium"}, passing: true, operation: "audit", input: object{"url": "{url}", "fresh": true},
			playwright: "shootFourWidths",
		},
		{
			name: "open", pages: []string{"small", "large", "huge", "300 files"}, operation: "open", input: object{"url": "{url}?{n}"},
			agent: [][]string{{"open", "{url}?{n}"}}, playwright: "open", raw: rawOpen,
		},
		{name: "navigate with snapshot", pages: twoSizes, tool: &toolCall{"browser_navigate", object{"url": "{url}?{n}"}}, raw: rawOpenAndWalk},
		{name: "reload", pages: small, operation: "reload", agent: [][]string{{"reload"}}, playwright: "reload", raw: rawReload},
		{
			name: "snapshot, whole", pages: reading, sized: true, operation: "snapshot", input: object{"maxChars": 0},
			agent: [][]string{{"snapshot"}}, playwright: "snapshot", raw: rawWalk,
		},
		{name: "snapshot tool", pages: twoSizes, sized: true, tool: &toolCall{"browser_snapshot", object{}}, raw: rawWalk},
		{
			name: "text", pages: reading, sized: true, operation: "text", input: object{"maxChars": 0},
			agent: [][]string{{"get", "text", "body"}}, playwright: "text", raw: rawScript("document.body.innerText"),
		},
		{name: "dom", pages: sizes, operation: "dom", agent: [][]string{{"get", "html", "html"}}, playwright: "dom", raw: rawScript("document.documentElement.outerHTML")},
		{
			name: "eval", pages: twoSizes, operation: "eval", input: object{"script": "document.title"}, tool: &toolCall{"browser_evaluate", object{"function": "() => document.title"}},
			agent: [][]string{{"eval", "document.title"}}, playwright: "evaluate", raw: rawScript("document.title"),
		},
		{
			name: "find by role", pages: sizes, operation: "get", input: object{"what": "text", "target": byRole},
			agent: [][]string{{"find", "role", "button", "text", "--name", "Bench go"}}, playwright: "findByRole",
			raw: rawScript("[...document.querySelectorAll('button')].find(b => b.textContent === 'Bench go').textContent"),
		},
		{
			name: "click", pages: sizes, operation: "click", input: object{"target": "#bench-go"}, tool: &toolCall{"browser_click", object{"target": "#bench-go"}},
			agent: [][]string{{"click", "#bench-go"}}, playwright: "click", raw: rawClick,
		},
		{
			name: "fill", pages: sizes, operation: "fill", input: object{"target": "#bench-name", "text": "Ada {n}"}, tool: &toolCall{"browser_type", object{"target": "#bench-name", "text": "Ada {n}"}},
			agent: [][]string{{"fill", "#bench-name", "Ada {n}"}}, playwright: "fill", raw: rawFill,
		},
		{
			name: "press", pages: twoSizes, operation: "press", input: object{"key": "Escape"}, tool: &toolCall{"browser_press_key", object{"key": "Escape"}},
			agent: [][]string{{"press", "Escape"}}, playwright: "press", raw: rawPress,
		},
		{
			name: "hover", pages: twoSizes, operation: "hover", input: object{"target": "#bench-go"}, tool: &toolCall{"browser_hover", object{"target": "#bench-go"}},
			agent: [][]string{{"hover", "#bench-go"}}, playwright: "hover", raw: rawHover,
		},
		{
			name: "select", pages: twoSizes, operation: "select", input: object{"target": "#bench-pick", "values": []any{"{bit}"}},
			tool:  &toolCall{"browser_select_option", object{"target": "#bench-pick", "values": []any{"{bit}"}}},
			agent: [][]string{{"select", "#bench-pick", "{bit}"}}, playwright: "select",
			raw: rawScript("(s => { s.value = 1 - s.value; s.dispatchEvent(new Event('change')) })(document.querySelector('#bench-pick'))"),
		},
		{
			name: "screenshot of the viewport", pages: twoSizes, operation: "screenshot", input: object{"noFullPage": true, "out": "{out}.png"},
			tool: &toolCall{"browser_take_screenshot", object{}}, agent: [][]string{{"screenshot", "{out}.png"}}, playwright: "shoot", raw: rawShootViewport,
		},
		{name: "pdf", pages: []string{"small", "medium"}, operation: "pdf", input: object{"out": "{out}.pdf"}, agent: [][]string{{"pdf", "{out}.pdf"}}, playwright: "pdf", raw: rawPDF},
		{name: "cookies", pages: small, operation: "cookies", agent: [][]string{{"cookies"}}, playwright: "cookies", raw: rawCall("Network.getCookies")},
		{name: "tabs", pages: small, operation: "tabs", tool: &toolCall{"browser_tabs", object{"action": "list"}}, agent: [][]string{{"tab", "list"}}, raw: rawCall("Target.getTargets")},
		{name: "console", pages: small, operation: "console", agent: [][]string{{"console"}}, raw: rawScript("0")},
		{name: "network", pages: small, operation: "network", agent: [][]string{{"network", "requests"}}, raw: rawScript("0")},
	}
}
