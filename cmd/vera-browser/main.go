// Command vera-browser is a real browser for AI agents: a CLI and an MCP server that drive a Chrome over CDP.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/vera-browser/vera-browser/internal/cli"
	"github.com/vera-browser/vera-browser/internal/threads"
)

// version is set by a release build.
var version string

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		holdMemory()
	}
	threads.Limit()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	os.Exit(cli.Main(ctx, os.Args[1:], cli.Process{Version: buildVersion(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
