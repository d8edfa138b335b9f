package mcp

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/tools"
)

const (
	// Path is where the server answers.
	Path          = "/mcp"
	sessionHeader = "Mcp-Session-Id"
	shortestToken = 16
	headerTimeout = 10 * time.Second
)

// Access says who may use an HTTP server.
type Access struct {
	// Token is the bearer token. It is required except on loopback.
	Token string
	// Origins are the web pages that may call it, such as https://app.example.com. By default none may.
	Origins []string
}

// Listen opens an address as people type it: a bare port, or :PORT, is on loopback.
func Listen(ctx context.Context, address string, access Access) (net.Listener, error) {
	address = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(address), "http://"), Path), "/")
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	const tokenHint = "set VERA_BROWSER_MCP_TOKEN to a secret of at least %d characters, such as the output of `openssl rand -hex 16`"
	switch {
	case err != nil:
		return nil, fault.New(fault.Usage, "--http cannot be used: %w", err).WithHint("give a port, such as 8931, or HOST:PORT")
	case access.Token == "" && !resolved.IP.IsLoopback():
		return nil, fault.New(fault.Usage, "%s is not loopback, so it needs a bearer token", address).WithHint(tokenHint, shortestToken)
	case access.Token != "" && len(access.Token) < shortestToken:
		return nil, fault.New(fault.Usage, "the bearer token is too short").WithHint(tokenHint, shortestToken)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", resolved.String())
	if err != nil {
		return nil, fault.New(fault.Failed, "cannot listen: %w", err).WithHint("give another port to --http")
	}
	return listener, nil
}

// ServeHTTP serves clients on a listener from Listen, until ctx ends.
func ServeHTTP(ctx context.Context, options Options, listener net.Listener, access Access) error {
	defer func() { _ = listener.Close() }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	guests, err := newGuests(ctx, options.Tools)
	if err != nil {
		return err
	}
	server := newServer(options.Version, tools.New(options.Tools), guests.clientOf)
	server.AddReceivingMiddleware(guests.welcome)
	protocol := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
		MaxRequestBodyBytes: maxMessageBytes,
		// A page that rebinds its name has no token, and a reverse proxy on this machine keeps its own Host.
		DisableLocalhostProtection: access.Token != "",
	})
	routes := http.NewServeMux()
	routes.Handle(Path, guests.watch(protocol))
	routes.Handle("/{$}", guests.watch(protocol))
	web := &http.Server{Handler: access.guard(routes), ReadHeaderTimeout: headerTimeout, IdleTimeout: idleLimit}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err = web.Serve(listener); errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	cancel()
	return errors.Join(err, guests.close())
}

func (a Access) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); origin != "" {
			if !slices.ContainsFunc(a.Origins, func(allowed string) bool { return strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin) }) {
				http.Error(w, "a web page may not call this server, unless --origin names it", http.StatusForbidden)
				return
			}
			w.Header().Set("Vary", "Origin")
			w.Header().Set("Access-Control-Allow-Origin", origin)
			w.Header().Set("Access-Control-Expose-Headers", sessionHeader)
			if r.Method == http.MethodOptions {
				w.Header().Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
				w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
				w.WriteHeader(http.StatusNoContent)
				return
			}
		}
		if !a.admits(r.Header.Get("Authorization")) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "this server needs its bearer token", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (a Access) admits(authorization string) bool {
	scheme, token, _ := strings.Cut(authorization, " ")
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(a.Token))
	return a.Token == "" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}
