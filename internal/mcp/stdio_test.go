package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/cli"
	"github.com/vera-browser/vera-browser/internal/mcp"
	provider "github.com/vera-browser/vera-browser/internal/model/modeltest"
)

// asProgram makes the test binary act as vera-browser.
const asProgram = "MCP_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	*mcp.Heartbeat = 200 * time.Millisecond
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main(context.Background(), os.Args[1:], cli.Process{Version: "test", Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
	}
	*mcp.ReconnectLimit = time.Second
	os.Exit(browsertest.Main(m))
}

func programEnv(t *testing.T) []string {
	return []string{asProgram + "=1", "PATH=" + os.Getenv("PATH"), "VERA_BROWSER_HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "HOME=" + t.TempDir()}
}

func program(t *testing.T, args ...string) *exec.Cmd {
	command := exec.Command(os.Args[0], args...)
	command.Env, command.Dir = programEnv(t), t.TempDir()
	return command
}

func connectAs(t *testing.T, version string, client *sdk.Client, transport sdk.Transport) *sdk.ClientSession {
	t.Helper()
	session, err := client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func newClient(options *sdk.ClientOptions) *sdk.Client {
	return sdk.NewClient(&sdk.Implementation{Name: "test"}, options)
}

// call checks that a tool's text has a word, and returns that text. The word "error: " stands for a failure.
func call(t *testing.T, session *sdk.ClientSession, want, tool, format string, args ...any) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(format, args...))})
	if err != nil {
		t.Fatal(err)
	}
	text, _ := result.Content[0].(*sdk.TextContent)
	if !strings.Contains(text.Text, want) || result.IsError != strings.HasPrefix(want, "error: ") {
		t.Fatalf("%s: want %q, got: %s", tool, want, text.Text)
	}
	return text.Text
}

// runTypeScriptClient has the official client sign in and order, and checks what the site got.
func runTypeScriptClient(t *testing.T, server func(site string) string) {
	site := browsertest.NewSite(t)
	site.Page("/", `<form method=post action=/login><label>User <input name=user></label><label>Password <input type=password name=password></label><button>Sign in</button></form>`)
	site.Page("/form", `<form method=post action=/order><label>Street <input name=street></label><label><input type=checkbox name=gift> Gift</label>
		<label>Size <select name=size><option>S<option>L</select></label><button>Order</button></form>`)
	site.Handle("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "who", Value: r.FormValue("user") + "-" + r.FormValue("password")})
		http.Redirect(w, r, "/form", http.StatusSeeOther)
	})
	var order atomic.Value
	site.Handle("/order", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		order.Store(r.Header.Get("Cookie") + " " + r.PostForm.Encode())
		_, _ = w.Write([]byte("<p>Thank you"))
	})
	node := exec.CommandContext(t.Context(), "node", "testdata/client.mjs", site.URL, server(site.URL))
	node.Env = append(programEnv(t), "ENDPOINT="+browsertest.URL(t), "TOKEN="+token)
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if got := order.Load(); got != "who=ada-hunter2 gift=on&size=L&street=1+Main+St" {
		t.Errorf("the site got %v", got)
	}
}

func TestTypeScriptClientOnStdio(t *testing.T) {
	t.Parallel()
	runTypeScriptClient(t, func(string) string { return os.Args[0] })
}

func TestToolsAreListedWithNoBrowser(t *testing.T) {
	t.Parallel()
	// This client speaks the newest protocol that the SDK has.
	session, err := newClient(nil).Connect(t.Context(), &sdk.CommandTransport{Command: program(t, "mcp", "--chrome", "/nowhere/chrome")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	listed, err := session.ListTools(t.Context(), nil)
	if data, _ := json.Marshal(listed); err != nil || len(listed.Tools) != 30 || len(data) > 16_000 {
		t.Errorf("the list is %d bytes: %v", len(data), err)
	}
	call(t, session, "error: ", "browser_tab_new", `{}`)
	if _, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "browser_fly"}); err == nil {
		t.Error("an unknown tool is the protocol's error")
	}
	if err := session.Close(); err != nil {
		t.Errorf("it did not end well: %v", err)
	}
}

func TestRootsProgressAndCancellation(t *testing.T) {
	t.Parallel()
	for _, version := range sdk.SupportedProtocolVersions() {
		t.Run(version, func(t *testing.T) { testRootsProgressAndCancellation(t, version) })
	}
}

//nolint:staticcheck // today's clients have roots
func testRootsProgressAndCancellation(t *testing.T, version string) {
	site, root := browsertest.NewSite(t), filepath.Join(t.TempDir(), "my work")
	// The pause is longer than that between two notifications, so that no later one can take the step's place.
	done := func(w http.ResponseWriter, chat provider.Chat) {
		time.Sleep(300 * time.Millisecond)
		provider.Say(`{"action":"done","answer":"Hovered"}`)(w, chat)
	}
	model := provider.OpenAI(t, provider.Say(`{"action":"hover","target":"p"}`), done)
	server := program(t, "mcp", "--tools", "all", "--browser-url", browsertest.URL(t))
	for name, value := range model.Env() {
		server.Env = append(server.Env, name+"="+value)
	}
	var heard sync.Map
	client := newClient(&sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
		heard.Store(fmt.Sprint(r.Params.ProgressToken, ": ", r.Params.Message), true)
	}})
	session := connectAs(t, version, client, &sdk.CommandTransport{Command: server})
	call(t, session, "Hello", "browser_navigate", `{"url":%q}`, site.Page("/", "<p>Hello"))

	uri, file := "file://"+strings.ReplaceAll(root, " ", "%20"), filepath.Join(root, "a.png")
	call(t, session, "error: blocked", "browser_screenshot", `{"filename":%q}`, file)
	client.AddRoots(&sdk.Root{URI: uri})
	call(t, session, "my work/a.png", "browser_screenshot", `{"filename":%q}`, file)
	client.RemoveRoots(uri)
	call(t, session, "error: blocked", "browser_screenshot", `{"filename":%q}`, file)

	task := &sdk.CallToolParams{Name: "browser_task", Arguments: map[string]any{"instruction": "Hover"}}
	wait := &sdk.CallToolParams{Name: "browser_wait_for", Arguments: map[string]any{"time": 0.7}}
	for message, params := range map[string]*sdk.CallToolParams{`step 1: "hover"`: task, "still working": wait} {
		params.SetProgressToken(params.Name)
		if result, err := session.CallTool(t.Context(), params); err != nil || result.IsError {
			t.Fatalf("got %+v, %v", result, err)
		}
		browsertest.Eventually(t, "the client hears: "+message, func() bool { _, ok := heard.Load(params.Name + ": " + message); return ok })
	}

	ctx, cancel := context.WithCancel(t.Context())
	site.Handle("/running", func(http.ResponseWriter, *http.Request) { cancel() })
	endless := map[string]any{"function": "() => { fetch('/running'); return new Promise(done => window.done = done) }", "timeout": 0}
	if _, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "browser_evaluate", Arguments: endless}); err == nil {
		t.Fatal("the endless call has ended")
	}
	call(t, session, "Hello", "browser_snapshot", `{}`) // The tab is free again.
}

func TestCommandsShareTheShellsSession(t *testing.T) {
	t.Parallel()
	site, first := browsertest.NewSite(t), program(t)
	first.Env = append(first.Env, "VERA_BROWSER_URL="+browsertest.URL(t))
	run := func(stdin string, args ...string) (stdout string, status int) {
		command := exec.Command(os.Args[0], args...)
		command.Env, command.Dir, command.Stdin = first.Env, first.Dir, strings.NewReader(stdin)
		output, _ := command.Output()
		return strings.TrimSpace(string(output)), command.ProcessState.ExitCode()
	}
	defer run("", "close")
	model := provider.OpenAI(t, provider.Say("A form."), provider.Say(`["Form"]`), provider.Say(`{"action":"give_up","reason":"sold out"}`))
	for name, value := range model.Env() {
		first.Env = append(first.Env, name+"="+value)
	}
	url := site.Page("/", `<title>Form</title><h1>Form</h1><input id=a type=password><script>console.log("hi")</script>`)
	for _, step := range []struct {
		stdin  string
		args   []string
		want   string
		status int
	}{
		{"", []string{"tool", `{"action":"status"}`}, `"running":false`, 0},
		{"\ufeff" + `{"action":"open","targetUrl":"` + url + "\"}\r\n", []string{"tool"}, `{"targetId":"t1","url":"` + url + `","title":"Form"}`, 0},
		{"", []string{"tool", `{"action":"act","request":{"kind":"type","ref":"#a","text":"hunter2"}}`}, "<untrusted-", 0},
		{"", []string{"get", "value", "#a"}, "hunter2", 0},
		{"", []string{"tool", `{"action":"snapshot"}`}, "***", 0},
		{"", []string{"tool", "--json", `{"action":"act","request":{"kind":"evaluate","fn":"[1, '<']"}}`}, `{"ok":true,"value":[1,"<"]`, 0},
		{"", []string{"tool", `{"action":"console"}`}, `[{"level":"log","text":"hi"}`, 0},
		{"", []string{"tool", `{"action":"screenshot"}`}, "MEDIA:/", 0},
		{"", []string{"tool", "--json", `{"action":"snapshot","reveal":true}`}, `"code":"blocked"`, 1},
		{"", []string{"tool", "--json", `{"action":"screenshot","out":"../a.png"}`}, `"code":"blocked"`, 1},
		{"", []string{"tool", `{"action":`}, "", 2},
		{"", []string{"look", "What is it?"}, "A form.", 0},
		{"", []string{"extract", url, "the headings", "--schema", `{"type":"array"}`}, `["Form"]`, 0},
		{"", []string{"task", "Buy", "--json"}, `"usage":{"requests":1,`, 1},
		{"", []string{"tool", `{"action":"stop"}`}, "closed", 0},
		{"", []string{"status"}, "not running", 0},
	} {
		if stdout, status := run(step.stdin, step.args...); !strings.Contains(stdout, step.want) || status != step.status {
			t.Fatalf("%v exits %d with %s", step.args, status, stdout)
		}
	}
}
