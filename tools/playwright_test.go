package tools_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/testapps"
	"github.com/vera-browser/vera-browser/tools"
)

func playwrightsTools(t *testing.T) []gjson.Result {
	server := exec.CommandContext(t.Context(), "node", filepath.Join(testapps.Root(), "node_modules", "@playwright", "mcp", "cli.js"))
	server.Dir = t.TempDir()
	in, _ := server.StdinPipe()
	out, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = in.Close(), server.Wait() }()
	replies := bufio.NewReader(out)
	ask := func(method, params string) string {
		_, _ = fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%[1]q,"method":%[1]q,"params":%s}`+"\n", method, params)
		reply, _ := replies.ReadString('\n')
		return reply
	}
	ask("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	return gjson.Get(ask("tools/list", `{}`), "result.tools").Array()
}

func sampleOf(schema gjson.Result) string {
	if listed := gjson.GetMany(schema.Raw, "enum.0", "anyOf.0.enum.0"); listed[0].Exists() || listed[1].Exists() {
		return listed[0].Raw + listed[1].Raw
	}
	switch schema.Get("type").Str {
	case "array":
		return "[" + sampleOf(schema.Get("items")) + "]"
	case "object":
		return sampleWith(schema, "")
	case "boolean":
		return "true"
	case "number", "integer":
		return "1"
	}
	return `"a.png"`
}

// sampleWith gives an object its required fields, and one more.
func sampleWith(schema gjson.Result, optional string) string {
	var fields []string
	for name, field := range schema.Get("properties").Map() {
		if name == optional || schema.Get(`required.#(=="`+name+`")`).Exists() {
			fields = append(fields, fmt.Sprintf("%q:%s", name, sampleOf(field)))
		}
	}
	return "{" + strings.Join(fields, ",") + "}"
}

func TestEachOfPlaywrightsFieldsReachesAnOperation(t *testing.T) {
	t.Parallel()
	box := tools.New(tools.Options{Remote: func(context.Context, *actions.Operation, actions.Caller, any, bool) actions.Outcome {
		return actions.Outcome{Err: fault.New(fault.BrowserUnreachable, "reached")}
	}})
	var refused []string
	listed := playwrightsTools(t)
	for _, tool := range listed {
		name, schema := tool.Get("name").Str, tool.Get("inputSchema")
		if !box.Has(name) {
			refused = append(refused, name)
			continue
		}
		for _, field := range append(schema.Get("properties.@keys").Array(), gjson.Result{}) {
			arguments := sampleWith(schema, field.Str)
			if name == "browser_find" && field.Str != "text" && field.Str != "regex" {
				arguments = strings.Replace(`{"text":"a",`+arguments[1:], ",}", "}", 1)
			}
			if result := box.Call(t.Context(), name, []byte(arguments)); result.Err.Code != fault.BrowserUnreachable {
				refused = append(refused, name+" "+field.Str)
			}
		}
	}
	documented := []string{
		"browser_drop", "browser_emulate_media contrast", "browser_emulate_media forcedColors", "browser_emulate_media media",
		"browser_file_upload ", "browser_run_code_unsafe", "browser_tabs isolatedContext",
	}
	if slices.Sort(refused); !slices.Equal(refused, documented) {
		t.Errorf("of %d tools, these are refused: %q", len(listed), refused)
	}
}

func TestPlaywrightsUnlistedTools(t *testing.T) {
	a := newAgent(t, tools.Default)
	a.call("browser_navigate", `{"url":%q}`, a.site.URL)
	a.says(a.call("browser_find", `{"text":"gift"}`), `checkbox "Gift"`)
	a.says(a.call("browser_find", `{"regex":"/BUTTON \"(ask|send)/i"}`), `"Send"`, `"Ask"`, "match: 2")
	if first := a.call("browser_find", `{"regex":"button \"(Ask|Send)","maxResults":1}`); strings.Contains(first.Text, "Ask") {
		t.Error(first)
	}
	index := regexp.MustCompile(`r(\d+) .*/missing`).FindStringSubmatch(a.call("browser_network_requests", `{}`).Text)[1]
	a.says(a.call("browser_network_request", `{"index":%s}`, index), "Request headers", "Response headers")
	if part := a.call("browser_network_request", `{"index":%s,"part":"request-headers"}`, index); strings.Contains(part.Text, "Response") {
		t.Error(part)
	}
	const media = `{"function":"() => ['(prefers-color-scheme: dark)', '(prefers-reduced-motion)'].map(query => matchMedia(query).matches).join(' ')","format":"string"}`
	a.call("browser_emulate_media", `{"colorScheme":"dark","reducedMotion":"reduce"}`)
	a.says(a.call("browser_evaluate", media), "\ntrue true\n")
	a.call("browser_emulate_media", `{"colorScheme":null}`)
	a.says(a.call("browser_evaluate", media), "\nfalse true\n")
}

func TestAFilenameTakesTheWholeText(t *testing.T) {
	a := newAgent(t, tools.Default)
	a.call("browser_navigate", `{"url":%q}`, a.site.Page("/long", strings.Repeat("<p>A line of a long page.", 4000)+"<h1>The end</h1>"))
	saved := a.call("browser_snapshot", `{"filename":"docs/AGENTS.md"}`)
	path := regexp.MustCompile(`saved: (.*)`).FindStringSubmatch(saved.Text)[1]
	if text, _ := os.ReadFile(path); !strings.Contains(string(text), "The end") || len(saved.Text) > 300 || strings.HasPrefix(path, a.dir) {
		t.Errorf("%d bytes were saved, and the answer is %s", len(text), saved)
	}
	a.fails(a.try("browser_snapshot", `{"filename":".."}`), fault.Usage)
}
