// Package mcp serves a tool set over the Model Context Protocol, on stdio or streamable HTTP.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"runtime/debug"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/tools"
)

// maxMessageBytes is over tools.MaxArgumentBytes, so that a call past that gets a tool's error and the connection lives.
const maxMessageBytes = 4 * tools.MaxArgumentBytes

// Options configure a server.
type Options struct {
	Version string
	Tools   tools.Options
}

// client is one connected client's tools.
type client struct {
	box    *tools.Toolbox
	caller actions.Caller
	// local is set where the client's roots are this machine's folders.
	local bool
	// life ends when the client does, and cancels its calls.
	life context.Context
	end  context.CancelFunc
}

func newClient(ctx context.Context, options tools.Options) *client {
	c := &client{box: tools.New(options), caller: options.Caller}
	c.life, c.end = context.WithCancel(ctx)
	return c
}

// ServeStdio serves one client until it closes its end or ctx ends.
func ServeStdio(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	c := newClient(ctx, options.Tools)
	defer c.end()
	c.local = true
	server := newServer(options.Version, c.box, func(*sdk.ServerSession) *client { return c })
	err := server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: openWriter{out}, MaxLineLength: maxMessageBytes})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		err = nil
	}
	return cmp.Or(c.box.Close(), err)
}

type openWriter struct{ io.Writer }

func (openWriter) Close() error { return nil }

// newServer lists the tools from the Toolbox itself, which keeps their order and leaves out the unlisted names.
func newServer(version string, listing *tools.Toolbox, clientOf func(*sdk.ServerSession) *client) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "vera-browser", Version: version}, &sdk.ServerOptions{
		Instructions: tools.Instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	anyObject := &jsonschema.Schema{Type: "object"}
	for _, name := range listing.Names() {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: anyObject}, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			c := clientOf(request.Session)
			if c == nil {
				return nil, errors.New("the client's session has ended")
			}
			return c.call(ctx, request), nil
		})
	}
	server.AddSendingMiddleware(excuseRoots)
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			result, err := next(ctx, method, request)
			if list, ok := result.(*sdk.ListToolsResult); ok && list != nil {
				list.Tools = describe(listing.Definitions())
			}
			return result, err
		}
	})
	return server
}

// describe leaves destructiveHint and openWorldHint at their default, true: any action may submit a form to any site.
func describe(definitions []tools.Definition) (described []*sdk.Tool) {
	for _, d := range definitions {
		described = append(described, &sdk.Tool{
			Name: d.Name, Description: d.Description, InputSchema: d.InputSchema,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: d.ReadOnly, IdempotentHint: d.ReadOnly},
		})
	}
	return described
}

func (c *client) call(ctx context.Context, request *sdk.CallToolRequest) (answer *sdk.CallToolResult) {
	// The SDK lets a panic end the process, and with it every client's sessions.
	defer func() {
		if fault := recover(); fault != nil {
			log.Printf("%s: %v\n%s", request.Params.Name, fault, debug.Stack())
			text := "error: failed\nvera-browser has a bug, and this call may have happened in part; the server's log has the details"
			answer = &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: true}
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	caller := c.caller
	roots, mayAsk := rootsOf(request)
	if c.local {
		caller.Roots = slices.Concat(caller.Roots, roots)
	}
	if token := request.Params.GetProgressToken(); token != nil {
		progress := startProgress(func(count int, message string) {
			_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(count), Message: message})
		})
		defer progress.stop()
		caller.Progress = progress.report
	}
	result := c.box.CallAs(ctx, caller, request.Params.Name, request.Params.Arguments)
	// Paths are checked before anything is done, so the call can be made again.
	if c.local && mayAsk && result.Err != nil && errors.Is(result.Err, actions.ErrClosedPath) {
		return askForRoots()
	}
	return answerOf(result)
}

func answerOf(result tools.Result) *sdk.CallToolResult {
	content := []sdk.Content{&sdk.TextContent{Text: result.Text}}
	for _, note := range result.Notes {
		content = append(content, &sdk.TextContent{Text: "note: " + note})
	}
	for _, image := range result.Images {
		content = append(content, &sdk.ImageContent{MIMEType: image.MIME, Data: image.Data})
	}
	return &sdk.CallToolResult{Content: content, IsError: result.Err != nil}
}
