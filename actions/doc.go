// Package actions is vera-browser's Go API, and the one place where its operations are declared.
//
// A [Session] is one isolated browser context. It connects on first use:
//
//	s := actions.New(actions.ConfigFromEnv())
//	defer s.Close()
//	shot, err := s.Screenshot(ctx, actions.ScreenshotInput{Visit: actions.Visit{URL: "localhost:5173"}})
//
// Each operation is a method with an input and a result struct, whose zero values are the defaults.
// Every failure is an [*Error]. [Catalog] lists the same operations as data, for front ends.
package actions

import "github.com/vera-browser/vera-browser/internal/fault"

// Error is a failure: a stable Code, a Message that says what failed and why, and a Hint with the next step.
type Error = fault.Error

// Code names a kind of failure, such as "timeout". The reference page lists them.
type Code = fault.Code
