package target

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// scanner reads the tokens that the spellings share. Its first error sticks and ends the
// input, so that a parser checks once, at its end.
type scanner struct {
	rest string
	err  error
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
	s.rest = ""
}

func (s *scanner) expected(what string) {
	if s.rest == "" {
		s.fail("it ends where %s should follow", what)
		return
	}
	s.fail("expected %s at %q", what, shorten(s.rest, 20))
}

func (s *scanner) skipSpace() { s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace) }

func (s *scanner) atEnd() bool {
	s.skipSpace()
	return s.rest == ""
}

// sees reports whether the next token starts with one of the characters.
func (s *scanner) sees(characters string) bool {
	return !s.atEnd() && strings.IndexByte(characters, s.rest[0]) >= 0
}

func (s *scanner) accept(token string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.expected(strconv.Quote(token))
	}
}

func (s *scanner) takeWhile(wanted func(rune) bool) string {
	rest := strings.TrimLeftFunc(s.rest, wanted)
	taken := s.rest[:len(s.rest)-len(rest)]
	s.rest = rest
	return taken
}

func isWordRune(r rune) bool {
	return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func (s *scanner) word() string {
	s.skipSpace()
	return s.takeWhile(isWordRune)
}

func (s *scanner) integer() int {
	word := s.word()
	n, err := strconv.ParseInt(word, 10, 32)
	if err != nil {
		s.fail("%q is not a whole number", shorten(word+s.rest, 20))
	}
	return int(n)
}

const quotes = "\"'`"

// quoted reads a string as JavaScript writes it.
func (s *scanner) quoted() string {
	if !s.sees(quotes) {
		s.expected("a quoted string")
		return ""
	}
	quote := s.rest[0]
	s.rest = s.rest[1:]
	var text strings.Builder
	for s.rest != "" {
		c := s.rest[0]
		s.rest = s.rest[1:]
		switch {
		case c == quote:
			return text.String()
		case c == '\\' && s.rest != "":
			text.WriteRune(s.escape())
		case c == '$' && quote == '`' && strings.HasPrefix(s.rest, "{"):
			s.fail("${…} is not evaluated; write the text itself")
		default:
			text.WriteByte(c)
		}
	}
	s.fail("a string lacks its closing %c", quote)
	return ""
}

// escape reads what follows a backslash.
func (s *scanner) escape() rune {
	r, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	if i := strings.IndexRune("nrtbfv0", r); i >= 0 {
		return rune("\n\r\t\b\f\v\x00"[i])
	}
	switch {
	case r == 'x':
		return s.hex(2)
	case r == 'u' && strings.HasPrefix(s.rest, "{"):
		s.rest = s.rest[1:]
		r = s.hex(strings.IndexByte(s.rest, '}'))
		s.expect("}")
	case r == 'u':
		r = s.hex(4)
		if utf16.IsSurrogate(r) && strings.HasPrefix(s.rest, `\u`) {
			s.rest = s.rest[2:]
			r = utf16.DecodeRune(r, s.hex(4))
		}
	}
	return r
}

func (s *scanner) hex(digits int) rune {
	if digits > 0 && digits <= len(s.rest) {
		if n, err := strconv.ParseUint(s.rest[:digits], 16, 21); err == nil {
			s.rest = s.rest[digits:]
			return rune(n)
		}
	}
	s.expected("the hexadecimal digits of an escape")
	return 0
}

// regexp reads /source/flags. The browser judges the source, since the syntax is JavaScript's.
func (s *scanner) regexp() *Match {
	s.expect("/")
	inClass := false
	for i := 0; i < len(s.rest); i++ {
		switch c := s.rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			source := s.rest[:i]
			s.rest = s.rest[i+1:]
			return &Match{Mode: Regexp, Text: source, Flags: s.takeWhile(isRegexpFlag)}
		}
	}
	s.fail("a regular expression lacks its closing /")
	return &Match{}
}

func isRegexpFlag(r rune) bool { return strings.ContainsRune("dgimsuvy", r) }

// balancedEnd returns the index of the first place outside quotes and brackets where stop
// holds, or the text's length.
func balancedEnd(text string, stop func(rest string) bool) int {
	var quote byte
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case depth == 0 && stop(text[i:]):
			return i
		case c == '"' || c == '\'':
			quote = c
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		}
	}
	return len(text)
}

func shorten(text string, runes int) string {
	if utf8.RuneCountInString(text) <= runes {
		return text
	}
	return string([]rune(text)[:runes]) + "…"
}
