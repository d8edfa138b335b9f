package redact

import (
	"slices"
	"strings"
	"unicode"
)

// IsSecret reports whether a parameter, field or header of this name and value looks secret.
func IsSecret(name, value string) bool {
	if value == "" {
		return false
	}
	if strings.HasPrefix(value, "eyJ") && strings.Count(value, ".") == 2 {
		return true // A JSON Web Token, under any name.
	}
	words := splitWords(name)
	if len(words) == 0 || describes(words[len(words)-1]) {
		return false
	}
	if namesSecret(strings.Join(words, "")) || slices.ContainsFunc(words, namesSecret) {
		return true
	}
	return slices.ContainsFunc(words, mayNameSecret) && looksRandom(value)
}

func namesSecret(word string) bool {
	switch word {
	case "pass", "pw", "pwd", "auth", "otp", "totp", "pin", "cvv", "cvc", "csrf", "xsrf", "jwt", "bearer", "sig", "sid":
		return true
	}
	for _, ending := range [...]string{
		"token", "secret", "password", "passwd", "passphrase", "passcode", "authorization", "credential", "credentials",
		"signature", "cookie", "apikey", "accesskey", "secretkey", "privatekey", "subscriptionkey", "sessionid", "sessid",
		"assertion", "samlresponse", "cardnumber", "codeverifier",
	} {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// mayNameSecret lists the words that as often name something plain: ?code=US, ?key=price.
func mayNameSecret(word string) bool {
	switch word {
	case "key", "code", "session", "ticket", "hmac":
		return true
	}
	return false
}

// describes lists the last words of names that are about a secret: token_type, passwordUrl.
func describes(word string) bool {
	switch word {
	case "type", "url", "uri", "endpoint", "count", "length", "method", "name", "at", "in", "expires", "expiry", "required", "enabled":
		return true
	}
	return false
}

// looksRandom tells a generated value from a word or a number that a person chose.
func looksRandom(value string) bool {
	if len(value) < 12 || strings.ContainsRune(value[:min(len(value), 64)], ' ') {
		return false
	}
	mixedCase := strings.ContainsFunc(value, unicode.IsUpper) && strings.ContainsFunc(value, unicode.IsLower)
	return strings.ContainsFunc(value, unicode.IsDigit) || mixedCase && len(value) >= 24
}

// splitWords splits snake_case, kebab-case, camelCase and user[password] alike, into lower case.
func splitWords(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if !unicode.IsLetter(r) || afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		afterLower = unicode.IsLower(r)
	}
	return strings.Fields(spaced.String())
}
