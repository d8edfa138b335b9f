package mcp

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vera-browser/vera-browser/actions"
)

const rootsTimeout = 2 * time.Second

// roots are the folders that a client on this machine has opened. A nil *roots has none.
type roots struct {
	// changed is apart from mu, because the notification must not wait for an answer that comes after it.
	changed atomic.Bool

	mu      sync.Mutex // guards the rest
	asked   bool
	folders []string
}

func (r *roots) forget() {
	if r != nil {
		r.changed.Store(true)
	}
}

// addTo returns caller with the client's roots. It asks for them at the first call, and after a change.
func (r *roots) addTo(ctx context.Context, caller actions.Caller, session *sdk.ServerSession) actions.Caller {
	if r == nil {
		return caller
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changed.Swap(false) || !r.asked {
		r.folders = listRoots(ctx, session)
		r.asked = ctx.Err() == nil
	}
	caller.Roots = slices.Concat(caller.Roots, r.folders)
	return caller
}

//nolint:staticcheck // today's clients have roots
func listRoots(ctx context.Context, session *sdk.ServerSession) (folders []string) {
	if params := session.InitializeParams(); params == nil || params.Capabilities == nil || params.Capabilities.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	listed, err := session.ListRoots(ctx, nil)
	if err != nil {
		return nil
	}
	for _, root := range listed.Roots {
		if folder, ok := folderOf(root.URI); ok {
			folders = append(folders, folder)
		}
	}
	return folders
}

func folderOf(uri string) (folder string, ok bool) {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return "", false
	}
	if folder = filepath.FromSlash(parsed.Path); !filepath.IsAbs(folder) {
		folder = strings.TrimPrefix(folder, `\`) // as in file:///C:/work
	}
	return folder, filepath.IsAbs(folder)
}
