//go:build linux

package main

const (
	button = "#bench-go"
	input  = "#bench-name"
)

// acting asks our MCP tools for no delta, which is work that the others do not do, but in one row.
func acting() []work {
	return []work{
		{name: "click", pages: threeSizes, ours: do("click", "target", button, "delta", false), agent: lines("click " + button), playwright: "click", raw: rawClick},
		{name: "click with snapshot", pages: twoSizes, tools: do("browser_click", "target", button), raw: inTurn(rawClick, rawWalk)},
		{
			name: "fill", pages: threeSizes, ours: do("fill", "target", input, "text", "Ada {n}"), tools: do("browser_type", "target", input, "text", "Ada {n}"),
			agent: lines("fill " + input + " Ada_{n}"), playwright: "fill", raw: rawFill,
		},
		{
			name: "type", pages: twoSizes, ours: do("type", "target", input, "text", "ada"), ourTools: do("browser_type", "target", input, "text", "ada", "slowly", true, "delta", false),
			agent: lines("type " + input + " ada"), playwright: "type", raw: inTurn(rawFocus, rawType),
		},
		{
			name: "form of two fields", pages: twoSizes, ours: do("form", "fields", object{input: "Ada {n}", "#bench-pick": "{bit}"}),
			agent: lines("fill "+input+" Ada_{n}", "select #bench-pick {bit}"), playwright: "form", raw: inTurn(rawFill, rawSelect),
		},
		{name: "select", pages: threeSizes, ours: do("select", "target", "#bench-pick", "values", []any{"{bit}"}), agent: lines("select #bench-pick {bit}"), playwright: "select", raw: rawSelect},
		{
			name: "check, uncheck", pages: twoSizes, ours: then(do("check", "target", "#bench-box"), do("uncheck", "target", "#bench-box")),
			agent: lines("check #bench-box", "uncheck #bench-box"), playwright: "toggle", raw: inTurn(rawClickOn("#bench-box"), rawClickOn("#bench-box")),
		},
		{name: "press", pages: threeSizes, ours: do("press", "key", "Escape"), agent: lines("press Escape"), playwright: "press", raw: rawPress},
		{name: "hover", pages: threeSizes, ours: do("hover", "target", button, "delta", false), agent: lines("hover " + button), playwright: "hover", raw: rawHover},
		{
			name: "drag", pages: twoSizes, ours: do("drag", "from", "#bench-from", "to", "#bench-to"), ourTools: do("browser_drag", "from", "#bench-from", "to", "#bench-to", "delta", false),
			agent: lines("drag #bench-from #bench-to"), playwright: "drag", raw: rawDrag,
		},
		{
			name: "scroll down, up", pages: []string{"large", "huge"}, ours: then(do("scroll", "by", "0,500"), do("scroll", "to", "top")),
			agent: lines("scroll down 500", "scroll up 500"), playwright: "scroll", raw: inTurn(rawScript("scrollBy(0, 500)"), rawScript("scrollTo(0, 0)")),
		},
		{
			name: "focus, blur", pages: twoSizes, ours: then(do("focus", "target", input), do("blur", "target", input)),
			playwright: "focus", raw: inTurn(rawFocus, rawScript("document.activeElement.blur()")),
		},
		{name: "select-text", pages: twoSizes, ours: do("select-text", "target", "#bench-to"), playwright: "selectText", raw: rawScript("getSelection().selectAllChildren(document.querySelector('#bench-to'))")},
		{name: "wait", pages: twoSizes, ours: do("wait", "target", button), agent: lines("wait " + button), playwright: "wait", raw: rawScript("document.querySelector('#bench-go').checkVisibility()")},
		{
			name: "two dialogs: accept, dismiss", pages: small, playwright: "dialogs", raw: inTurn(rawDialog(true), rawDialog(false)),
			ours: then(do("click", "target", "#bench-ask", "dialog", "manual", "delta", false), do("dialog accept"), do("click", "target", "#bench-ask", "dialog", "manual", "delta", false), do("dialog dismiss")),
		},
		{
			name: "mouse move, down, up", pages: twoSizes, ours: then(do("mouse move", "x", 900, "y", 4), do("mouse down"), do("mouse up")),
			agent: lines("mouse move 900 4", "mouse down", "mouse up"), playwright: "mouse", raw: inTurn(rawMouse("mouseMoved"), rawMouse("mousePressed"), rawMouse("mouseReleased")),
		},
		{name: "mouse click", pages: twoSizes, ours: do("mouse click", "x", 900, "y", 4), playwright: "mouseClick", raw: rawMouse("mouseMoved", "mousePressed", "mouseReleased")},
		{name: "mouse wheel", pages: twoSizes, ours: do("mouse wheel", "x", 0, "y", -100), agent: lines("mouse wheel -100"), playwright: "wheel", raw: rawMouse("mouseWheel")},
		{
			name: "keyboard down, up", pages: twoSizes, ours: then(do("keyboard down", "key", "Shift"), do("keyboard up", "key", "Shift")),
			agent: lines("keydown Shift", "keyup Shift"), playwright: "keyboard", raw: inTurn(rawKey("rawKeyDown"), rawKey("keyUp")),
		},
		{
			name: "focus, keyboard type, insert", pages: twoSizes, ours: then(do("focus", "target", input), do("keyboard type", "text", "ada"), do("keyboard insert", "text", "ada")),
			agent: lines("focus "+input, "keyboard type ada", "keyboard inserttext ada"), playwright: "keyboardText", raw: inTurn(rawFocus, rawType, rawCall("Input.insertText", params{"text": "ada"})),
		},
		{name: "upload 1 MB", pages: small, ours: do("upload", "target", "#bench-file", "files", []any{"{file}"}), playwright: "upload", raw: rawUpload},
		{
			name: "download 1 MB", pages: small, ours: do("download", "target", "#bench-get", "out", "{out}.bin"),
			agent: lines("download #bench-get {out}.bin"), playwright: "download",
		},
	}
}
