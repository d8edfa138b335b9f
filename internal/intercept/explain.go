package intercept

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

// Cause returns why a request failed where the browser's word for it only reflects our refusal
// or our failure to connect, and otherwise nil.
func (r *Reach) Cause(address, browserError string) error {
	ours := []string{
		"MULTIPLE_CONTENT_LENGTH", "TUNNEL_CONNECTION_FAILED", "BLOCKED_BY_CLIENT", "CONNECTION_FAILED", "CONNECTION_CLOSED", "CONNECTION_RESET",
		"PROXY_AUTH", "Establishing a tunnel", "closed before receiving a handshake", // as WebSockets put it
	}
	says := func(word string) bool { return strings.Contains(browserError, word) }
	switch {
	case says("PROXY_CONNECTION_FAILED"):
		return fault.New(fault.Navigation, "the browser cannot connect to its proxy (%s)", browserError).
			WithHint("check --proxy, and `vera-browser health`; `close` and `open` find the way afresh")
	case says("PROXY_CERTIFICATE_INVALID"):
		return fault.New(fault.Navigation, "the browser does not trust the proxy's certificate").
			WithHint("check the name in --proxy, and add its authority to the browser's machine")
	case says("ERR_SOCKS_"):
		return fault.New(fault.Navigation, "the proxy did not connect the browser (%s)", browserError).
			WithHint("check the URL and --proxy; on its own network the browser has no SOCKS credentials, so %s", dialBackHint)
	case says("ERR_INVALID_AUTH_CREDENTIALS"): // A whole Chrome's popup, whose first request was not paused.
		return fault.New(fault.Navigation, "the server asks for a login (HTTP 401)").WithHint("give it with --credentials USER:PASSWORD")
	case slices.ContainsFunc(ours, says):
		return r.gate.Cause(address)
	}
	return nil
}

// GateCause returns why we last refused a request for a URL or failed to connect it, or nil.
func (r *Reach) GateCause(address string) error { return r.gate.Cause(address) }

// Explain puts the true cause into a navigation's error, which may be nil. It returns any other error as it is.
func (r *Reach) Explain(tab *page.Tab, err error) error {
	if err == nil && tab.Main().Status() == http.StatusProxyAuthRequired { // The page is the proxy's own.
		if cause := r.gate.Cause(tab.URL()); cause != nil {
			return cannotLoad(tab.URL(), cause)
		}
	}
	if failed, ok := errors.AsType[*page.NavigationError](err); ok {
		if cause := r.Cause(failed.URL, failed.Reason); cause != nil {
			return cannotLoad(failed.URL, cause)
		}
		if failed.Reason == "net::ERR_ABORTED" && tab.Kind() == page.Listed {
			return fault.From(err).WithHint("it is a download or has no content; `download --list` gives a saved file's path, and `download --url URL` saves one directly")
		}
	}
	return err
}

func cannotLoad(address string, cause error) error {
	known := fault.From(cause)
	if known.Code == fault.Failed {
		known.Code = fault.Navigation
	}
	return fault.New(known.Code, "cannot load %.500s: %w", redact.URL(address), cause).WithHint("%s", known.Hint)
}
