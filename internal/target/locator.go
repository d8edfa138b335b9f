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
		if p.sees(quotes) {
			steps = append(steps, p.selectorArgument()...)
		} else {
			steps = inside(steps, p.locatorArgument())
		}
		if p.accept(",") {
			return p.filters(steps)
		}
		return steps
	case "within":
		if len(steps) == 0 {
			p.fail("within() must follow a locator")
		}
		return inside(p.locatorArgument(), steps)
	case "frameLocator":
		if p.sees(")") {
			p.fail("frameLocator() needs the frame's selector; a ref from a snapshot works in any frame")
		}
		return append(append(steps, p.selectorArgument()...), Step{Kind: EnterFrame})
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
	case "visible":
		return append(steps, Step{Kind: Visible})
	case "describe":
		if p.quoted(); len(steps) == 0 {
			p.fail("describe() must follow a locator")
		}
		return steps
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

// inside searches for one locator in each match of another. Only steps that look at the whole set need a chain of their own.
func inside(outer, inner []Step) []Step {
	inner = pastSharedFrame(outer, inner)
	if len(outer) > 0 && slices.ContainsFunc(inner, func(s Step) bool { return s.Kind == Nth || s.Kind == And || s.Kind == Or }) {
		return append(outer, Step{Kind: ByChain, Inner: inner})
	}
	return append(outer, inner...)
}

func (p *parser) locatorArgument() []Step {
	return nested(p, func() []Step { return p.locator(nil) })
}

func (p *parser) selectorArgument() []Step {
	selector := p.quoted()
	parse := func() []Step { return within(p, selector, (*parser).chain) }
	if startsLocator(selector) {
		return nested(p, parse)
	}
	return parse()
}

// inner reads the locator of a filter, and() or or().
func (p *parser) inner(outer []Step) []Step {
	steps := pastSharedFrame(outer, nested(p, p.innerSteps))
	if len(steps) == 0 {
		p.fail("an inner locator is empty")
	}
	return steps
}

// pastSharedFrame drops the steps with which an inner locator repeats the way into the outer one's frame.
func pastSharedFrame(outer, inner []Step) []Step {
	for end := len(outer); end > 0; end-- {
		if outer[end-1].Kind == EnterFrame && len(inner) > end && reflect.DeepEqual(inner[:end], outer[:end]) {
			return inner[end:]
		}
	}
	return inner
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
		case "description":
			step.Description = p.text(loosely)
		case "exact":
			exact = p.boolean()
		case "includeHidden":
			step.IncludeHidden = p.boolean()
		default:
			p.setState(&step, key, p.wordOrString())
		}
	})
	step.Match, step.Description = tightened(step.Match, exact), tightened(step.Description, exact)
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
