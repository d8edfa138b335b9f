package target

import (
	"reflect"
	"slices"
	"strings"
)

// startsLocator tells Playwright's locator text from CSS, where no name is followed by a bracket.
func startsLocator(text string) bool {
	s := scanner{rest: text}
	s.skipReceiver()
	return s.word() != "" && strings.HasPrefix(s.rest, "(")
}

func (s *scanner) skipReceiver() {
	s.accept("await ")
	s.accept("page.")
}

// locator reads calls joined by dots and adds their steps to the chain so far.
func (p *parser) locator(steps []Step) []Step {
	p.skipReceiver()
	for {
		method := p.word()
		p.expect("(")
		steps = p.call(steps, method)
		p.accept(",")
		p.expect(")")
		if !p.accept(".") {
			return steps
		}
	}
}

func (p *parser) call(steps []Step, method string) []Step {
	switch method {
	case "getByRole":
		return append(steps, p.getByRole())
	case "getByText":
		return append(steps, Step{Kind: ByText, Match: p.textAndExact()})
	case "getByLabel":
		return append(steps, Step{Kind: ByLabel, Match: p.textAndExact()})
	case "getByPlaceholder":
		return append(steps, Step{Kind: ByAttribute, Value: "placeholder", Match: p.textAndExact()})
	case "getByAltText":
		return append(steps, Step{Kind: ByAttribute, Value: "alt", Match: p.textAndExact()})
	case "getByTitle":
		return append(steps, Step{Kind: ByAttribute, Value: "title", Match: p.textAndExact()})
	case "getByTestId":
		return append(steps, Step{Kind: ByAttribute, Value: "data-testid", Match: p.text(exactly)})
	case "locator":
		steps = append(steps, p.selectorOrLocator()...)
		if p.accept(",") {
			return p.filters(steps)
		}
		return steps
	case "frameLocator":
		return append(append(steps, p.selectorOrLocator()...), Step{Kind: EnterFrame})
	case "contentFrame":
		return append(steps, Step{Kind: EnterFrame})
	case "owner":
		if !endsInFrame(steps) {
			p.fail("owner() must follow frameLocator() or contentFrame()")
			return nil
		}
		return steps[:len(steps)-1]
	case "filter":
		return p.filters(steps)
	case "and", "or":
		return append(steps, Step{Kind: Kind(method), Inner: p.inner(steps)})
	case "first":
		return pick(steps, 0)
	case "last":
		return pick(steps, -1)
	case "nth":
		return pick(steps, p.integer())
	}
	p.fail("%s() does not find elements; a target only names them, and the command acts", shorten(method, 30))
	return nil
}

func endsInFrame(steps []Step) bool { return len(steps) > 0 && steps[len(steps)-1].Kind == EnterFrame }

// pick adds an nth step. After frameLocator() it chooses among the frames.
func pick(steps []Step, index int) []Step {
	at := len(steps)
	if endsInFrame(steps) {
		at--
	}
	return slices.Insert(steps, at, Step{Kind: Nth, Index: index})
}

func (p *parser) selectorOrLocator() []Step {
	if !p.sees(quotes) {
		return nested(p, func() []Step { return p.locator(nil) })
	}
	selector := p.quoted()
	parse := func() []Step { return within(p, selector, (*parser).chain) }
	if startsLocator(selector) {
		return nested(p, parse)
	}
	return parse()
}

// inner reads a locator that is an argument. It may repeat the way into the outer one's frame.
func (p *parser) inner(outer []Step) []Step {
	steps := nested(p, p.innerSteps)
	for end := len(outer); end > 0; end-- {
		if outer[end-1].Kind == EnterFrame && len(steps) > end && reflect.DeepEqual(steps[:end], outer[:end]) {
			return steps[end:]
		}
	}
	if len(steps) == 0 {
		p.fail("an inner locator is empty")
	}
	return steps
}

func (p *parser) innerSteps() []Step {
	if p.sees(quotes) {
		return within(p, p.quoted(), (*parser).chain)
	}
	return p.locator(nil)
}

func (p *parser) text(plain func(string) *Match) *Match {
	if p.sees("/") {
		return p.regexp()
	}
	return plain(p.quoted())
}

// options reads an object, if one follows; value reads the value of each key.
func (p *parser) options(value func(key string)) {
	if p.sees(")") {
		return
	}
	p.expect("{")
	for p.err == nil && !p.accept("}") {
		key := p.wordOrString()
		p.expect(":")
		value(key)
		if !p.sees("}") {
			p.expect(",")
		}
	}
}

func (p *parser) textAndExact() *Match {
	match, exact := p.text(loosely), false
	if p.accept(",") {
		p.options(func(key string) {
			if key != "exact" {
				p.fail("%q is not an option here; exact is the only one", key)
			}
			exact = p.boolean()
		})
	}
	return tightened(match, exact)
}

func tightened(match *Match, exact bool) *Match {
	if exact && match != nil && match.Mode != Regexp {
		return exactly(match.Text)
	}
	return match
}

func (p *parser) getByRole() Step {
	step, exact := p.roleStep(p.quoted()), false
	if !p.accept(",") {
		return step
	}
	p.options(func(key string) {
		switch key {
		case "name":
			step.Match = p.text(loosely)
		case "exact":
			exact = p.boolean()
		case "includeHidden":
			step.IncludeHidden = p.boolean()
		default:
			p.setState(&step, key, p.wordOrString())
		}
	})
	step.Match = tightened(step.Match, exact)
	return step
}

func (p *parser) filters(steps []Step) []Step {
	p.options(func(key string) {
		switch key {
		case "hasText", "hasNotText":
			steps = append(steps, Step{Kind: HasText, Match: p.text(loosely), Not: key == "hasNotText"})
		case "has", "hasNot":
			steps = append(steps, Step{Kind: Has, Inner: p.inner(steps), Not: key == "hasNot"})
		case "visible":
			steps = append(steps, Step{Kind: Visible, Not: !p.boolean()})
		default:
			p.fail("%q is not a filter; there are has, hasNot, hasText, hasNotText and visible", key)
		}
	})
	if len(steps) == 0 {
		p.fail("there is nothing to filter yet")
	}
	return steps
}
