package target

import (
	"strings"
)

// selectorList splits CSS at its combinators, so that the page can follow it through shadow roots,
// and lifts out Playwright's pseudo-classes. The browser judges the rest.
func (p *parser) selectorList() []Selector {
	list := []Selector{p.selector()}
	for p.accept(",") {
		list = append(list, p.selector())
	}
	return list
}

func (p *parser) selector() Selector {
	var selector Selector
	for {
		combinator := " "
		if p.sees(">+~") {
			combinator, p.rest = p.rest[:1], p.rest[1:]
		}
		selector = append(selector, p.compound(combinator))
		if p.atEnd() || p.sees(",") {
			return selector
		}
	}
}

const compoundEnds = " \t\r\n\f>+~,"

func (p *parser) compound(combinator string) Compound {
	compound := Compound{Combinator: combinator}
	if p.atEnd() || p.sees(compoundEnds) {
		p.expected("a selector")
	}
	var native strings.Builder
	for p.rest != "" && strings.IndexByte(compoundEnds, p.rest[0]) < 0 {
		if p.rest[0] == ':' {
			native.WriteString(p.pseudo(&compound))
		} else {
			native.WriteString(p.simpleSelectors())
		}
	}
	if compound.Native = native.String(); compound.Native == "" {
		compound.Native = "*"
	}
	return compound
}

// simpleSelectors reads up to the next pseudo-class or combinator.
func (p *parser) simpleSelectors() string {
	text, end := p.rest, 0
	for {
		end += balancedEnd(text[end:], func(rest string) bool { return strings.IndexByte(compoundEnds+":", rest[0]) >= 0 })
		if end == len(text) || text[end] != ' ' || !endsInHexEscape(text[:end]) {
			p.rest = text[end:]
			return text[:end]
		}
		end++
	}
}

// endsInHexEscape reports whether a space after text belongs to an escape, as in #\31 23.
func endsInHexEscape(text string) bool {
	tail := text[max(0, len(text)-7):]
	before := strings.TrimRight(tail, "0123456789abcdefABCDEF")
	return len(before) < len(tail) && strings.HasSuffix(before, `\`)
}

// pseudo reads one pseudo-class. It returns its text if it is the browser's to match.
func (p *parser) pseudo(compound *Compound) string {
	start := p.rest
	p.rest = p.rest[1:]
	name, argument := strings.ToLower(p.takeWhile(isWordRune)), ""
	if rest, ok := strings.CutPrefix(p.rest, "("); ok {
		end := balancedEnd(rest, func(rest string) bool { return rest[0] == ')' })
		argument, p.rest = rest[:end], rest[end:]
		p.expect(")")
	}
	pseudo := Pseudo{Name: name}
	switch name {
	case "scope":
		compound.Scope = true
		return ""
	case "visible":
	case "has-text", "contains":
		pseudo = Pseudo{Name: "has-text", Match: loosely(within(p, argument, (*parser).cssText))}
	case "text":
		pseudo.Match = loosely(within(p, argument, (*parser).cssText))
	case "text-is":
		pseudo = Pseudo{Name: "text", Match: &Match{Mode: OwnText, Text: within(p, argument, (*parser).cssText)}}
	case "text-matches":
		pseudo = Pseudo{Name: "text", Match: within(p, argument, (*parser).cssRegexp)}
	case "has", "not":
		pseudo.CSS = p.innerCSS(argument)
	case "is", "where":
		pseudo = Pseudo{Name: "is", CSS: p.innerCSS(argument)}
	case "nth-match":
		comma := max(0, strings.LastIndexByte(argument, ','))
		pseudo.CSS = p.innerCSS(argument[:comma])
		if pseudo.Index = within(p, strings.TrimPrefix(argument[comma:], ","), (*parser).integer); pseudo.Index < 1 {
			p.fail(":nth-match() counts from 1")
		}
	case "first", "last", "eq":
		p.fail(":%s is not CSS; add >> nth=0 for the first match, or >> nth=-1 for the last", name)
	case "near", "above", "below", "left-of", "right-of":
		p.fail(":%s() is not supported; narrow the search by a container, as in tr:has-text(\"Ada\") >> button", name)
	default:
		return start[:len(start)-len(p.rest)]
	}
	compound.Pseudos = append(compound.Pseudos, pseudo)
	return ""
}

func (p *parser) innerCSS(text string) []Selector {
	return nested(p, func() []Selector { return within(p, text, (*parser).selectorList) })
}

func (p *parser) cssText() string {
	if p.sees(`"'`) {
		return p.quoted()
	}
	if p.atEnd() {
		p.expected("a text")
	}
	return strings.TrimSpace(p.takeWhile(func(rune) bool { return true }))
}

func (p *parser) cssRegexp() *Match {
	match := &Match{Mode: Regexp, Text: p.quoted()}
	if p.accept(",") {
		match.Flags = p.quoted()
	}
	return match
}
