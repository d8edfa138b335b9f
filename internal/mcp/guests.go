package mcp

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/tools"
)

const (
	maxGuests = 64
	idleLimit = 30 * time.Minute
)

// reconnectLimit is how long a client gets to come back after its event stream has ended.
// Many clients say goodbye in no other way.
var reconnectLimit = 15 * time.Second

// guests are an HTTP server's clients. Each has its own sessions, profiles and output folder, which end with it.
type guests struct {
	life    context.Context
	options tools.Options
	folder  string

	mu   sync.Mutex // guards byID, and each guest's requests and limit
	byID map[string]*guest
}

type guest struct {
	*client
	// absence runs while the client has no request open, and ends it after limit.
	absence  *time.Timer
	limit    time.Duration
	requests int
	gone     chan struct{}
}

func newGuests(ctx context.Context, options tools.Options) (*guests, error) {
	// A hidden folder is closed to the models of other servers too.
	folder, err := os.MkdirTemp(options.Caller.TempDir, ".vera-browser-mcp-")
	if err != nil {
		return nil, fault.New(fault.File, "cannot make a folder for the clients: %w", err).WithHint("set TMPDIR to a folder that you can write to")
	}
	options.Config.CloseLocalhost = true
	options.Caller.Private = append(slices.Clip(options.Caller.Private), folder)
	return &guests{life: ctx, options: options, folder: folder, byID: map[string]*guest{}}, nil
}

func (g *guests) clientOf(session *sdk.ServerSession) *client {
	g.mu.Lock()
	defer g.mu.Unlock()
	if guest := g.byID[session.ID()]; guest != nil {
		return guest.client
	}
	return nil
}

// welcome admits a client as it initializes.
func (g *guests) welcome(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if session, ok := request.GetSession().(*sdk.ServerSession); ok && method == "initialize" {
			if err := g.admit(session); err != nil {
				return nil, err
			}
		}
		return next(ctx, method, request)
	}
}

func (g *guests) admit(session *sdk.ServerSession) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.byID[session.ID()] != nil || g.life.Err() != nil {
		return g.life.Err()
	}
	if len(g.byID) >= maxGuests {
		return fmt.Errorf("the server has %d clients already; try again when one has left", maxGuests)
	}
	folder, err := os.MkdirTemp(g.folder, "client-")
	if err != nil {
		return err
	}
	options := g.options
	options.Config.Home, options.Caller.TempDir = filepath.Join(folder, "home"), folder
	c := newClient(g.life, options)
	leave := func() {
		c.end()
		_ = session.Close()
	}
	admitted := &guest{client: c, limit: idleLimit, absence: time.AfterFunc(idleLimit, leave), gone: make(chan struct{})}
	g.byID[session.ID()] = admitted
	stopWatching := context.AfterFunc(g.life, leave)
	go func() {
		_ = session.Wait()
		c.end()
		stopWatching()
		_, _ = c.box.Close(), os.RemoveAll(folder)
		g.mu.Lock()
		defer g.mu.Unlock()
		admitted.absence.Stop()
		delete(g.byID, session.ID())
		close(admitted.gone)
	}()
	return nil
}

// watch notes when a client comes and goes.
func (g *guests) watch(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		guest := g.byID[r.Header.Get(sessionHeader)]
		if guest != nil {
			guest.requests, guest.limit = guest.requests+1, idleLimit
			guest.absence.Stop()
		}
		g.mu.Unlock()
		if guest != nil {
			defer g.ended(guest, r)
		}
		if guest != nil && r.Method == http.MethodDelete {
			guest.end() // The SDK would wait for its calls.
		}
		next.ServeHTTP(w, r)
	})
}

func (g *guests) ended(guest *guest, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r.Method == http.MethodGet && r.Context().Err() != nil {
		guest.limit = reconnectLimit
	}
	if guest.requests--; guest.requests == 0 && guest.life.Err() == nil {
		guest.absence.Reset(guest.limit)
	}
}

// close waits for the clients to end, which they do with the server's context.
func (g *guests) close() error {
	g.mu.Lock()
	leaving := slices.Collect(maps.Values(g.byID))
	g.mu.Unlock()
	for _, guest := range leaving {
		<-guest.gone
	}
	return os.RemoveAll(g.folder)
}
