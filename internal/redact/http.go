package redact

import "strings"

// Header masks a header's value. Cookies keep their names and attributes, and authorization its scheme.
func (m Masker) Header(name, value string) string {
	if m.Reveal {
		return value
	}
	switch lower := strings.ToLower(name); {
	case lower == "cookie":
		return mapParts(value, ";", maskCookie)
	case lower == "set-cookie":
		return mapParts(value, "\n", func(line string) string {
			pair, _, _ := strings.Cut(line, ";")
			return maskCookie(pair) + line[len(pair):]
		})
	case strings.HasSuffix(lower, "authorization"):
		if scheme, _, ok := strings.Cut(value, " "); ok && !looksRandom(scheme) {
			return scheme + " " + Mask
		}
		return m.Secret(value)
	case strings.HasPrefix(lower, "access-control-"), lower == "sec-websocket-key":
		return value
	case IsSecret(name, value):
		return Mask
	}
	return m.Data(value)
}

func maskCookie(pair string) string {
	if name, value, ok := strings.Cut(pair, "="); ok {
		return name + "=" + Masker{}.Secret(value)
	}
	return Masker{}.Secret(pair)
}

func mapParts(text, separator string, change func(string) string) string {
	parts := strings.Split(text, separator)
	for i, part := range parts {
		parts[i] = change(part)
	}
	return strings.Join(parts, separator)
}

var (
	// Patterns, not parsers: a body may be cut short, and a console message only resembles JSON.
	quotedField = pattern(`([\w$-]+)(["']?\s*[:=]\s*)("(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)`)
	numberField = pattern(`"([\w$-]+)("\s*:\s*)(\d+)\b`)
	nestedField = pattern(`([\w$-]+)(\\":\s*\\")([^"\\]*)`)
	formPart    = pattern(`(?i)(; name="([^"\r\n]*)"\r?\n\r?\n)([^\r\n]*)`)
	markupField = pattern(`(?i)(\bname=["']?([\w\[\].-]+)["']?[^<>]*?\s(?:value|content)=["'])([^"'<>]*)`)
	xmlField    = pattern(`(<([\w:-]+)>)([^<]+)`)
	bearer      = pattern(`\b(Bearer|Basic) ([\w.~+/=-]{8,})`)
)

// Body masks the secret-looking fields of a request's or a response's body, whole or cut short.
func (m Masker) Body(contentType, body string) string {
	if m.Reveal {
		return body
	}
	maskLastGroup := func(part []string) string {
		if IsSecret(part[2], part[3]) {
			return part[1] + Mask
		}
		return part[0]
	}
	switch contentType = strings.ToLower(contentType); {
	case strings.Contains(contentType, "multipart/"):
		body = replace(formPart(), body, maskLastGroup)
	case strings.Contains(contentType, "html"):
		body = replace(markupField(), body, maskLastGroup)
	case strings.Contains(contentType, "xml"):
		body = replace(xmlField(), body, maskLastGroup)
	case !strings.ContainsAny(body, "\"{\n"): // A form, whatever type a script gave it.
		body = m.URL("?" + body)[1:]
	}
	return m.Data(body)
}

// Data masks text that a program wrote, such as a console message: URLs, fields as JSON or
// JavaScript spell them, and bearer tokens.
func (m Masker) Data(text string) string {
	if m.Reveal {
		return text
	}
	if strings.ContainsAny(text, `"'`) {
		text = maskFields(text)
	}
	if strings.Contains(text, "Bearer ") || strings.Contains(text, "Basic ") {
		text = replace(bearer(), text, func(part []string) string {
			if looksRandom(part[2]) || strings.HasSuffix(part[2], "=") {
				return part[1] + " " + Mask
			}
			return part[0]
		})
	}
	if strings.Contains(text, "eyJ") {
		text = webToken().ReplaceAllLiteralString(text, Mask)
	}
	return m.Text(text)
}

func maskFields(text string) string {
	text = replace(quotedField(), text, func(part []string) string {
		quote := part[3][:1]
		if IsSecret(part[1], strings.Trim(part[3], quote)) {
			return part[1] + part[2] + quote + Mask + quote
		}
		return part[0]
	})
	text = replace(nestedField(), text, func(part []string) string {
		if IsSecret(part[1], part[3]) {
			return part[1] + part[2] + Mask
		}
		return part[0]
	})
	return replace(numberField(), text, func(part []string) string {
		if IsSecret(part[1], part[3]) {
			return `"` + part[1] + part[2] + `"` + Mask + `"`
		}
		return part[0]
	})
}
