//go:build linux

package main

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
)

// mcpServer is a server on stdio. The client is bare, so that it adds nothing to the time.
type mcpServer struct {
	*lineProcess
	// toolBytes is the size of its tool list.
	toolBytes int
	// catalog is set for ours, which also answers to the names of --tools all.
	catalog bool
}

func startMCP(ctx context.Context, process *exec.Cmd) (*mcpServer, error) {
	lines, err := startLines(process)
	if err != nil {
		return nil, err
	}
	server := &mcpServer{lineProcess: lines}
	hello := object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}}
	if _, err := server.call(ctx, "initialize", hello); err != nil {
		return nil, err
	}
	_, _ = io.WriteString(server.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	tools, err := server.call(ctx, "tools/list", object{})
	server.toolBytes = len(tools.Raw)
	return server, err
}

func ourMCPCommand(ctx context.Context, s settings, endpoint string, flags ...string) *exec.Cmd {
	process := ourShell(s, endpoint).command(ctx, append([]string{"mcp"}, flags...)...)
	process.Dir = s.scratch
	return process
}

func playwrightMCPCommand(ctx context.Context, s settings, endpoint string) *exec.Cmd {
	script := filepath.Join(s.modules, "@playwright", "mcp", "cli.js")
	process := exec.CommandContext(ctx, "node", script, "--cdp-endpoint", endpoint, "--viewport-size", "1280x800") //nolint:gosec // the contender
	process.Dir = s.scratch
	return process
}

func startOurMCP(ctx context.Context, s settings, endpoint string) (contender, error) {
	server, err := startMCP(ctx, ourMCPCommand(ctx, s, endpoint, "--tools", "all"))
	if err == nil {
		server.catalog = true
	}
	return server, err
}

func startPlaywrightMCP(ctx context.Context, s settings, endpoint string) (contender, error) {
	return startMCP(ctx, playwrightMCPCommand(ctx, s, endpoint))
}

func (m *mcpServer) open(ctx context.Context, url string) error {
	_, err := m.do(ctx, work{tools: do("browser_navigate", "url", url)}, turn{})
	return err
}

func (m *mcpServer) do(ctx context.Context, w work, t turn) (output string, err error) {
	tools := w.tools
	if m.catalog && w.ourTools != nil {
		tools = w.ourTools
	} else if m.catalog && tools == nil {
		for _, s := range w.ours {
			if actions.Lookup(s.name).ShellOnly {
				return "", errSitsOut
			}
			tools = append(tools, step{"browser_" + strings.NewReplacer(" ", "_", "-", "_").Replace(s.name), s.input})
		}
	}
	err = errSitsOut
	for _, tool := range tools {
		if output, err = m.callTool(ctx, tool, t); err != nil {
			break
		}
	}
	return output, err
}

func (m *mcpServer) callTool(ctx context.Context, tool step, t turn) (string, error) {
	result, err := m.call(ctx, "tools/call", object{"name": tool.name, "arguments": t.json(tool.input)})
	var text strings.Builder
	for _, part := range result.Get("content.#.text").Array() {
		text.WriteString(part.Str)
	}
	if err == nil && result.Get("isError").Bool() {
		err = errors.New(text.String())
	}
	return text.String(), err
}
