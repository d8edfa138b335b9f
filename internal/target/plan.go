// Package target turns every spelling of a target (a ref, CSS, engine=value, a chain, or
// Playwright's locator text) into one plan. Plans are data: nothing that a caller wrote is run.
package target

// The limits on a target.
const (
	MaxChainSteps = 24
	MaxLevels     = 6
	MaxSteps      = 128
	MaxBytes      = 16 << 10
)

// Plan says how to find elements. The zero Plan stands for no target.
type Plan struct {
	Source string
	Steps  []Step
}

// String returns the target as the caller spelled it.
func (p Plan) String() string { return p.Source }

// IsZero reports whether the plan names nothing.
func (p Plan) IsZero() bool { return len(p.Steps) == 0 }

// Ref returns the number of the ref that the plan starts from, or 0.
func (p Plan) Ref() int {
	if p.IsZero() {
		return 0
	}
	return p.Steps[0].Ref
}

// Kind is what a step does with the elements of the step before.
type Kind string

// Steps that search inside the elements.
const (
	ByRef       Kind = "ref"
	ByCSS       Kind = "css"
	ByXPath     Kind = "xpath"
	ByText      Kind = "text"
	ByRole      Kind = "role"
	ByLabel     Kind = "label"
	ByAttribute Kind = "attribute"
	// ByChain runs its Inner steps afresh in each element, so that an nth among them counts in each.
	ByChain Kind = "chain"
)

// Steps that narrow or widen the set.
const (
	Nth     Kind = "nth"
	Visible Kind = "visible"
	HasText Kind = "hasText"
	Has     Kind = "has"
	And     Kind = "and"
	Or      Kind = "or"
	// EnterFrame demands that the one element be a frame, and goes on in its document.
	EnterFrame Kind = "frame"
)

// Step is one link of a chain, in the form that the page script reads.
type Step struct {
	Kind  Kind       `json:"kind"`
	Ref   int        `json:"ref,omitempty"`
	CSS   []Selector `json:"css,omitempty"`
	Value string     `json:"value,omitempty"` // the role, the attribute's name or the XPath
	Match *Match     `json:"match,omitempty"`
	// Description tests a role's accessible description.
	Description *Match `json:"description,omitempty"`
	// States holds the wanted checked, disabled, expanded, level, pressed and selected of a role.
	States        map[string]string `json:"states,omitempty"`
	IncludeHidden bool              `json:"includeHidden,omitempty"`
	Index         int               `json:"index,omitempty"` // from the end where negative
	Not           bool              `json:"not,omitempty"`   // inverts Visible, HasText and Has
	Inner         []Step            `json:"inner,omitempty"`
}

// Mode is how a Match compares.
type Mode string

// The modes.
const (
	Contains Mode = "contains"
	Equals   Mode = "equals"
	Prefix   Mode = "prefix"
	Suffix   Mode = "suffix"
	// OwnText wants one of the element's own text nodes to be equal, whatever its children hold.
	OwnText Mode = "own"
	Regexp  Mode = "regexp"
)

// Match is a test of a text.
type Match struct {
	Mode       Mode   `json:"mode"`
	Text       string `json:"text"`
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	Flags      string `json:"flags,omitempty"` // of a regular expression, which is JavaScript's
}

// Selector is one of a CSS selector list's members, from left to right.
type Selector []Compound

// Compound is the part of a selector between two combinators.
type Compound struct {
	// Combinator links it to the compound before, or to the scope: " ", ">", "+" or "~".
	Combinator string   `json:"combinator"`
	Native     string   `json:"native"` // what the browser can match by itself
	Scope      bool     `json:"scope,omitempty"`
	Pseudos    []Pseudo `json:"pseudos,omitempty"`
}

// Pseudo is a pseudo-class that the browser lacks, or does not carry through shadow roots.
type Pseudo struct {
	Name  string     `json:"name"` // visible, has-text, text, has, is, not or nth-match
	Match *Match     `json:"match,omitempty"`
	CSS   []Selector `json:"css,omitempty"`
	Index int        `json:"index,omitempty"`
}

func loosely(text string) *Match { return &Match{Mode: Contains, Text: text, IgnoreCase: true} }

func exactly(text string) *Match { return &Match{Mode: Equals, Text: text} }
