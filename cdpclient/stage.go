package cdpclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// Stage is one step on the way to a working browser.
type Stage string

// The stages, in order. A local Chrome has StageLaunch in place of the first four.
const (
	StageName      Stage = "name"
	StageConnect   Stage = "connect"
	StageDiscovery Stage = "discovery"
	StageSocket    Stage = "socket"
	StageLaunch    Stage = "launch"
	StageRender    Stage = "render"
)

// StageError is the failure of one stage. It is found with errors.As.
type StageError struct {
	Stage Stage
	Cause error
}

func (e *StageError) Error() string { return fmt.Sprintf("%s failed: %v", e.Stage, e.Cause) }

func (e *StageError) Unwrap() error { return e.Cause }

// statusError is an answer from a server that is up, which asking again will not change.
type statusError struct{ status int }

func (e statusError) Error() string { return fmt.Sprintf("the server answered HTTP %d", e.status) }

func unreachable(ctx context.Context, browser string, stage Stage, cause error) error {
	code := fault.BrowserUnreachable
	hint := "start the sidecar (docker compose -f docker-compose.browser.yml up --wait), or correct --browser-url"
	switch {
	case stage == StageName:
		hint = "the name resolves only on the sidecar's own network: run there, or correct --browser-url"
	case stage != StageConnect && ctx.Err() != nil:
		code, cause = fault.BrowserUnresponsive, errors.New("no answer in time")
		hint = "the browser is frozen or overloaded: restart the sidecar"
	case errors.As(cause, new(*tls.CertificateVerificationError)):
		hint = "SSL_CERT_FILE names a file with the certificate or its authority"
	case errors.As(cause, new(statusError)):
		hint = "check that --browser-url is a Chrome debugging port, and its token or --browser-header"
	}
	return fault.New(code, "cannot reach the browser at %s: %w", browser, &StageError{stage, cause}).WithHint("%s", hint)
}
