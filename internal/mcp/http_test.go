package mcp_test

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/mcp"
	"github.com/vera-browser/vera-browser/tools"
)

const token = "0123456789abcdef"

// serve returns a server's URL, and the folder in which it both works and keeps its clients' files.
func serve(t *testing.T, access mcp.Access, config actions.Config) (url, folder string) {
	t.Helper()
	listener, err := mcp.Listen(t.Context(), "0", access)
	if err != nil {
		t.Fatal(err)
	}
	folder = t.TempDir()
	options := tools.Options{Config: config, Caller: actions.Caller{Dir: folder, TempDir: folder}}
	ended := make(chan error)
	go func() { ended <- mcp.ServeHTTP(t.Context(), mcp.Options{Tools: options}, listener, access) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("the server left %v", left)
		}
	})
	return "http://" + listener.Addr().String() + mcp.Path, folder
}

func clientFolders(folder string) []string {
	folders, _ := filepath.Glob(filepath.Join(folder, "*", "client-*"))
	return folders
}

func allowing(t *testing.T, site string) actions.Config {
	return actions.Config{BrowserURL: browsertest.URL(t), Allow: []string{strings.TrimPrefix(site, "http://")}}
}

func TestTypeScriptClientOnHTTP(t *testing.T) {
	t.Parallel()
	var url, folder string
	runTypeScriptClient(t, func(site string) string {
		url, folder = serve(t, mcp.Access{Token: token}, allowing(t, site))
		return url
	})
	browsertest.Eventually(t, "a client that has left without a DELETE is ended", func() bool { return len(clientFolders(folder)) == 0 })
}

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for address, access := range map[string]mcp.Access{"0.0.0.0:0": {}, "[::]:0": {}, "0": {Token: "short"}, "127.0.0.1:99999": {}} {
		if _, err := mcp.Listen(t.Context(), address, access); !fault.Is(err, fault.Usage) {
			t.Errorf("%s gives %v", address, err)
		}
	}
	listener, err := mcp.Listen(t.Context(), ":0", mcp.Access{})
	if err != nil || !strings.HasPrefix(listener.Addr().String(), "127.0.0.1:") {
		t.Fatalf("got %v, %v", listener, err)
	}
	_ = listener.Close()
}

func TestTokenOriginAndHost(t *testing.T) {
	t.Parallel()
	open, _ := serve(t, mcp.Access{}, actions.Config{})
	locked, _ := serve(t, mcp.Access{Token: token, Origins: []string{"https://app.test"}}, actions.Config{})
	const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	for _, c := range []struct {
		url, authorization, origin, host, padding string
		want                                      int
	}{
		{url: open, want: 200},
		{url: open, origin: "https://app.test", want: 403},
		{url: open, origin: "null", want: 403},
		{url: open, host: "rebound.test", want: 403},
		{url: open, padding: strings.Repeat(" ", 4<<20), want: 413},
		{url: locked, want: 401},
		{url: locked, authorization: "Bearer " + token + "0", want: 401},
		{url: locked, authorization: "bearer " + token, want: 200},
		{url: locked, authorization: "Bearer " + token, origin: "https://app.test", want: 200},
		{url: locked, authorization: "Bearer " + token, origin: "https://other.test", want: 403},
	} {
		request, _ := http.NewRequestWithContext(context.Background(), http.MethodPost, c.url, strings.NewReader(hello+c.padding))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"*/*"}, "Authorization": {c.authorization}, "Origin": {c.origin}}
		request.Host = c.host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if _ = response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%.40v gives %d: %s", c, response.StatusCode, body)
		}
	}
}

func TestEachProtocolWithSessionsOnHTTP(t *testing.T) {
	t.Parallel()
	url, _ := serve(t, mcp.Access{}, actions.Config{})
	for _, version := range sdk.SupportedProtocolVersions() {
		session := connectAs(t, version, newClient(nil), &sdk.StreamableClientTransport{Endpoint: url})
		if got := session.InitializeResult().ProtocolVersion; got != min(version, "2025-11-25") {
			t.Errorf("a client of %s gets %s", version, got)
		}
		call(t, session, "error: no_session", "browser_snapshot", `{}`)
	}
}

func TestClientsAreApart(t *testing.T) {
	t.Parallel()
	site, closed, claimed := browsertest.NewSite(t), browsertest.NewSite(t), t.TempDir()
	page := site.Page("/", "<input type=file>")
	closed.Handle("/", func(http.ResponseWriter, *http.Request) { t.Error("the server's localhost was reached") })
	url, folder := serve(t, mcp.Access{}, allowing(t, site.URL).With(actions.Config{Profile: "work"}))
	greedy := newClient(nil)
	greedy.AddRoots(&sdk.Root{URI: "file://" + claimed}) //nolint:staticcheck // today's clients have roots
	// This one starts with the newest protocol, and falls back to one with sessions.
	ada, err := newClient(nil).Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: url}, nil)
	if err != nil {
		t.Fatal(err)
	}
	bob := connectAs(t, "2025-11-25", greedy, &sdk.StreamableClientTransport{Endpoint: url})

	call(t, ada, "status: 200", "browser_navigate", `{"url":%q}`, page)
	call(t, ada, "who=ada", "browser_evaluate", `{"function":"() => document.cookie = 'who=ada'"}`)
	picture := regexp.MustCompile(`/.*\.png`).FindString(call(t, ada, ".png", "browser_screenshot", `{}`))
	call(t, ada, "closed", "browser_close", `{}`)
	call(t, ada, "status: 200", "browser_navigate", `{"url":%q}`, page)
	call(t, ada, "who=ada", "browser_evaluate", `{"function":"() => document.cookie"}`)

	call(t, bob, "error: no_session", "browser_snapshot", `{}`)
	call(t, bob, "status: 200", "browser_navigate", `{"url":%q}`, page)
	call(t, bob, "\n\"\"\n", "browser_evaluate", `{"function":"() => document.cookie"}`)
	call(t, bob, "error: blocked", "browser_file_upload", `{"target":"input","paths":[%q]}`, picture)
	call(t, bob, "error: blocked", "browser_screenshot", `{"filename":%q}`, filepath.Join(claimed, "a.png"))
	call(t, bob, "refused", "browser_evaluate", `{"function":"() => fetch('%s', {mode: 'no-cors'}).catch(() => 'refused')"}`, closed.URL)
	call(t, bob, "error: blocked", "browser_download", `{"url":%q}`, closed.URL)
	call(t, bob, "error: blocked", "browser_navigate", `{"url":%q}`, closed.URL)

	_ = ada.Close()
	browsertest.Eventually(t, "a client's files end with it", func() bool { return len(clientFolders(folder)) == 1 })
}
