//go:build linux

package main

func keeping() []work {
	nothing := rawCall("Browser.getVersion", nil)
	return []work{
		{name: "tabs", pages: small, ours: do("tabs"), tools: do("browser_tabs", "action", "list"), agent: lines("tab list"), raw: rawCall("Target.getTargets", nil)},
		{name: "tab new, close", pages: small, ours: then(do("tab new", "url", "{url}"), do("tab close")), agent: lines("tab new {url}", "tab close"), playwright: "newTab", raw: rawNewTab},
		{name: "tab select", pages: small, ours: do("tab select", "id", "t1"), ourTools: do("browser_tabs", "action", "select", "index", 0), raw: rawCall("Page.bringToFront", nil)},
		{
			name: "emulate dark, light", pages: twoSizes, ours: then(do("emulate", "colorScheme", "dark"), do("emulate", "colorScheme", "light")),
			agent: lines("set media dark", "set media light"), playwright: "emulate", raw: inTurn(rawScheme("dark"), rawScheme("light")),
		},
		{
			name: "route, unroute", pages: small, ours: then(do("route", "pattern", "**/api", "abort", true), do("unroute")),
			agent: lines("network route **/api --abort", "network unroute"), playwright: "route", raw: inTurn(rawCall("Fetch.enable", nil), rawCall("Fetch.disable", nil)),
		},
		{name: "cookies", pages: small, ours: do("cookies"), agent: lines("cookies"), playwright: "cookies", raw: rawCall("Network.getCookies", nil)},
		{
			name: "cookies set, clear", pages: small, ours: then(do("cookies set", "name", "a", "value", "{n}"), do("cookies clear")),
			agent: lines("cookies set a {n}", "cookies clear"), playwright: "setCookie", raw: inTurn(rawSetCookie, rawCall("Network.clearBrowserCookies", nil)),
		},
		{
			name: "state save, load", pages: small, ours: then(do("state save", "file", "{out}.json"), do("state load", "file", "{out}.json")),
			agent: lines("state save {out}.json", "state load {out}.json"), raw: rawState,
		},
		{name: "record start, stop", pages: small, ours: then(do("record start"), do("record stop", "out", "{out}.webm")), agent: lines("record start {out}.webm", "record stop")},
		{name: "trace start, stop", pages: small, ours: then(do("trace start"), do("trace stop", "out", "{out}.json")), agent: lines("trace start", "trace stop {out}.json")},
		{name: "status", pages: small, ours: do("status"), raw: nothing},
		{name: "sessions", pages: small, typed: lines("sessions"), agent: lines("session list"), raw: nothing},
		{name: "batch of five evals", pages: small, typed: lines("batch"), stdin: "eval 1\neval 2\neval 3\neval 4\neval 5\n", agent: lines("batch eval_1 eval_2 eval_3 eval_4 eval_5"), raw: inTurn(rawScript("1"), rawScript("2"), rawScript("3"), rawScript("4"), rawScript("5"))},
		{name: "tool", pages: small, typed: lines(`tool {"action":"tabs"}`), raw: rawCall("Target.getTargets", nil)},
		{name: "close, open", pages: small, ours: then(do("close"), do("open", "url", "{url}")), playwright: "newContext", raw: rawNewContext},
		{name: "health", pages: small, ours: do("health"), raw: rawShootOnce},
		{name: "presets, skill", pages: small, ours: then(do("presets"), do("skill"))},
	}
}
