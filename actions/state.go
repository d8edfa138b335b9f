package actions

import (
	"context"
	"fmt"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/profile"
)

// StateResult says what a state file was given or has given.
type StateResult struct {
	Path    string `json:"path"`
	Cookies int    `json:"cookies"`
	// Origins counts those with local storage or IndexedDB.
	Origins int `json:"origins"`
	Report

	loaded bool
}

func (r StateResult) String() string {
	if r.loaded {
		return fmt.Sprintf("loaded cookies: %d, origins: %d", r.Cookies, r.Origins)
	}
	return r.Path
}

// SaveStateInput is the input of SaveState.
type SaveStateInput struct {
	File string `json:"file" arg:"FILE" path:"out" help:"the file to write, which only you can read"`
	Common
}

// SaveState writes the session's cookies, local storage and IndexedDB in Playwright's storageState format.
func (s *Session) SaveState(ctx context.Context, in SaveStateInput) (StateResult, error) {
	return stateSaveOp().call(ctx, s, in)
}

func stateSaveOp() declaration[SaveStateInput, StateResult] {
	return declaration[SaveStateInput, StateResult]{
		Spec: Spec{
			Name: "state save", Group: "Session", Timeout: loadTimeout, ShellOnly: true, // the file holds the secrets unmasked
			Summary: "Save cookies, local storage and IndexedDB as a Playwright storageState file", Examples: []string{"state save auth.json"},
		},
		handle: func(ctx context.Context, c *call, in *SaveStateInput) (StateResult, error) {
			browser, err := c.running(ctx)
			if err != nil {
				return StateResult{}, err
			}
			state, notes, err := profile.Capture(ctx, browser)
			if err != nil {
				return StateResult{}, err
			}
			if c.noteAll(notes); len(state.Cookies)+len(state.Origins) == 0 {
				c.note("the session has no cookies or storage, so the file holds no login")
			}
			return StateResult{Path: in.File, Cookies: len(state.Cookies), Origins: len(state.Origins)}, profile.WriteFile(in.File, state)
		},
	}
}

// LoadStateInput is the input of LoadState.
type LoadStateInput struct {
	File string `json:"file" arg:"FILE" path:"in" help:"a file from 'state save' or from Playwright's storageState"`
	Common
}

// LoadState adds a storageState file's content to the session's.
func (s *Session) LoadState(ctx context.Context, in LoadStateInput) (StateResult, error) {
	return stateLoadOp().call(ctx, s, in)
}

func stateLoadOp() declaration[LoadStateInput, StateResult] {
	return declaration[LoadStateInput, StateResult]{
		Spec: Spec{
			Name: "state load", Group: "Session", Scope: StartsSession, Timeout: loadTimeout,
			Summary: "Add a storageState file's cookies and storage to the session's", Examples: []string{"state load auth.json"},
		},
		handle: func(ctx context.Context, c *call, in *LoadStateInput) (StateResult, error) {
			state, err := profile.ReadFile(in.File)
			if err != nil {
				return StateResult{}, err
			}
			browser, err := c.started(ctx)
			if err != nil {
				return StateResult{}, err
			}
			loaded, err := profile.Load(ctx, browser, state)
			if c.noteAll(loaded.Notes); err == nil && loaded.Cookies+loaded.Origins == 0 && len(state.Cookies) > 0 {
				err = fault.New(fault.NoEffect, "none of the cookies in %s could be set", in.File).WithHint("log in again and save a new file")
			}
			return StateResult{Path: in.File, Cookies: loaded.Cookies, Origins: loaded.Origins, loaded: true}, err
		},
	}
}
