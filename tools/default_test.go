package tools_test

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/tools"
)

func TestDefaultFillsAForm(t *testing.T) {
	a := newAgent(t, tools.Default)
	a.fails(a.try("browser_snapshot", `{}`), fault.NoSession, "`browser_navigate URL`")
	page := a.call("browser_navigate", `{"url":%q}`, a.site.URL)
	a.says(page, "<untrusted-", "title: Shop", "status: 200", `heading "Shop"`)
	a.call("browser_type", `{"element":"the name","ref":%q,"text":"Bob"}`, a.ref(page, "Name"))
	a.says(a.call("browser_type", `{"target":"label=Name","text":"Ada","slowly":true,"submit":true,"tab":null}`), "Hello Ada S false")
	a.call("browser_fill_form", `{"fields":[{"name":"Name","type":"textbox","ref":%q,"value":"Eve"},{"target":"#gift","value":true}]}`, a.ref(page, "Name"))
	a.call("browser_select_option", `{"target":"#size","values":["L"]}`)
	a.says(a.call("browser_click", `{"target":%q}`, a.ref(page, "Send")), "Hello Eve L true")
	a.call("browser_fill", `{"target":"#who","text":"Max"}`)
	a.says(a.call("browser_press_key", `{"key":"Enter"}`), "Hello Max")
	a.says(a.call("browser_hover", `{"target":"#tip"}`), "hovered")
	a.call("browser_wait_for", `{"text":"Hello Max"}`)
	a.call("browser_wait_for", `{"time":0.01}`)
	a.fails(a.try("browser_wait_for", `{"textGone":"Hello Max","time":0.1}`), fault.Timeout)
	a.says(a.call("browser_evaluate", `{"function":"el => el.value","target":"#who"}`), "\n\"Max\"\n")
	a.says(a.call("browser_text", ``), "# Shop")
	a.says(a.call("browser_console_messages", `{"level":"error","all":true}`), "boom")
	a.says(a.call("browser_network_requests", `{"failed":true,"static":false}`), "/missing", "404")
	a.fails(a.try("browser_click", `{"target":"button"}`), fault.Ambiguous, "hint: ")
}

func TestDefaultAnswersDialogsAndMovesFiles(t *testing.T) {
	a := newAgent(t, tools.Default)
	a.call("browser_navigate", `{"url":%q}`, a.site.URL)
	a.says(a.call("browser_click", `{"target":"#ask"}`), "Who?", "browser_handle_dialog")
	a.fails(a.try("browser_snapshot", `{}`), fault.DialogOpen, "browser_handle_dialog")
	a.call("browser_handle_dialog", `{"accept":true,"promptText":"Grace"}`)
	a.says(a.call("browser_snapshot", `{"target":"#out"}`), "Grace")
	a.call("browser_download", `{"target":"text=Report","filename":"got.csv"}`)
	a.says(a.call("browser_click", `{"target":"#file"}`), "browser_file_upload")
	a.call("browser_file_upload", `{"paths":["got.csv"]}`)
	a.says(a.call("browser_evaluate", `{"function":"() => file.files[0].text()"}`), `"a,b\n"`)
}

func TestDefaultDrags(t *testing.T) {
	a := newAgent(t, tools.Default)
	a.call("browser_navigate", `{"url":%q}`, a.site.Page("/drag", `<p id=a draggable=true>Card</p>
		<p id=b ondragover="event.preventDefault()" ondrop="this.textContent = 'Dropped'">Bin</p>`))
	a.says(a.call("browser_drag", `{"startElement":"card","startRef":"#a","endTarget":"#b"}`), "Dropped")
}

func TestDefaultTabsAndSessions(t *testing.T) {
	a := newAgent(t, tools.Default)
	a.call("browser_navigate", `{"url":%q}`, a.site.URL)
	a.call("browser_navigate", `{"url":%q}`, a.site.URL+"/next")
	a.says(a.call("browser_navigate_back", `{}`), `heading "Shop"`)
	a.says(a.call("browser_go_forward", `{}`), "The next page")
	a.says(a.call("browser_tab_new", `{"url":%q}`, a.site.URL), "tab: t2")
	a.says(a.call("browser_reload", `{"tab":"t1"}`), "The next page")
	a.says(a.call("browser_tabs", `{"action":"select","index":0}`), `0: t1`, `"Next" (current)`)
	a.fails(a.try("browser_tabs", `{"action":"close","index":2}`), fault.NoTab)
	a.says(a.call("browser_tab_select", `{"tab":"t2"}`), `"Shop" (current)`)
	a.call("browser_tab_close", `{"tab":"t1"}`)
	if listed := a.call("browser_tab_list", `{}`); strings.Contains(listed.Text, "Next") {
		t.Error(listed)
	}
	a.call("browser_resize", `{"width":900,"height":500}`)
	a.call("browser_emulate", `{"colorScheme":"dark"}`)
	const probe = `"function":"() => [innerWidth, matchMedia('(prefers-color-scheme: dark)').matches, document.cookie]"`
	a.call("browser_evaluate", `{"function":"() => document.cookie = 'a=1'"}`)
	a.call("browser_navigate", `{"url":%q,"session":"other"}`, a.site.URL)
	a.says(a.call("browser_evaluate", `{%s}`, probe), `[900,true,"a=1"]`)
	a.call("browser_close", `{}`)
	a.fails(a.try("browser_evaluate", `{%s}`, probe), fault.NoSession)
	a.says(a.call("browser_evaluate", `{%s,"session":"other"}`, probe), `[1280,false,""]`)
}

func TestCallsOnTwoTabsRunSideBySide(t *testing.T) {
	a := newAgent(t, tools.Default)
	var arrived, calls sync.WaitGroup
	arrived.Add(2)
	a.site.Handle("/meet", func(http.ResponseWriter, *http.Request) { arrived.Done(); arrived.Wait() })
	a.call("browser_navigate", `{"url":%q}`, a.site.URL)
	a.call("browser_tab_new", `{"url":%q}`, a.site.URL)
	for _, tab := range []string{"t1", "t2"} {
		calls.Go(func() {
			a.says(a.try("browser_evaluate", `{"tab":%q,"function":"async () => (await fetch('/meet?%[1]s')).status"}`, tab), "\n200\n")
		})
	}
	calls.Wait()
}

func TestPicturesFitAModel(t *testing.T) {
	a := newAgent(t, tools.Default)
	a.call("browser_navigate", `{"url":%q}`, a.site.URL)
	for arguments, want := range map[string]int{
		`{"type":"jpeg"}`: 1, `{"target":"h1"}`: 1, `{"fullPage":true}`: 3, `{"fullPage":true,"filename":"whole.png"}`: 3,
		`{"viewport":["iphone-14-pro","2600x400"],"scale":"device"}`: 2,
	} {
		result := a.call("browser_take_screenshot", "%s", arguments)
		if len(result.Images) != want {
			t.Errorf("%s gives %d pictures: %s", arguments, len(result.Images), result)
		}
		for _, picture := range result.Images {
			size, format, err := image.DecodeConfig(bytes.NewReader(picture.Data))
			if err != nil || picture.MIME != "image/"+format || max(size.Width, size.Height) > tools.MaxImageSide {
				t.Errorf("%s gives a %s of %dx%d: %v", arguments, picture.MIME, size.Width, size.Height, err)
			}
		}
	}
	data, _ := os.ReadFile(filepath.Join(a.dir, "whole.png"))
	if size, _, _ := image.DecodeConfig(bytes.NewReader(data)); size.Height < 3000 {
		t.Errorf("the file is %d px high", size.Height)
	}
}

func TestAllAddsTheCatalog(t *testing.T) {
	a := newAgent(t, tools.All)
	a.says(a.call("browser_get", `{"what":"title","url":%q}`, a.site.Page("/alert", "<title>Loud</title><script>alert(1)</script>")), "\nLoud\n")
	a.call("browser_open", `{"url":%q}`, a.site.URL)
	a.call("browser_check", `{"target":"#gift"}`)
	a.call("browser_cookies_set", `{"name":"sid","value":"hunter2"}`)
	a.says(a.call("browser_eval", `{"script":"[gift.checked, document.cookie]"}`), `[true,"sid=hunter2"]`)
	a.says(a.call("browser_cookies", `{}`), "sid=***")
	a.says(a.call("browser_audit", `{"viewport":"iphone-se"}`), "#file")
	a.fails(a.try("browser_look", `{}`), fault.ModelUnavailable)
}

func TestWhatIsLeftOutCanBeAskedFor(t *testing.T) {
	a := newAgent(t, tools.Default)
	var page strings.Builder
	for shade := 160; shade < 200; shade++ {
		fmt.Fprintf(&page, `<p style="color:rgb(%d,200,200)">Pale`, shade)
	}
	a.site.Handle("/app.js", browsertest.Reply(0, "text/javascript", "fetch('/api/users')"))
	a.site.Page("/long", strings.Repeat("<p>A line of a long page.", 2000))
	a.call("browser_navigate", `{"url":%q}`, a.site.Page("/pale", page.String()+`<a href=/long>On</a><script src=/app.js></script>`))
	if listed := a.call("browser_network_requests", `{}`); strings.Contains(listed.Text, "app.js") || !strings.Contains(listed.Text, "/api/users") {
		t.Error(listed)
	}
	a.says(a.call("browser_network_requests", `{"static":true}`), "app.js")
	a.says(a.call("browser_network_requests", `{"filter":"/app.*js$"}`), "app.js")
	a.says(a.call("browser_audit", `{"viewport":"desktop"}`), "more (contrast)", `"all" lists each`)
	if all := a.call("browser_audit", `{"viewport":"desktop","all":true}`); strings.Count(all.Text, " contrast [") != 40 {
		t.Error(all)
	}
	a.says(a.call("browser_click", `{"target":"a"}`), "`browser_snapshot`")
}
