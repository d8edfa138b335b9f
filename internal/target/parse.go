package target

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const spellings = `write a ref (e12), CSS (#save), text=Sign in, role=button[name="Save"], label=Email, ` +
	`a chain (li >> nth=2) or getByRole('button', {name: 'Save'})`

// Parse returns the plan for a target, or a usage error.
func Parse(source string) (Plan, error) {
	source = strings.TrimSpace(source)
	steps, err := parseWhole(source)
	if err != nil {
		return Plan{}, Invalid(source, err.Error())
	}
	return Plan{Source: source, Steps: steps}, nil
}

// ParseOptional is Parse, but for an empty target it returns the zero Plan.
func ParseOptional(source string) (Plan, error) {
	if source == "" {
		return Plan{}, nil
	}
	return Parse(source)
}

// Invalid returns the error for a target that cannot be understood.
func Invalid(source, why string) error {
	return fault.New(fault.Usage, "the target %q is not valid: %s", shorten(source, 120), why).WithHint("%s", spellings)
}

func parseWhole(source string) ([]Step, error) {
	switch {
	case len(source) > MaxBytes:
		return nil, fmt.Errorf("it is longer than %d bytes", MaxBytes)
	case !utf8.ValidString(source):
		return nil, errors.New("it is not UTF-8")
	}
	p := parser{scanner: scanner{rest: source}, level: 1}
	steps := p.chain()
	if p.err == nil && p.check(steps, true) > MaxSteps {
		p.fail("it has more than %d steps in all", MaxSteps)
	}
	if p.err == nil && steps[len(steps)-1].Kind == EnterFrame {
		steps = append(steps, Step{Kind: ByCSS, CSS: []Selector{{{Combinator: " ", Native: ":root"}}}})
	}
	return steps, p.err
}

type parser struct {
	scanner
	level int
}

// within parses another text, such as the argument of locator(), and takes over its error.
func within[T any](p *parser, text string, parse func(*parser) T) T {
	inner := parser{scanner: scanner{rest: text}, level: p.level}
	result := parse(&inner)
	if !inner.atEnd() {
		inner.expected("the end")
	}
	if inner.err != nil {
		p.fail("%w", inner.err)
	}
	return result
}

// nested runs parse one level down.
func nested[T any](p *parser, parse func() T) (result T) {
	if p.level == MaxLevels {
		p.fail("it is nested more than %d levels deep", MaxLevels)
		return result
	}
	p.level++
	defer func() { p.level-- }()
	return parse()
}

// check applies the rules that hold for whole chains, and counts their steps.
func (p *parser) check(steps []Step, outermost bool) int {
	if len(steps) > MaxChainSteps {
		p.fail("a chain has more than %d steps", MaxChainSteps)
	}
	count := len(steps)
	for i, step := range steps {
		switch {
		case step.Kind == ByRef && (i > 0 || !outermost):
			p.fail("a ref can only be the first step")
		case step.Kind == EnterFrame && !outermost:
			p.fail("an inner locator cannot enter another frame")
		case i == 0 && !step.searches():
			p.fail("it starts with a filter, and there is nothing to filter yet")
		}
		count += p.check(step.Inner, false)
	}
	return count
}

func (s Step) searches() bool {
	switch s.Kind {
	case ByRef, ByCSS, ByXPath, ByText, ByRole, ByLabel, ByAttribute, ByChain:
		return true
	}
	return false
}

func (p *parser) chain() []Step {
	var steps []Step
	for {
		if p.atEnd() || strings.HasPrefix(p.rest, ">>") {
			p.fail("it is empty, or has an empty step")
			return nil
		}
		if startsLocator(p.rest) {
			steps = p.locator(steps)
			p.accept(";")
		} else {
			steps = append(steps, p.part())
		}
		if p.atEnd() {
			return steps
		}
		p.expect(">>")
	}
}

// part reads one step that is not locator text.
func (p *parser) part() Step {
	start := p.rest
	if engine := p.word(); engine != "" && p.accept("=") {
		return p.engine(strings.ToLower(engine))
	}
	p.rest = start
	if p.sees(`"'`) {
		return p.engine("text")
	}
	body := p.balancedPart()
	if ref, ok := refNumber(body); ok {
		return Step{Kind: ByRef, Ref: ref}
	}
	if path := strings.TrimLeft(body, "("); strings.HasPrefix(path, "/") || strings.HasPrefix(path, "..") || strings.HasPrefix(path, "./") {
		return Step{Kind: ByXPath, Value: body}
	}
	return Step{Kind: ByCSS, CSS: within(p, body, (*parser).selectorList)}
}

func (p *parser) balancedPart() string {
	end := balancedEnd(p.rest, func(rest string) bool { return strings.HasPrefix(rest, ">>") })
	body := p.rest[:end]
	p.rest = p.rest[end:]
	return strings.TrimSpace(body)
}

// refNumber reads e12, @e12 and [ref=e12], which is how a snapshot shows it.
func refNumber(text string) (int, bool) {
	if inner, ok := strings.CutPrefix(text, "[ref="); ok {
		text = strings.TrimSuffix(inner, "]")
	}
	digits, ok := strings.CutPrefix(strings.TrimPrefix(text, "@"), "e")
	n, err := strconv.ParseUint(digits, 10, 31)
	return int(n), ok && err == nil && n > 0
}

func (p *parser) engine(name string) Step {
	if p.atEnd() || strings.HasPrefix(p.rest, ">>") {
		p.fail("%s= has no value", name)
	}
	switch name {
	case "ref", "aria-ref":
		body := p.balancedPart()
		ref, ok := refNumber(body)
		if !ok {
			p.fail("%q is not a ref such as e12", shorten(body, 20))
		}
		return Step{Kind: ByRef, Ref: ref}
	case "css":
		return Step{Kind: ByCSS, CSS: within(p, p.balancedPart(), (*parser).selectorList)}
	case "xpath":
		return Step{Kind: ByXPath, Value: p.balancedPart()}
	case "text":
		return Step{Kind: ByText, Match: p.engineValue(loosely, OwnText)}
	case "label":
		return Step{Kind: ByLabel, Match: p.engineValue(loosely, Equals)}
	case "placeholder", "alt", "title":
		return Step{Kind: ByAttribute, Value: name, Match: p.engineValue(loosely, Equals)}
	case "testid":
		return Step{Kind: ByAttribute, Value: "data-testid", Match: p.engineValue(exactly, Equals)}
	case "id", "name", "data-testid", "data-test-id", "data-test":
		return Step{Kind: ByAttribute, Value: name, Match: p.engineValue(exactly, Equals)}
	case "role":
		return p.role()
	case "nth":
		return Step{Kind: Nth, Index: p.integer()}
	case "visible":
		return Step{Kind: Visible, Not: !p.boolean()}
	}
	p.fail("%s= is not a way to find elements", shorten(name, 20))
	return Step{}
}

// engineValue reads a quoted string, a regular expression or bare text. What only begins like
// the first two, as in text=/usr/bin, is bare text.
func (p *parser) engineValue(bare func(string) *Match, quotedMode Mode) *Match {
	trial := p.scanner
	var match *Match
	if trial.sees("/") {
		match = trial.regexp()
	} else {
		match = &Match{Mode: quotedMode, Text: trial.quoted()}
	}
	if trial.err == nil && (trial.atEnd() || strings.HasPrefix(trial.rest, ">>")) {
		p.scanner = trial
		return match
	}
	text, _, _ := strings.Cut(p.rest, ">>")
	p.rest = p.rest[len(text):]
	return bare(strings.TrimSpace(text))
}

func (p *parser) boolean() bool {
	word := p.word()
	if word != "true" && word != "false" {
		p.fail("%q is neither true nor false", shorten(word+p.rest, 20))
	}
	return word == "true"
}
