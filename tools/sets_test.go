package tools_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/model"
	provider "github.com/vera-browser/vera-browser/internal/model/modeltest"
	"github.com/vera-browser/vera-browser/tools"
)

// has checks pairs of a path into the result's JSON and the JSON that is there.
func (a agent) has(result tools.Result, pairs ...string) {
	a.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := gjson.Get(result.Text, pairs[i]).Raw; got != pairs[i+1] || !gjson.Valid(result.Text) {
			a.Errorf("%s is %s, want %s, in:\n%.3000s", pairs[i], got, pairs[i+1], result)
		}
	}
}

func TestGoClaw(t *testing.T) {
	a := newAgent(t, tools.GoClaw)
	act := func(request string) tools.Result { return a.call("browser", `{"action":"act","request":%s}`, request) }
	a.call("browser", `{"action":"start"}`)
	a.has(a.call("browser", `{"action":"status"}`), "running", "true", "tabs", "0")
	a.has(a.call("browser", `{"action":"open","targetUrl":%q}`, a.site.URL), "targetId", `"t1"`, "title", `"Shop"`)
	page := a.call("browser", `{"action":"snapshot","interactive":true}`)
	act(`{"kind":"type","ref":"` + a.ref(page, "Name") + `","text":"Ada","submit":true}`)
	act(`{"kind":"wait","text":"Hello Ada"}`)
	act(`{"kind":"click","ref":"` + a.ref(page, "Gift") + `"}`)
	act(`{"kind":"press","key":"Enter"}`)
	act(`{"kind":"hover","ref":"#tip"}`)
	value := act(`{"kind":"evaluate","fn":"() => [out.textContent, tip.textContent]"}`)
	a.has(value, "@this", `["Hello Ada S true","hovered"]`)
	a.says(value, "untrusted")
	a.has(a.call("browser", `{"action":"console"}`), `#(text=="boom")`, `{"level":"error","text":"boom"}`)
	a.has(a.call("browser", `{"action":"console"}`), "@this", "[]")
	a.says(a.call("browser", `{"action":"snapshot","maxChars":60}`), "<untrusted-", "page 1 of")
	path, isMedia := strings.CutPrefix(a.call("browser", `{"action":"screenshot"}`).Text, "MEDIA:")
	if data, _ := os.ReadFile(path); !isMedia || !strings.HasPrefix(string(data), "\x89PNG") {
		t.Errorf("there is no picture at %s", path)
	}
	a.call("browser", `{"action":"open","targetUrl":%q}`, a.site.URL)
	a.call("browser", `{"action":"navigate","targetId":"t1","targetUrl":%q}`, a.site.URL+"/next")
	a.has(a.call("browser", `{"action":"tabs"}`), "#.title", `["Next","Shop"]`)
	a.call("browser", `{"action":"close"}`)
	a.has(a.call("browser", `{"action":"status"}`), "tabs", "1", "url", `"`+a.site.URL+`/next"`)
	a.fails(a.try("browser", `{"action":"act","timeoutMs":100,"request":{"kind":"wait","text":"Never"}}`), fault.Timeout)
	a.fails(a.try("browser", `{"action":"act","request":{"kind":"click","ref":"p","sideways":true}}`), fault.Usage, "sideways")
	a.fails(a.try("browser", `{"action":"screenshot","targetUrl":%q}`, a.site.URL), fault.Usage, "targetUrl")
	a.says(a.call("browser", `{"action":"act","timeoutMs":"9000","request":"{\"kind\":\"click\",\"ref\":\"p\",\"doubleClick\":\"true\"}"}`), "double")
	a.fails(a.try("browser", `{"action":"fly"}`), fault.Usage, "snapshot")
	a.call("browser", `{"action":"stop"}`)
	a.has(a.call("browser", `{"action":"status"}`), "running", "false")
	a.has(a.call("browser", `{"action":"tabs"}`), "@this", "[]")
}

func TestDSHActs(t *testing.T) {
	a := newAgent(t, tools.DSH)
	a.has(a.call("browser_status", `{}`), "value.available", "true", "value.vision", "false", "value.session.mode", `"isolated"`)
	a.has(a.call("browser_navigate", `{"url":%q}`, a.site.URL), "ok", "true", "value", `{"status":200,"title":"Shop","url":"`+a.site.URL+`/"}`)
	a.has(a.call("browser_snapshot", `{"maxNodes":2}`), "value.nodes.#", "2", "value.truncated", "true")
	name := gjson.Get(a.call("browser_snapshot", `{}`).Text, `value.nodes.#(name=="Name").id`).Str
	a.call("browser_type", `{"selector":%q,"text":"Bob"}`, name)
	a.call("browser_type", `{"selector":%q,"text":"A","clear":true}`, name)
	a.has(a.call("browser_type", `{"selector":%q,"text":"da","enter":true,"delta":true}`, name), "value.delta.changed.#.value", `["Ada"]`)
	a.has(a.call("browser_click", `{"text":"Say \"more\"","delta":true}`), "value.success", "true", "value.delta.added.#.name", `["Added"]`)
	a.has(a.call("browser_snapshot", `{"delta":true}`), "value.delta.added.#.name", `["Added"]`, "value.delta.removed", "[]")
	a.call("browser_hover", `{"selector":"#tip"}`)
	a.call("browser_type", `{"selector":"#who","text":"m","enter":"Tab"}`)
	a.call("browser_press", `{"key":"Tab"}`)
	a.has(a.call("browser_evaluate", `{"expression":"[out.textContent, tip.textContent, document.activeElement.id]"}`), "value.result", `["Hello Ada S false","hovered","size"]`)
	a.call("browser_scroll", `{"y":100}`)
	a.has(a.call("browser_scroll", `{"y":200}`), "value", `{"x":0,"y":300}`)
	a.has(a.call("browser_wait", `{"selector":"#out"}`), "value.visible", "true")
	a.has(a.try("browser_wait", `{"selector":"#none","timeoutMs":100}`), "ok", "false", "error.code", `"timed-out"`, "value", "")
	a.has(a.try("browser_evaluate", `{"expression":"nothing()"}`), "error.code", `"browser-error"`)
	a.has(a.call("browser_evaluate", `{"expression":"'x'.repeat(70000)"}`), "value.truncated", "true")
	a.has(a.call("browser_console_messages", `{}`), `value.messages.#(text=="boom").level`, `"error"`)
	a.has(a.call("browser_console_messages", `{}`), "value.messages", "[]")
	a.has(a.call("browser_network_requests", `{"clear":false}`), `value.requests.#(url%"*/missing").status`, "404")
	a.call("browser_navigate", `{"url":%q}`, a.site.URL+"/next")
	a.has(a.call("browser_back", `{}`), "value.title", `"Shop"`)
	a.has(a.call("browser_forward", `{}`), "value.title", `"Next"`)
	a.has(a.call("browser_reload", `{}`), "value.status", "200")
}

func TestDSHCookiesAndFiles(t *testing.T) {
	a := newAgent(t, tools.DSH)
	a.call("browser_navigate", `{"url":%q}`, a.site.URL)
	a.has(a.call("browser_cookies", `{"cookies":[{"name":"sid","value":"hunter2","httpOnly":true}]}`), "value.cookies.#.value", `["***"]`)
	a.has(a.call("browser_cookies", `{"readValues":true}`), "value.cookies.#.value", `["hunter2"]`)
	a.has(a.call("browser_cookies", `{"clear":true}`), "value.cookies", "[]")
	a.has(a.call("browser_download", `{"url":%q,"savePath":"r.csv"}`, a.site.URL+"/report"), "value.bytes", "4")
	pdf := a.call("browser_pdf", `{"path":"page.pdf","format":"A4"}`)
	if data, _ := os.ReadFile(filepath.Join(a.dir, "page.pdf")); !strings.HasPrefix(string(data), "%PDF") || gjson.Get(pdf.Text, "value.bytes").Int() != int64(len(data)) {
		t.Errorf("got %s for %d bytes", pdf, len(data))
	}
	a.has(pdf, "value.url", `"`+a.site.URL+`/"`)
	a.has(a.call("browser_screenshot", `{}`), "value.visionUsed", "false", "value.tilesTotal", "3", "value.savedPaths.#", "3", "value.tilesTruncated", "false")
	a.has(a.try("browser_task", `{"instruction":"Buy"}`), "error.code", `"vision-unavailable"`)
}

func TestDSHWithAModel(t *testing.T) {
	wrong := provider.Say(`{"title":1}`)
	server := provider.DeepSeek(t, provider.Say("A shop."), provider.Say(`{"title":"Shop"}`), wrong, wrong, wrong,
		provider.Say(`{"action":"check","target":"#gift"}`), provider.Say(`{"action":"done","answer":"Ticked"}`), provider.Fail(400, "no vision"), provider.Fail(400, "no vision"))
	endpoint, _ := model.FromEnv(func(name string) string { return server.Env("VERA_BROWSER_MODEL_PRICES", "1000,0")[name] })
	a := newAgent(t, tools.DSH, actions.Config{ModelClient: endpoint})
	a.call("browser_navigate", `{"url":%q}`, a.site.URL)
	a.has(a.call("browser_screenshot", `{"instruction":"What is it?","savePath":"shots"}`),
		"value.visualInsight", `"A shop."`, "value.visionUsed", "true", "value.savedPaths.#", "3", "usage.inputTokens", "1000")
	const schema = `{"schema":{"type":"object","properties":{"title":{"type":"string"}}}}`
	a.has(a.call("browser_extract", schema), "value.data", `{"title":"Shop"}`)
	a.has(a.try("browser_extract", schema), "error.code", `"schema-validation-failed"`, "usage.requests", "3")
	a.has(a.call("browser_task", `{"instruction":"Tick Gift"}`), "value.answer", `"Ticked"`, "value.steps", "1", "value.cost", "2")
	a.has(a.call("browser_evaluate", `{"expression":"gift.checked"}`), "value.result", "true")
	a.has(a.try("browser_screenshot", `{}`), "error.code", `"vision-unavailable"`)
}
