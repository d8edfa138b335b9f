package interact

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// comparison is what a page made of a text. Those that are failures read as part of a sentence.
type comparison string

const (
	same        comparison = "same"
	reformatted comparison = "reformatted"
	undone      comparison = "refused the text, or undid it"
	cut         comparison = "took only a part of the text"
	keptOld     comparison = "kept its old text beside the new"
	altered     comparison = "changed the value"
)

// compareText judges what a field holds after it was given wanted in place of before.
func compareText(wanted, before, now string) comparison {
	w, b, n := essence(wanted), essence(before), essence(now)
	wantedNumber, wantsNumber := numberIn(wanted)
	nowNumber, holdsNumber := numberIn(now)
	numeric := wantsNumber && holdsNumber
	switch {
	case now == wanted:
		return same
	case numeric && wantedNumber == nowNumber:
		return reformatted
	case numeric && ((wantedNumber < 0) != (nowNumber < 0) || w == n && math.Abs(nowNumber) > math.Abs(wantedNumber)):
		return altered // It has dropped the sign or the point.
	case w == n && (w != "" || wanted == "" || now != before && now != ""):
		return reformatted // Also an emptied field that shows its mask.
	case now == before || n == "":
		return undone
	case b != "" && w != "" && (n == b+w || n == w+b) && !numeric && !strings.Contains(before, "__"): // An empty mask is no old text.
		return keptOld
	case numeric && wantedNumber != math.Trunc(wantedNumber) && math.Abs(wantedNumber-nowNumber) < 1:
		return reformatted // rounded
	case numeric:
		return altered
	case isCut(wanted, now):
		return cut
	case w == "" && holdsNumber && nowNumber == 0, w != "" && keepsAll(wanted, now):
		return reformatted
	}
	return altered
}

// compareIn is compareText with what is known of the field.
func compareIn(field control, wanted string, now control) comparison {
	if field.Kind == editor && showsLines(field, wanted, now) {
		return same
	}
	if result := compareText(wanted, field.Value, now.Value); result != reformatted {
		return result
	}
	given, held := withoutSpace(wanted), withoutSpace(now.Value)
	isProse := field.Kind == editor || field.Kind == manyLines
	switch {
	case (field.Kind == slider || field.Kind == nativeRange) && !sameNumber(wanted, now.Value),
		field.Kind == segmented && !slices.Equal(wordsOf(strings.Replace(wanted, "T", " ", 1)), wordsOf(strings.Replace(now.Value, "T", " ", 1))),
		// Only a one-line field has a mask that adds characters, or joins words.
		isProse && (utf8.RuneCountInString(held) > utf8.RuneCountInString(given) || len(wordsOf(now.Value)) < len(wordsOf(wanted))),
		(field.Secret || now.Secret) && strings.ContainsFunc(wanted, unicode.IsLetter) && given != held:
		return altered
	}
	return reformatted
}

// tookKeys reports whether a field's value may be what it makes of all the typed keys.
func tookKeys(kind, typed, now string) bool {
	typed = typed[strings.LastIndex(typed, "\n")+1:] // The earlier lines may have been sent off.
	switch kind {
	case editor: // It turns some keys into formatting.
		return true
	case whole: // Bare digits fill a date's parts in the order of the locale.
		return essence(typed) == strings.ToLower(typed) || keepsAll(typed, now)
	}
	return within(essence(typed), essence(now)) || keepsAll(typed, now)
}

// within reports whether whole has the characters of part, in order.
func within(part, whole string) bool {
	for _, r := range part {
		var found bool
		if _, whole, found = strings.Cut(whole, string(r)); !found {
			return false
		}
	}
	return true
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

// essence is a text without its case, accents, spacing and punctuation.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.So, r) || r == '@' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(strings.ReplaceAll(text, "ß", "ss")))
}

// numberIn reads a number that may have a currency sign, a percent sign, marks between thousands or a decimal comma.
func numberIn(text string) (float64, bool) {
	bare := strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || r == '%' })
	if comma := strings.LastIndex(bare, ","); comma > strings.LastIndex(bare, ".") && len(bare)-comma != len(",000") {
		bare = strings.NewReplacer(".", "", ",", ".").Replace(bare)
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(bare, ",", ""), 64)
	// Longer runs of digits are card and account numbers, which a float would round.
	return number, err == nil && math.Abs(number) < 1e15
}

func sameNumber(a, b string) bool {
	first, isNumber := numberIn(a)
	second, _ := numberIn(b)
	return isNumber && first == second
}

// longLine is the length from which an editor may draw only a part of a line.
const longLine = 500

// showsLines compares with an editor's text, in which the gaps between paragraphs are a matter of style.
// Where the editor shows only a part, that part must be in what was wanted.
func showsLines(field control, wanted string, now control) bool {
	lines := func(text string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	}
	if !now.Partial {
		return slices.Equal(lines(wanted), lines(now.Value))
	}
	whole := "\n" + wanted + "\n"
	isWanted := func(line string) bool {
		return strings.Contains(whole, "\n"+line+"\n") || len(line) > longLine && strings.Contains(whole, line)
	}
	if field.Drawn { // It draws tabs as spaces, and a wrapped line as several.
		whole = withoutSpace(wanted)
		isWanted = func(line string) bool { return strings.Contains(whole, withoutSpace(line)) }
	}
	return !slices.ContainsFunc(lines(now.Value), func(line string) bool { return !isWanted(line) })
}

// isCut reports whether a field holds only the start of a text.
func isCut(wanted, now string) bool {
	w, n := essence(wanted), essence(now)
	return len(n) < len(w) && strings.HasPrefix(w, n)
}
