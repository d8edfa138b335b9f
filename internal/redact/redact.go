// Package redact masks secrets in what the product composes: URLs, headers, bodies and free text.
// All else is left byte for byte, and masking twice changes nothing.
package redact

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// Mask stands in for a secret. It needs no escaping in a URL, a header or JSON.
const Mask = "***"

// Masker masks secrets, or passes them on where the caller asked for that.
type Masker struct{ Reveal bool }

// URL is Masker.URL with no way to reveal.
func URL(address string) string { return Masker{}.URL(address) }

// Text is Masker.Text with no way to reveal.
func Text(text string) string { return Masker{}.Text(text) }

// Secret masks a value that is known to be secret, such as a password or a cookie's value.
func (m Masker) Secret(value string) string {
	if m.Reveal || value == "" {
		return value
	}
	return Mask
}

var (
	userinfo     = pattern(`(://)([^\s/?#"<>]+)@`)
	urlParameter = pattern(`([?&#;])([^?&#;=/]+)=([^&#]*)`)
	// In prose a value ends where a sentence, a quotation or a Markdown link would go on.
	textParameter = pattern("([?&#;])([\\w.%\\[\\]-]+)=([^&#\\s\"'`<>)\\]\\\\]*[^&#\\s\"'`<>)\\]\\\\.,:;])")
	webToken      = pattern(`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`)
)

func pattern(source string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) })
}

// URL masks the credentials and the secret-looking parameters of one URL, whole or relative.
func (m Masker) URL(address string) string { return m.urls(address, urlParameter) }

// Text masks the URLs inside free text, such as an error or a snapshot.
func (m Masker) Text(text string) string {
	if m.Reveal || !strings.ContainsAny(text, "=@") {
		return text
	}
	// No URL holds a space, and the patterns are slow on a long text.
	var masked strings.Builder
	masked.Grow(len(text))
	for word := range strings.SplitAfterSeq(text, " ") {
		masked.WriteString(m.urls(word, textParameter))
	}
	return masked.String()
}

func (m Masker) urls(text string, parameter func() *regexp.Regexp) string {
	if m.Reveal {
		return text
	}
	if strings.Contains(text, "@") && strings.Contains(text, "://") {
		text = replace(userinfo(), text, func(part []string) string {
			if user, _, ok := strings.Cut(part[2], ":"); ok && !looksRandom(user) {
				return part[1] + user + ":" + Mask + "@"
			}
			return part[1] + Mask + "@" // A lone name is often a token.
		})
	}
	if !strings.Contains(text, "=") || !strings.ContainsAny(text, "?&#;") {
		return text
	}
	return replace(parameter(), text, func(part []string) string {
		return part[1] + part[2] + "=" + parameterValue(part[2], part[3])
	})
}

// parameterValue also looks inside the value, which may be a URL to return to.
func parameterValue(name, value string) string {
	plain := unescape(value)
	if IsSecret(unescape(name), plain) {
		return Mask
	}
	if plain == value {
		return maskNested(value)
	}
	if masked := URL(plain); masked != plain {
		return strings.ReplaceAll(url.QueryEscape(masked), url.QueryEscape(Mask), Mask)
	}
	return value
}

// maskNested masks the first secret parameter inside an unescaped value, and all that follows it.
func maskNested(value string) string {
	for rest := value; ; {
		start := strings.IndexAny(rest, "?;")
		if start < 0 {
			return value
		}
		rest = rest[start+1:]
		end := strings.IndexAny(rest, "?;=")
		if end >= 0 && rest[end] == '=' && IsSecret(rest[:end], rest[end+1:]) {
			return value[:len(value)-len(rest)+end+1] + Mask
		}
	}
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// replace is ReplaceAllStringFunc with the groups of each match.
func replace(re *regexp.Regexp, text string, with func(groups []string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range re.FindAllStringSubmatchIndex(text, -1) {
		groups := make([]string, len(at)/2)
		for i := range groups {
			if at[2*i] >= 0 {
				groups[i] = text[at[2*i]:at[2*i+1]]
			}
		}
		out.WriteString(text[done:at[0]])
		out.WriteString(with(groups))
		done = at[1]
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}
