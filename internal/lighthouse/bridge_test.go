package lighthouse

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/page"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func TestBridgeLeadsToOneTabOnly(t *testing.T) {
	site := browsertest.NewSite(t)
	own := browsertest.Tab(t, site.Page("/own", "<title>Own</title>a"), page.Emulation{})
	other := browsertest.Tab(t, site.Page("/private", "<title>Private</title>b"), page.Emulation{})
	door, err := openDoor(t.Context(), own.Context().Conn(), own.Main().ID())
	if err != nil {
		t.Fatal(err)
	}
	defer door.close()
	discover := func(origin string) string {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+door.address.String()+"/json/version", nil)
		request.Header.Set("Origin", origin)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		var version struct{ WebSocketDebuggerURL string }
		_ = json.NewDecoder(response.Body).Decode(&version)
		return version.WebSocketDebuggerURL
	}
	fromPage, first, second := discover(site.URL), discover(""), discover("")
	if fromPage != "" || first == "" || second != "" {
		t.Fatalf("a page was told %q, the first client %q and the second %q", fromPage, first, second)
	}
	socket, _, err := websocket.DefaultDialer.Dial(first, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()

	var heard strings.Builder
	var session string
	call := func(to, method, params string) message {
		if err := socket.WriteJSON(message{ID: 1, Session: to, Method: method, Params: json.RawMessage(params)}); err != nil {
			t.Fatal(err)
		}
		for {
			var m message
			if err := socket.ReadJSON(&m); err != nil {
				t.Fatal(err)
			}
			heard.WriteString(string(m.Params) + string(m.Result))
			if m.Method == "Target.attachedToTarget" {
				session = gjson.GetBytes(m.Params, "sessionId").Str
			} else if m.ID == 1 {
				return m
			}
		}
	}
	call("", "Target.setDiscoverTargets", `{"discover":true}`)
	call("", "Target.createTarget", `{"url":"about:blank"}`)
	if title := gjson.GetBytes(call(session, "Runtime.evaluate", `{"expression":"document.title"}`).Result, "result.value").Str; title != "Own" {
		t.Fatalf("the tab's title is %q", title)
	}
	// Lighthouse 13 asks for it. An older browser answers that it has no such method.
	if reply := call(session, "WebMCP.enable", "{}"); reply.Error != nil && strings.Contains(reply.Error.Message, "one tab") {
		t.Error("WebMCP.enable was not passed on")
	}
	otherTarget := `{"targetId":"` + other.Main().ID() + `"}`
	for _, refused := range [][3]string{
		{"", "Target.getTargets", "{}"}, {session, "Target.getTargets", "{}"}, {"", "Storage.getCookies", "{}"}, {session, "Browser.getWindowForTarget", "{}"},
		{"", "Target.attachToTarget", otherTarget}, {session, "Target.getTargetInfo", otherTarget},
		{own.Session().ID(), "Page.enable", "{}"}, {session, "Page.navigate", `{"url":"chrome://version"}`},
	} {
		if reply := call(refused[0], refused[1], refused[2]); reply.Error == nil || !strings.Contains(reply.Error.Message, "one tab") {
			t.Errorf("%s %s was passed on", refused[1], refused[2])
		}
	}
	if strings.Contains(heard.String(), other.Main().ID()) {
		t.Errorf("the client heard of the other tab: %s", heard.String())
	}
}
