package interact

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// keepsAll reports whether now may be another form of wanted: it has lost no word or number, but to the ways in which
// dates, times, phone numbers and addresses are written.
func keepsAll(wanted, now string) bool {
	if strings.Contains(essence(now), essence(wanted)) || samePhoneNumber(wanted, now) {
		return true
	}
	gained := map[string]int{}
	for _, word := range wordsOf(now) {
		gained[word]++
	}
	take := func(word string) bool {
		found := gained[word] > 0
		if found {
			gained[word]--
		}
		return found
	}
	takeAny := func(fits func(string) bool) bool {
		for word := range gained {
			if fits(word) && take(word) {
				return true
			}
		}
		return false
	}
	words := wordsOf(wanted)
	isDate := len(slices.DeleteFunc(slices.Clone(words), isWord)) >= 3
	for _, lost := range slices.DeleteFunc(words, take) {
		number, err := strconv.Atoi(lost)
		switch {
		case slices.Contains([]string{"http", "https", "www", "am", "pm"}, lost):
		case err != nil:
			return false
		case number == 0 && !takeAny(func(word string) bool { return !isWord(word) }): // no seconds
		case isDate && (len(lost) == 4 && take(strconv.Itoa(number%100)) || len(lost) <= 2 && take(strconv.Itoa(2000+number))):
		case strings.Contains(wanted+now, ":") && number < 24 && take(strconv.Itoa((number+12)%24)):
		case isDate && number <= 12 && takeAny(isWord): // a month in another language
		default:
			return false
		}
	}
	return true
}

func isWord(text string) bool { return !strings.ContainsFunc(text, unicode.IsDigit) }

var wordOrNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pM\p{So}]+|\pN+|@`) })

// wordsOf gives numbers without their leading zeros, and English months as numbers.
func wordsOf(text string) []string {
	words := wordOrNumber().FindAllString(text, -1)
	for i, word := range words {
		if words[i] = essence(word); !isWord(word) {
			words[i] = strings.TrimLeft(words[i][:len(words[i])-1], "0") + words[i][len(words[i])-1:]
		}
		for _, layout := range []string{"Jan", "January"} {
			if date, err := time.Parse(layout, word); err == nil {
				words[i] = strconv.Itoa(int(date.Month()))
			}
		}
	}
	return words
}

// samePhoneNumber allows for a country code or a leading zero that has gone.
func samePhoneNumber(wanted, now string) bool {
	const subscriberDigits = 8
	w, n := essence(wanted), essence(now)
	hasPrefix := strings.HasPrefix(strings.TrimSpace(wanted), "+") || strings.HasPrefix(w, "0")
	return hasPrefix && !strings.ContainsFunc(w+n, unicode.IsLetter) && len(w) > subscriberDigits && strings.HasSuffix(n, w[len(w)-subscriberDigits:])
}
