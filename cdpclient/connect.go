package cdpclient

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v4"
)

const (
	// retryFor rides out a sidecar's restart, yet reports a dead one soon.
	retryFor = 2 * time.Second
	// attemptLimit tells a frozen sidecar from a slow one. A hosted browser starts on demand and has no such limit.
	attemptLimit = 8 * time.Second
	// headStart is how long one browser is tried alone before the next joins in.
	headStart = 500 * time.Millisecond
)

// Config says which browser to use.
type Config struct {
	// URL lists endpoints, as ParseEndpoints reads them. Where it is empty, a local Chrome is launched.
	URL string
	// Headers go with discovery and the upgrade, each as "Name: value".
	Headers []string
	// Chrome is the local executable. By default it is looked for.
	Chrome string
	// NoSandbox turns the local Chrome's sandbox off, as is always done for root.
	NoSandbox bool
}

// Connect returns a connection to one healthy browser of cfg, picked at random.
func Connect(ctx context.Context, cfg Config) (*Conn, error) {
	if cfg.URL == "" {
		return launch(ctx, cfg)
	}
	endpoints, err := ParseEndpoints(cfg.URL)
	if err != nil {
		return nil, err
	}
	header, err := ParseHeaders(cfg.Headers)
	if err != nil {
		return nil, err
	}
	var conn *Conn
	err = Retry(ctx, retryFor, func() (err error) {
		conn, err = dialAny(ctx, endpoints, header)
		if refusal, ok := errors.AsType[statusError](err); ok && refusal.status < http.StatusInternalServerError {
			return backoff.Permanent(err)
		}
		return err
	})
	return conn, err
}

// Retry calls attempt, with growing pauses, until it succeeds or limit has passed.
// It returns the last attempt's own error, also where ctx ends.
func Retry(ctx context.Context, limit time.Duration, attempt func() error) error {
	pauses := backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(25*time.Millisecond), backoff.WithMaxInterval(400*time.Millisecond), backoff.WithMaxElapsedTime(limit))
	var last error
	err := backoff.RetryNotify(attempt, backoff.WithContext(pauses, ctx), func(err error, _ time.Duration) { last = err })
	if err != nil && err == ctx.Err() && last != nil { //nolint:errorlint // only backoff's bare error hides the cause
		return last
	}
	return err
}

func dialAny(ctx context.Context, endpoints []Endpoint, header http.Header) (*Conn, error) {
	return race(ctx, endpoints, func(ctx context.Context, endpoint Endpoint) (*Conn, error) {
		if !endpoint.TLS {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, attemptLimit)
			defer cancel()
		}
		addresses, err := endpoint.Resolve(ctx)
		if err != nil {
			return nil, err
		}
		return race(ctx, addresses, func(ctx context.Context, address Address) (*Conn, error) {
			return address.Dial(ctx, header, nil)
		})
	})
}

// race tries the candidates in random order, each with a head start, and keeps the first to connect.
func race[T any](ctx context.Context, candidates []T, dial func(context.Context, T) (*Conn, error)) (winner *Conn, err error) {
	type outcome struct {
		conn *Conn
		err  error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcomes := make(chan outcome)
	waiting := rand.Perm(len(candidates))
	for running := 0; running+len(waiting) > 0; {
		var next <-chan time.Time
		if len(waiting) > 0 {
			candidate := candidates[waiting[0]]
			waiting, next = waiting[1:], time.After(headStart)
			running++
			go func() {
				conn, err := dial(ctx, candidate)
				outcomes <- outcome{conn, err}
			}()
		}
		select {
		case <-next:
		case o := <-outcomes:
			running--
			switch {
			case o.err != nil:
				err = o.err
			case winner != nil:
				_ = o.conn.Close()
			default:
				winner, waiting = o.conn, nil
				cancel()
			}
		}
	}
	if winner != nil {
		return winner, nil
	}
	return nil, err
}
