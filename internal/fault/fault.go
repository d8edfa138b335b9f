// Package fault is the one error type that reaches users: a code for programs, a message
// that says what failed and why, and a hint that names the next step.
package fault

import (
	"errors"
	"fmt"
)

// Error is a failure that a user can act on.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	cause   error
}

// New formats a message as fmt.Errorf does, %w included.
func New(code Code, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: cause.Error(), cause: cause}
}

// WithHint returns a copy of e that carries the next step.
func (e *Error) WithHint(format string, args ...any) *Error {
	hinted := *e
	hinted.Hint = fmt.Sprintf(format, args...)
	return &hinted
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.cause }

// From returns err as an Error, with the code and hint of the first Error that it wraps
// and the whole of its message.
func From(err error) *Error {
	if inner, ok := errors.AsType[*Error](err); ok {
		return &Error{Code: inner.Code, Message: err.Error(), Hint: inner.Hint, cause: err}
	}
	return &Error{Code: Failed, Message: err.Error(), cause: err}
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	inner, ok := errors.AsType[*Error](err)
	return ok && inner.Code == code
}
