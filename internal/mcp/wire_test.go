package mcp_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/browsertest"
)

// wire speaks to a server without a client library, which would forgive what the specification does not.
type wire struct {
	*testing.T
	server *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
}

func openWire(t *testing.T, args ...string) wire {
	w := wire{T: t, server: program(t, append([]string{"mcp"}, args...)...)}
	w.in, _ = w.server.StdinPipe()
	out, _ := w.server.StdoutPipe()
	if w.out = bufio.NewReader(out); w.server.Start() != nil {
		t.Fatal("the server did not start")
	}
	t.Cleanup(func() { _, _ = w.in.Close(), w.server.Wait() })
	return w
}

func (w wire) send(fields string) { _, _ = fmt.Fprintf(w.in, `{"jsonrpc":"2.0",%s}`+"\n", fields) }

// expect reads a message, and checks pairs of a path and its value.
func (w wire) expect(pairs ...string) gjson.Result {
	w.Helper()
	line, err := w.out.ReadString('\n')
	for i := 0; i < len(pairs); i += 2 {
		if got := gjson.Get(line, pairs[i]).String(); got != pairs[i+1] {
			w.Fatalf("%s is %q, not %q, in %.600s (%v)", pairs[i], got, pairs[i+1], line, err)
		}
	}
	return gjson.Parse(line)
}

const modern = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}}`

func TestResultsOfTheProtocolWithoutSessions(t *testing.T) {
	t.Parallel()
	w := openWire(t)
	w.send(`"id":1,"method":"tools/list","params":{` + modern + `}`)
	w.expect("result.resultType", "complete", "result.tools.0.name", "browser_navigate", "result.tools.0.inputSchema.required.0", "url")
	w.send(`"id":2,"method":"tools/call","params":{"name":"browser_snapshot",` + modern + `}`)
	w.expect("result.resultType", "complete", "result.isError", "true")
	w.send(`"id":3,"method":"tools/call","params":{"name":"browser_fly",` + modern + `}`)
	w.expect("error.code", "-32602")
	outside := fmt.Sprintf(`"name":"browser_screenshot","arguments":{"filename":%q},%s`, t.TempDir()+"/a.png", modern)
	w.send(`"id":4,"method":"tools/call","params":{` + outside + `}`)
	w.expect("result.resultType", "input_required", "result.inputRequests.roots.method", "roots/list")
	w.send(`"id":5,"method":"tools/call","params":{"inputResponses":{"roots":{"roots":[null,{"uri":"https://a.test/"}]}},` + outside + `}`)
	w.expect("result.resultType", "complete", `result.content.#(text%"error: blocked*").type`, "text")
}

func TestAClientThatCannotListItsRootsGetsTheToolsError(t *testing.T) {
	t.Parallel()
	w := openWire(t)
	w.send(`"id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"roots":{}},"clientInfo":{"name":"t","version":"1"}}`)
	w.expect("result.protocolVersion", "2025-06-18")
	w.send(`"method":"notifications/initialized"`)
	w.send(fmt.Sprintf(`"id":2,"method":"tools/call","params":{"name":"browser_screenshot","arguments":{"filename":%q}}`, t.TempDir()+"/a.png"))
	w.send(`"id":` + w.expect("method", "roots/list").Get("id").Raw + `,"error":{"code":-32601,"message":"no"}`)
	w.expect("id", "2", "result.resultType", "", `result.content.#(text%"error: blocked*").type`, "text")
}

func TestTheServerEndsWithItsInputDuringACall(t *testing.T) {
	t.Parallel()
	site, w, asked := browsertest.NewSite(t), openWire(t, "--browser-url", browsertest.URL(t)), make(chan struct{}, 9)
	url := site.Handle("/never", func(_ http.ResponseWriter, r *http.Request) { asked <- struct{}{}; <-r.Context().Done() })
	w.send(fmt.Sprintf(`"id":1,"method":"tools/call","params":{"name":"browser_navigate","arguments":{"url":%q,"timeout":0},%s}`, url, modern))
	<-asked
	if _ = w.in.Close(); w.server.Wait() != nil {
		t.Errorf("it ended with %s", w.server.ProcessState)
	}
}
