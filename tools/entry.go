package tools

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/actions"
)

// Server is an entry of an MCP client's "mcpServers".
type Server struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

// ServerEntry returns the entry that serves a set with the vera-browser on the PATH. The settings go into its
// environment, where other users cannot see a token or a password. Of several browser headers, which
// one variable cannot hold, each is an argument.
func ServerEntry(set Set, config actions.Config) Server {
	server := Server{Command: "vera-browser", Args: []string{"mcp", "--tools", string(cmp.Or(set, Default))}, Env: map[string]string{}}
	if len(config.BrowserHeader) > 1 {
		for _, header := range config.BrowserHeader {
			server.Args = append(server.Args, "--browser-header", header)
		}
		config.BrowserHeader = nil
	}
	for _, field := range actions.ConfigFields() {
		if field.Env == "" || field.Value(&config).IsZero() {
			continue
		}
		switch value := field.Value(&config).Interface().(type) {
		case []string:
			server.Env[field.Env] = strings.Join(value, ",")
		case actions.Duration:
			server.Env[field.Env] = max(0, time.Duration(value)).String()
		default:
			server.Env[field.Env] = fmt.Sprint(value)
		}
	}
	return server
}
