package actions

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// Locator builds a target step by step, and quotes each text so that it stays text. String
// gives the target for any input's Target field. The zero Locator is the whole page.
type Locator struct{ text string }

// String returns the target, in Playwright's locator text.
func (l Locator) String() string { return l.text }

// TextMatch is a test of a text, made by Containing, Exactly or Matching.
type TextMatch struct {
	literal string
	exact   bool
	whole   string // a pattern for the same whole text, where a call has no exact option
}

// Containing matches a part of a text, whatever its case and spacing.
func Containing(text string) TextMatch { return TextMatch{literal: quoteInTarget(text)} }

// Exactly matches a whole text with its case, whatever its spacing.
func Exactly(text string) TextMatch {
	words := strings.Fields(text)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	return TextMatch{literal: quoteInTarget(text), exact: true, whole: Matching(`^\s*`+strings.Join(words, `\s+`)+`\s*$`, "").literal}
}

// Matching matches a JavaScript regular expression, with flags such as "i".
func Matching(pattern, flags string) TextMatch {
	var escaped strings.Builder
	afterBackslash := false
	for _, r := range pattern {
		if r == '/' && !afterBackslash {
			escaped.WriteByte('\\')
		}
		afterBackslash = r == '\\' && !afterBackslash
		escaped.WriteRune(r)
	}
	return TextMatch{literal: "/" + escaped.String() + "/" + flags}
}

func (m TextMatch) withExactOption() string {
	if m.exact {
		return m.literal + ", {exact: true}"
	}
	return m.literal
}

func (m TextMatch) alone() string { return cmp.Or(m.whole, m.literal) }

func quoteInTarget(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(quoted.String())
}

// RoleOption narrows ByRole.
type RoleOption struct{ text string }

// Named wants the accessible name to match.
func Named(name TextMatch) RoleOption {
	if name.exact {
		return RoleOption{"name: " + name.literal + ", exact: true"}
	}
	return RoleOption{"name: " + name.literal}
}

// InState wants checked, disabled, expanded, pressed or selected to be on or off.
func InState(state string, on bool) RoleOption {
	return RoleOption{fmt.Sprintf("%s: %t", quoteInTarget(state), on)}
}

// AtLevel wants the level of a heading, list item, row or tree item.
func AtLevel(level int) RoleOption { return RoleOption{fmt.Sprintf("level: %d", level)} }

// IncludingHidden also matches elements that are hidden from assistive technology.
func IncludingHidden() RoleOption { return RoleOption{"includeHidden: true"} }

// Locate starts from a target in any spelling, such as a ref or CSS.
func Locate(target string) Locator { return Locator{}.Locate(target) }

// ByRole starts from the elements with an ARIA role.
func ByRole(role string, options ...RoleOption) Locator { return Locator{}.ByRole(role, options...) }

// ByText starts from the smallest elements with a text.
func ByText(text TextMatch) Locator { return Locator{}.ByText(text) }

// ByLabel starts from the controls with a label.
func ByLabel(text TextMatch) Locator { return Locator{}.ByLabel(text) }

// ByPlaceholder starts from the fields with a placeholder.
func ByPlaceholder(text TextMatch) Locator { return Locator{}.ByPlaceholder(text) }

// ByAltText starts from the images with an alt text.
func ByAltText(text TextMatch) Locator { return Locator{}.ByAltText(text) }

// ByTitle starts from the elements with a title attribute.
func ByTitle(text TextMatch) Locator { return Locator{}.ByTitle(text) }

// ByTestID starts from the elements with a data-testid.
func ByTestID(id string) Locator { return Locator{}.ByTestID(id) }

func (l Locator) then(format string, args ...any) Locator {
	if l.text != "" {
		l.text += "."
	}
	l.text += fmt.Sprintf(format, args...)
	return l
}

// Locate finds a target in any spelling inside l.
func (l Locator) Locate(target string) Locator { return l.then("locator(%s)", quoteInTarget(target)) }

// ByRole finds the elements with an ARIA role inside l.
func (l Locator) ByRole(role string, options ...RoleOption) Locator {
	if len(options) == 0 {
		return l.then("getByRole(%s)", quoteInTarget(role))
	}
	texts := make([]string, len(options))
	for i, option := range options {
		texts[i] = option.text
	}
	return l.then("getByRole(%s, {%s})", quoteInTarget(role), strings.Join(texts, ", "))
}

// ByText finds the smallest elements with a text inside l.
func (l Locator) ByText(text TextMatch) Locator {
	return l.then("getByText(%s)", text.withExactOption())
}

// ByLabel finds the controls with a label inside l.
func (l Locator) ByLabel(text TextMatch) Locator {
	return l.then("getByLabel(%s)", text.withExactOption())
}

// ByPlaceholder finds the fields with a placeholder inside l.
func (l Locator) ByPlaceholder(text TextMatch) Locator {
	return l.then("getByPlaceholder(%s)", text.withExactOption())
}

// ByAltText finds the images with an alt text inside l.
func (l Locator) ByAltText(text TextMatch) Locator {
	return l.then("getByAltText(%s)", text.withExactOption())
}

// ByTitle finds the elements with a title attribute inside l.
func (l Locator) ByTitle(text TextMatch) Locator {
	return l.then("getByTitle(%s)", text.withExactOption())
}

// ByTestID finds the elements with a data-testid inside l.
func (l Locator) ByTestID(id string) Locator { return l.then("getByTestId(%s)", quoteInTarget(id)) }

// ContentFrame goes on in the document of l, which is one iframe.
func (l Locator) ContentFrame() Locator { return l.then("contentFrame()") }

// HasText keeps the elements that hold a text.
func (l Locator) HasText(text TextMatch) Locator {
	return l.then("filter({hasText: %s})", text.alone())
}

// HasNotText keeps the elements that do not hold a text.
func (l Locator) HasNotText(text TextMatch) Locator {
	return l.then("filter({hasNotText: %s})", text.alone())
}

// Has keeps the elements in which inner finds something.
func (l Locator) Has(inner Locator) Locator { return l.then("filter({has: %s})", inner) }

// HasNot keeps the elements in which inner finds nothing.
func (l Locator) HasNot(inner Locator) Locator { return l.then("filter({hasNot: %s})", inner) }

// Visible keeps the elements that are visible, or those that are not.
func (l Locator) Visible(visible bool) Locator { return l.then("filter({visible: %t})", visible) }

// And keeps the elements that other finds too.
func (l Locator) And(other Locator) Locator { return l.then("and(%s)", other) }

// Or adds the elements that other finds.
func (l Locator) Or(other Locator) Locator { return l.then("or(%s)", other) }

// First keeps the first element.
func (l Locator) First() Locator { return l.then("first()") }

// Last keeps the last element.
func (l Locator) Last() Locator { return l.then("last()") }

// Nth keeps one element, counted from 0, or from the end where index is negative.
func (l Locator) Nth(index int) Locator { return l.then("nth(%d)", index) }
