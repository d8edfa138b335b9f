package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	maxAttempts    = 4
	firstWait      = 500 * time.Millisecond
	longestWait    = 2 * time.Minute
	maxAnswerBytes = 8 << 20
	// unstated is the wait of a response without Retry-After.
	unstated time.Duration = -1
)

// statusError is a response other than a success.
type statusError struct {
	status int
	wait   time.Duration
	// final is set where the status suggests trying again, but that cannot help.
	final bool
	cause *fault.Error
}

func (e *statusError) Error() string { return e.cause.Error() }
func (e *statusError) Unwrap() error { return e.cause }

func (e *Endpoint) post(ctx context.Context, path, contentType string, body []byte) (answer gjson.Result, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Content-Type", contentType)
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	// A redirect would take the page to a place that the user has not named.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return answer, fault.New(fault.ModelFailed, "cannot reach the model at %s: %w", e.base.Host, failure.Err).WithHint("check %s", urlVariable)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	switch {
	case err != nil:
		return answer, fault.New(fault.ModelFailed, "the answer of %s broke off: %w", e.base.Host, err).WithHint("try again")
	case len(data) > maxAnswerBytes:
		return answer, fault.New(fault.TooLarge, "the answer of %s is over %d MB", e.base.Host, maxAnswerBytes>>20).WithHint("ask for less")
	case response.StatusCode/100 != 2:
		return gjson.ParseBytes(data), e.refused(response, string(data))
	case !gjson.ValidBytes(data):
		return answer, fault.New(fault.ModelFailed, "the answer of %s is not JSON: %s", e.base.Host, e.complaint(string(data))).
			WithHint("check that %s is an OpenAI-compatible API", urlVariable)
	}
	return gjson.ParseBytes(data), nil
}

func (e *Endpoint) refused(response *http.Response, body string) error {
	status, noCredit := response.StatusCode, gjson.Get(body, "error.code").Str == "insufficient_quota"
	hint := "check " + nameVariable + " and " + urlVariable + "; pictures need a model with vision"
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		hint = "check " + keyVariable
	case status == http.StatusPaymentRequired || noCredit:
		hint = "check the account's balance"
	case isTransient(status):
		hint = "try again later"
	}
	return &statusError{
		status: status, wait: retryAfter(response.Header.Get("Retry-After")), final: noCredit,
		cause: fault.New(fault.ModelFailed, "%s answered HTTP %d: %s", e.base.Host, status, e.complaint(body)).WithHint("%s", hint),
	}
}

// complaint is the gist of a body, without the key, which some providers echo.
func (e *Endpoint) complaint(body string) string {
	text := cmp.Or(gjson.Get(body, "error.message").Str, body, "nothing")
	if e.key != "" {
		text = strings.ReplaceAll(text, e.key, "***")
	}
	return strings.Join(strings.Fields(fmt.Sprintf("%.300s", text)), " ")
}

func isTransient(status int) bool { return status == http.StatusTooManyRequests || status/100 == 5 }

// retryAfter reads seconds or an HTTP date.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 1e6) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return unstated
}

// retry repeats an attempt after a 429 or a 5xx, and fails at once where the wait would outlast ctx.
func retry(ctx context.Context, attempt func() error) error {
	waits := backoff.NewExponentialBackOff(backoff.WithInitialInterval(firstWait), backoff.WithMultiplier(2))
	for count := 1; ; count++ {
		err := attempt()
		failure, ok := errors.AsType[*statusError](err)
		if !ok || failure.final || !isTransient(failure.status) {
			return err
		}
		if count == maxAttempts {
			return fmt.Errorf("after %d attempts: %w", count, err)
		}
		wait := failure.wait
		if wait == unstated {
			wait = waits.NextBackOff()
		}
		if end, bounded := ctx.Deadline(); wait > longestWait || bounded && wait > time.Until(end) {
			return failure.cause.WithHint("try again in %s", wait.Round(time.Second))
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
}
