package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/daemon"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/mcp"
	"github.com/vera-browser/vera-browser/tools"
)

func serveCommands() []command { return []command{mcpCommand(), toolCommand()} }

type mcpInput struct {
	Tools       string   `json:"tools,omitempty" enum:"default,all,goclaw,dsh" help:"the tool set (default: Playwright MCP's names)"`
	HTTP        string   `json:"http,omitempty" alias:"port" help:"serve streamable HTTP at PORT, on loopback, or at HOST:PORT"`
	Token       string   `json:"token,omitempty" env:"MCP_TOKEN" help:"the bearer token for --http, which any address but loopback needs"`
	Origin      []string `json:"origin,omitempty" split:"," help:"a web page that may call --http, such as https://app.example.com"`
	Root        []string `json:"root,omitempty" help:"one more folder whose files the tools may read and write"`
	CDPEndpoint string   `json:"cdpEndpoint,omitempty" help:"Playwright MCP's name for --browser-url"`
	Headless    bool     `json:"headless,omitempty" help:"accepted for Playwright MCP's sake: the browser is headless anyway"`
	Isolated    bool     `json:"isolated,omitempty" help:"accepted for Playwright MCP's sake: only a --profile is saved anyway"`
}

func mcpCommand() command {
	return command{
		Operation: actions.Describe[mcpInput](actions.Spec{
			Name: "mcp", Group: "Operate", Summary: "Serve the browser's tools over MCP, on stdio or HTTP",
			Examples: []string{"mcp", "mcp --tools dsh", "mcp --http 8931 --allow localhost:5173"},
		}),
		run: func(ctx context.Context, inv *invocation) daemon.Reply {
			inv.JSON = false // stdout is the protocol's
			return failure(inv.serveMCP(ctx, *inv.input.(*mcpInput)))
		},
	}
}

func (inv *invocation) serveMCP(ctx context.Context, in mcpInput) error {
	options, err := inv.toolOptions(in)
	if err != nil {
		return err
	}
	server := mcp.Options{Version: inv.Version, Tools: options}
	if in.HTTP == "" && inv.Stdin == nil {
		return fault.New(fault.Usage, "mcp: standard input holds the batch itself").WithHint("run it on its own")
	} else if in.HTTP == "" {
		return mcp.ServeStdio(ctx, server, inv.Stdin, inv.Stdout)
	}
	access := mcp.Access{Token: strings.TrimSpace(in.Token), Origins: in.Origin}
	listener, err := mcp.Listen(ctx, in.HTTP, access)
	if err != nil {
		return fmt.Errorf("mcp: %w", err)
	}
	_, _ = fmt.Fprintf(inv.Stderr, "listening on http://%s%s\n", listener.Addr(), mcp.Path)
	if options.Config.Profile != "" {
		_, _ = fmt.Fprintln(inv.Stderr, "note: each client's profile is its own and starts empty; --state starts them all from one login")
	}
	return mcp.ServeHTTP(ctx, server, listener, access)
}

func (inv *invocation) toolOptions(in mcpInput) (tools.Options, error) {
	options := tools.Options{Set: tools.Set(strings.ToLower(cmp.Or(in.Tools, "default"))), Config: inv.config()}
	if sets := []tools.Set{tools.Default, tools.All, tools.GoClaw, tools.DSH}; !slices.Contains(sets, options.Set) {
		return options, fault.New(fault.Usage, "mcp: --tools cannot be %.60q", in.Tools).WithHint("use one of: default, all, goclaw, dsh")
	}
	options.Config.BrowserURL = cmp.Or(in.CDPEndpoint, options.Config.BrowserURL)
	for _, root := range in.Root {
		folder, _ := filepath.Abs(root)
		if info, err := os.Stat(folder); err != nil || !info.IsDir() || root == "" {
			return options, fault.New(fault.File, "mcp: --root %s is not a folder", root).WithHint("check the path")
		}
		options.Caller.Roots = append(options.Caller.Roots, folder)
	}
	return options, nil
}

type toolInput struct {
	Call string `json:"call,omitempty" arg:"JSON" stdin:"json" help:"the call, such as {\"action\":\"status\"}; by default from standard input"`
}

func toolCommand() command {
	return command{
		Operation: actions.Describe[toolInput](actions.Spec{
			Name: "tool", Group: "Operate", Summary: "Make one call of the single browser tool, with a model's rights",
			Examples: []string{`tool '{"action":"open","targetUrl":"localhost:5173"}'`, `tool '{"action":"act","request":{"kind":"click","ref":"e5"}}'`},
		}),
		run: func(ctx context.Context, inv *invocation) daemon.Reply {
			caller, clearProgress := inv.caller()
			defer clearProgress()
			box := tools.New(tools.Options{Set: tools.GoClaw, Config: inv.config(), Caller: caller, Remote: inv.runForTool})
			result := box.Call(ctx, "browser", json.RawMessage(inv.input.(*toolInput).Call))
			if result.Err != nil {
				return daemon.Reply{Err: result.Err, Notes: result.Notes}
			}
			return daemon.Render(actions.Outcome{Result: printed(result.Text), Notes: result.Notes}, inv.JSON)
		},
	}
}

// runForTool runs an operation as its own command would, so that one call of the tool builds on the last.
func (inv *invocation) runForTool(ctx context.Context, op *actions.Operation, caller actions.Caller, input any, asJSON bool) actions.Outcome {
	step := *inv
	step.command, step.input, step.JSON = command{Operation: op}, input, asJSON
	reply := step.dispatchAs(ctx, caller)
	outcome := actions.Outcome{Notes: reply.Notes, Err: reply.Err}
	if reply.Err == nil || len(reply.Body) > 0 {
		outcome.Result = printed(reply.Body)
	}
	return outcome
}

// printed is a result that has been rendered already, as text or as JSON.
type printed string

func (p printed) String() string { return string(p) }

func (p printed) MarshalJSON() ([]byte, error) {
	if json.Valid([]byte(p)) {
		return []byte(p), nil
	}
	return json.Marshal(string(p))
}
