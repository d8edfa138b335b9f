package interact

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
	case w == "" && holdsNumber && nowNumber == 0, w != "" && related(wanted, now):
		return reformatted
	}
	return altered
}

// related reports whether one text may be another form of the other: they share a word, or one has the other's letters in order.
func related(a, b string) bool {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	}
	inA := map[string]bool{}
	for _, word := range words(a) {
		inA[word] = true
	}
	return within(essence(a), essence(b)) || within(essence(b), essence(a)) || slices.ContainsFunc(words(b), func(word string) bool { return inA[word] })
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

// isShuffled reports whether a field has gained just the typed characters, but in another order, as where its caret has jumped.
func isShuffled(typed, before, now string) bool {
	sorted := func(text string) []rune { return slices.Sorted(slices.Values([]rune(essence(text)))) }
	return slices.Equal(sorted(before+typed), sorted(now)) && !within(essence(typed), essence(now))
}

func withoutSpace(text string) []rune { return []rune(strings.Join(strings.Fields(text), "")) }

// essence is a text without its case, accents, spacing and punctuation.
func essence(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.So, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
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

// sameLines compares with an editor's text, in which the gaps between paragraphs are a matter of style.
// Where the editor shows only a part, that part must be in what was wanted.
func sameLines(wanted, shown string, partial bool) bool {
	lines := func(text string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	}
	if partial {
		return !slices.ContainsFunc(lines(shown), func(line string) bool { return !strings.Contains(wanted, line) })
	}
	return slices.Equal(lines(wanted), lines(shown))
}

// isCut reports whether a field holds only the start of a text.
func isCut(wanted, now string) bool {
	w, n := essence(wanted), essence(now)
	return len(n) < len(w) && strings.HasPrefix(w, n)
}
