package actions

// Common is part of the input of every operation that uses the browser.
type Common struct {
	Tab     string   `json:"tab,omitempty" help:"another tab than the current one, such as t2"`
	Timeout Duration `json:"timeout,omitempty" help:"the bound on the whole command: 30s to navigate, capture or evaluate, 10s to act; 0 for none"`
	Settle  Duration `json:"settle,omitempty" env:"SETTLE" help:"the longest wait for a page that does not settle (default 6s)"`
	Dialog  string   `json:"dialog,omitempty" env:"DIALOG" enum:"dismiss,accept,manual" help:"how this command's dialogs are answered (default dismiss)"`
	Reveal  bool     `json:"reveal,omitempty" shell:"only" help:"show passwords, cookie values and tokens"`
}

func (c *Common) common() *Common { return c }

// Waiting says when a page counts as ready.
type Waiting struct {
	WaitFor   string `json:"waitFor,omitempty" help:"wait for the DOM and for this target to be visible, instead of for the page to settle"`
	WaitUntil string `json:"waitUntil,omitempty" enum:"commit,domcontentloaded,load,networkidle,settled" help:"when a navigation is over (default settled)"`
}

// Visit is part of the input of an operation that observes. With a URL it looks at that page in a
// passing tab and leaves nothing behind; without one, at the session's current tab.
type Visit struct {
	URL   string `json:"url,omitempty" arg:"URL" help:"the page, or the path of an HTML file; by default the current tab"`
	Fresh bool   `json:"fresh,omitempty" help:"use a throwaway context, without the running session's login"`
	Waiting
	Emulation
}

// passing reports whether the call brings its own page, and whether it shuns the session.
func (v *Visit) passing() (passing, fresh bool) { return v.URL != "", v.Fresh }

// Report is part of every result.
type Report struct {
	// Notes say what a user should know beside the result: a cut, or a wait that was given up.
	Notes []string `json:"-"`
}

func (r *Report) setNotes(notes []string) { r.Notes = notes }

// Result is an operation's result. Its String is what the CLI prints, and its JSON the envelope's value.
// A result that made images also has a method Pictures() []string, with their paths.
type Result interface{ String() string }
