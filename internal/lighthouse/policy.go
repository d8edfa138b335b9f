package lighthouse

import (
	"encoding/json"
	"slices"
	"strings"
)

type verdict int

const (
	refuse verdict = iota
	// ignore answers a call with success and does nothing.
	ignore
	allow
)

// judge decides on one of the client's calls. isOwn tells whether a target or session came through the bridge.
func judge(call message, isOwn func(id string) bool) verdict {
	// A map keeps the keys exact and lets the last of two win, as Chrome does.
	var params map[string]any
	if call.Params != nil && json.Unmarshal(call.Params, &params) != nil {
		return refuse
	}
	for _, key := range []string{"targetId", "sessionId"} {
		if id, named := params[key].(string); named && !isOwn(id) {
			return refuse
		}
	}
	if call.Session == "" {
		return judgeForBrowser(call.Method)
	}
	url, _ := params["url"].(string)
	return judgeForTab(call.Method, url)
}

func judgeForBrowser(method string) verdict {
	switch method {
	case "Target.getBrowserContexts", "Target.setDiscoverTargets", "Target.setAutoAttach":
		return ignore
	case "Browser.getVersion", "Target.createTarget", "Target.closeTarget", "Target.attachToTarget", "Target.detachFromTarget":
		return allow
	}
	return refuse
}

// judgeForTab keeps out what a page's session can do to the rest of the browser or to the sidecar's disk.
func judgeForTab(method, url string) verdict {
	switch method {
	case "Storage.clearDataForOrigin":
		// A new context has nothing to clear, and a session's data is not Lighthouse's to delete.
		return ignore
	case "Fetch.disable":
		return ignore
	case "Page.navigate", "Network.loadNetworkResource":
		// Lighthouse steps out to chrome://terms to try the back/forward cache.
		if strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://") || url == "about:blank" || url == "chrome://terms" {
			return allow
		}
		return refuse
	case "Browser.getVersion", "Storage.getUsageAndQuota", "Target.getTargetInfo", "Target.setAutoAttach", "Target.detachFromTarget",
		"WebMCP.enable", "WebMCP.disable":
		return allow
	case "DOM.setFileInputFiles", "Page.setDownloadBehavior":
		return refuse
	}
	domain, _, _ := strings.Cut(method, ".")
	if slices.Contains([]string{
		"Accessibility", "Animation", "Audits", "CSS", "DOM", "DOMDebugger", "DOMSnapshot", "Debugger", "Emulation", "IO", "Inspector",
		"Log", "Network", "Page", "Performance", "Profiler", "Runtime", "ServiceWorker", "Tracing",
	}, domain) {
		return allow
	}
	return refuse
}
