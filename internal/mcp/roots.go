package mcp

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	rootsKey     = "roots"
	rootsTimeout = 5 * time.Second
)

// askForRoots has the call made again with the client's roots. For a protocol before 2026-07-28 the SDK sends the request itself.
//
//nolint:staticcheck // today's clients have roots
func askForRoots() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsKey: &sdk.ListRootsParams{}}}
}

// rootsOf returns the folders that came with a call, and whether the client can still be asked for them.
//
//nolint:staticcheck // today's clients have roots
func rootsOf(request *sdk.CallToolRequest) (folders []string, mayAsk bool) {
	answer, answered := request.Params.InputResponses[rootsKey]
	if listed, ok := answer.(*sdk.ListRootsResult); ok {
		for _, root := range listed.Roots {
			if folder, ok := folderOf(root); ok {
				folders = append(folders, folder)
			}
		}
	}
	capabilities := request.ClientCapabilities()
	return folders, !answered && capabilities != nil && capabilities.RootsV2 != nil
}

// excuseRoots takes a client that fails to list its roots to have none, so that the model gets the tool's own error.
//
//nolint:staticcheck // today's clients have roots
func excuseRoots(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method != "roots/list" {
			return next(ctx, method, request)
		}
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		if listed, err := next(ctx, method, request); err == nil {
			return listed, nil
		}
		return &sdk.ListRootsResult{}, nil
	}
}

//nolint:staticcheck // today's clients have roots
func folderOf(root *sdk.Root) (folder string, ok bool) {
	if root == nil {
		return "", false
	}
	parsed, err := url.Parse(root.URI)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" {
		return "", false
	}
	if folder = filepath.FromSlash(parsed.Path); !filepath.IsAbs(folder) {
		folder = strings.TrimPrefix(folder, `\`) // as in file:///C:/work
	}
	return folder, filepath.IsAbs(folder)
}
