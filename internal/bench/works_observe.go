//go:build linux

package main

func observing() []work {
	var (
		reading   = []string{"small", "medium", "large", "huge"}
		shootOnce = do("screenshot", "url", "{url}", "fresh", true, "fullPage", true, "out", "{out}.png")
	)
	agentShot := func(shoot string) [][]string {
		return lines("window new", "set viewport 1280 800", "open {url}", shoot, "tab close")
	}
	return []work{
		{name: "new context, load, screenshot", pages: small, passing: true, ours: shootOnce, agent: agentShot("screenshot {out}.png"), playwright: "shootOnce", raw: rawShootOnce},
		{
			name: "the same, from a new process", pages: small, passing: true, newProcess: true, typed: lines("screenshot {url} --session once --out {out}.png"),
			agent: agentShot("screenshot {out}.png"), playwright: "shootOnce",
		},
		{
			name: "new context, load, full page", pages: []string{"medium", "large", "80,000 px"}, passing: true,
			ours: shootOnce, agent: agentShot("screenshot --full {out}.png"), playwright: "shootOnce", raw: rawShootOnce,
		},
		{name: "audit at four widths", pages: []string{"small", "medium"}, passing: true, ours: do("audit", "url", "{url}", "fresh", true), playwright: "shootFourWidths"},
		{name: "diff of two URLs", pages: small, passing: true, ours: do("diff", "before", "{url}", "after", "{url}?{n}", "fresh", true), playwright: "shootTwice"},
		{name: "lighthouse", pages: small, passing: true, ours: do("lighthouse", "url", "{url}", "fresh", true, "out", "{out}.json")},
		{name: "snapshot, whole", pages: reading, sized: true, ours: do("snapshot", "maxChars", 0), agent: lines("snapshot"), playwright: "snapshot", raw: rawWalk},
		{name: "snapshot tool", pages: twoSizes, sized: true, tools: do("browser_snapshot"), raw: rawWalk},
		{name: "text", pages: reading, sized: true, ours: do("text", "maxChars", 0), agent: lines("read"), raw: rawWalk},
		{name: "get text", pages: threeSizes, ours: do("get", "what", "text", "target", "body"), agent: lines("get text body"), playwright: "text", raw: rawScript("document.body.innerText")},
		{name: "dom", pages: threeSizes, ours: do("dom"), agent: lines("get html html"), playwright: "dom", raw: rawScript("document.documentElement.outerHTML")},
		{
			name: "eval", pages: threeSizes, ours: do("eval", "script", "document.title"), tools: do("browser_evaluate", "function", "() => document.title"),
			agent: lines("eval document.title"), playwright: "evaluate", raw: rawScript("document.title"),
		},
		{
			name: "find by role", pages: threeSizes, ours: do("get", "what", "text", "target", `role=button[name="Bench go"]`),
			agent: lines("find role button text --name Bench_go"), playwright: "findByRole",
			raw: rawScript("[...document.querySelectorAll('button')].find(b => b.textContent === 'Bench go').textContent"),
		},
		{
			name: "screenshot of the viewport", pages: threeSizes, ours: do("screenshot", "noFullPage", true, "out", "{out}.png"),
			tools: do("browser_take_screenshot"), agent: lines("screenshot {out}.png"), playwright: "shoot", raw: rawShootViewport,
		},
		{name: "pdf", pages: []string{"small", "medium"}, ours: do("pdf", "out", "{out}.pdf"), agent: lines("pdf {out}.pdf"), playwright: "pdf", raw: rawPDF},
		{name: "console", pages: small, ours: do("console"), agent: lines("console"), raw: rawScript("0")},
		{name: "network", pages: []string{"small", "300 files"}, ours: do("network"), agent: lines("network requests"), raw: rawScript("0")},
		{name: "look", pages: twoSizes, ours: do("look", "instruction", "Is it done?", "noFullPage", true), raw: rawShootViewport},
		{name: "extract", pages: twoSizes, ours: do("extract", "instruction", "Is it done?", "schema", object{"type": "object"}), raw: rawWalk},
		{name: "task of one look", pages: twoSizes, ours: do("task", "instruction", "Is it done?", "noPictures", true), raw: rawWalk},
	}
}

func navigating() []work {
	return []work{
		{name: "open", pages: []string{"small", "large", "huge", "300 files"}, ours: do("open", "url", "{url}?{n}"), agent: lines("open {url}?{n}"), playwright: "open", raw: rawOpen},
		{name: "navigate with snapshot", pages: twoSizes, tools: do("browser_navigate", "url", "{url}?{n}"), raw: rawOpenAndWalk},
		{name: "reload", pages: twoSizes, ours: do("reload"), agent: lines("reload"), playwright: "reload", raw: rawReload},
		{
			name: "open, back, forward", pages: small, ours: then(do("open", "url", "{url}?back{n}"), do("back"), do("forward")),
			agent: lines("open {url}?back{n}", "back", "forward"), playwright: "history", raw: rawHistory,
		},
	}
}
