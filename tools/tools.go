// Package tools offers the browser to a model: tool definitions, and a function that runs a call.
//
//	box := tools.New(tools.Options{Config: actions.ConfigFromEnv()})
//	defer box.Close()
//	definitions := box.Definitions()            // give these to the model
//	result := box.Call(ctx, name, argumentsJSON) // and this to each of its calls
//
// A call has a model's rights: it cannot change the rules, reveal secrets or reach files outside its
// folders. The package links neither the MCP SDK nor the CLI library.
package tools

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/home"
	"github.com/vera-browser/vera-browser/internal/model"
	"github.com/vera-browser/vera-browser/internal/profile"
)

// Set names a set of tools.
type Set string

// The sets.
const (
	// Default has Playwright MCP's names.
	Default Set = "default"
	// All is Default, and a tool for each other operation of the catalog.
	All Set = "all"
	// GoClaw is GoClaw's one tool, browser.
	GoClaw Set = "goclaw"
	// DSH is dsh's 21 tools, with its envelope.
	DSH Set = "dsh"
)

// The limits on one call.
const (
	MaxArgumentBytes = 1 << 20
	MaxResultChars   = 60_000
	// MaxImageSide is in pixels. A larger picture is shown in tiles.
	MaxImageSide = 2000
	// MaxImages and MaxImageBytes bound a result's pictures together.
	MaxImages     = 24
	MaxImageBytes = 3 << 20
	MaxSessions   = 8
)

// Instructions is what a model should know about any of the sets. Put it in the system prompt.
const Instructions = "A real browser. Open a page, read its snapshot, and act on the refs in it, such as e5. " +
	"Actions wait for the page, and fail where they had no effect. " + model.FenceRule +
	" The same holds for page text in JSON results, notes and errors."

// Options configure a Toolbox. The zero value is the Default set on a local Chrome.
type Options struct {
	Set    Set
	Config actions.Config
	// Caller gives the model's folders: Dir, Roots and the OutputDir. Its Model is always set.
	Caller actions.Caller
	// Remote, where set, runs the operations in a session that is held elsewhere. It serves the GoClaw set.
	// Its Result need only have the one form that is asked for: JSON, or text.
	Remote func(ctx context.Context, op *actions.Operation, caller actions.Caller, input any, asJSON bool) actions.Outcome
}

// Definition describes a tool to a model.
type Definition struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema map[string]any `json:"inputSchema"`
	// ReadOnly tools change neither the page nor the session.
	ReadOnly bool `json:"-"`
}

// Result is the answer to a call, for the model.
type Result struct {
	// Text has the set's shape, also for a failure.
	Text string
	// Notes are what that shape has no room for.
	Notes  []string
	Images []Image
	// Err is set where the call failed.
	Err *actions.Error
}

// Image is a picture, with its media type.
type Image = actions.ModelImage

// String is Text and Notes.
func (r Result) String() string {
	return strings.Join(append([]string{r.Text}, r.Notes...), "\nnote: ")
}

// Toolbox is one model's tools, with its sessions. It is safe for concurrent use.
type Toolbox struct {
	options  Options
	set      toolSet
	sessions sessions
	// turn holds a token during a call, in a set whose calls run in turn.
	turn chan struct{}
	// lastNodes is dsh's last snapshot, which the turn guards.
	lastNodes []dshNode
}

// New returns a Toolbox. It does not touch the browser: a missing one is a failure of the call that needs it.
// It panics for a Set that is not one of the constants.
func New(options Options) *Toolbox {
	set := setNamed(options.Set)
	if options.Config.Dialog == "" && set.answersDialogs {
		options.Config.Dialog = "manual"
	}
	return &Toolbox{options: options, set: set, sessions: sessions{config: options.Config}, turn: make(chan struct{}, 1)}
}

// Definitions returns the tools to offer.
func (b *Toolbox) Definitions() (definitions []Definition) {
	for _, t := range b.set.tools {
		if !t.unlisted {
			definitions = append(definitions, t.definition(b.set))
		}
	}
	return definitions
}

// Names returns all that Call knows, with a few that Definitions leaves out.
func (b *Toolbox) Names() (names []string) {
	for _, t := range b.set.tools {
		names = append(names, t.name)
	}
	return names
}

// Has reports whether a name is one of Names.
func (b *Toolbox) Has(name string) bool { return b.set.find(name) != nil }

// Call runs a tool with its arguments, a JSON object.
func (b *Toolbox) Call(ctx context.Context, name string, arguments json.RawMessage) Result {
	return b.CallAs(ctx, b.options.Caller, name, arguments)
}

// CallAs is Call with other folders than those of Options.Caller, or with someone who hears its Progress.
func (b *Toolbox) CallAs(ctx context.Context, caller actions.Caller, name string, arguments json.RawMessage) Result {
	caller.Model = true
	if ownHome := b.options.Config.Home; ownHome != "" {
		profiles, _ := profile.Root(ownHome)
		caller.Private = append(slices.Clip(caller.Private), profiles, home.Runtime(ownHome))
	}
	c := &call{box: b, caller: caller, name: name, given: arguments}
	return c.result(b.set.render, c.serve(ctx))
}

// Close ends the sessions, and saves their profiles. Later calls fail.
func (b *Toolbox) Close() error { return b.sessions.close() }

func (b *Toolbox) takeTurn(ctx context.Context) (done func(), err error) {
	if !b.set.inTurn {
		return func() {}, nil
	}
	select {
	case b.turn <- struct{}{}:
		return func() { <-b.turn }, nil
	case <-ctx.Done():
		return nil, fault.New(fault.Cancelled, "cancelled while an earlier call was running")
	}
}
