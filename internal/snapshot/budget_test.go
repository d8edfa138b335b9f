package snapshot

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestPagesFitAndAddUpToTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var text strings.Builder
		for range random.IntN(80) {
			text.WriteString([]string{"a", "word", "é", "😀", " ", "\n"}[random.IntN(6)])
		}
		limit, rest := 1+random.IntN(30), text.String()
		for number, pages := 1, 1; number <= pages; number++ {
			excerpt, err := Cut(text.String(), limit, number)
			after, follows := strings.CutPrefix(rest, excerpt.Text)
			if err != nil || !follows || !utf8.ValidString(excerpt.Text) || utf8.RuneCountInString(excerpt.Text) > limit {
				t.Fatalf("page %d of %q at %d is %q (%v)", number, &text, limit, excerpt.Text, err)
			}
			if splitsLine := after != "" && after[0] != '\n'; splitsLine && strings.Contains(excerpt.Text[1:], "\n") {
				t.Fatalf("page %d of %q at %d passes over a line's end", number, &text, limit)
			}
			pages, rest = excerpt.Pages, strings.TrimPrefix(after, "\n")
		}
		if rest != "" {
			t.Fatalf("%q at %d loses %q", &text, limit, rest)
		}
	}
	if _, err := Cut("one line", 0, 2); !fault.Is(err, fault.NotFound) {
		t.Errorf("a page past the end gave %v", err)
	}
}

func TestADeltaTurnsTheOldLinesIntoTheNew(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	someLines := func() (lines []line, texts []string) {
		for range random.IntN(30) {
			text := []string{"@@ -1 +1", "--", "++", "a", "b", "c", "d", "e", "f", "g"}[random.IntN(10)]
			lines, texts = append(lines, line{text: text, key: text}), append(texts, text)
		}
		return lines, texts
	}
	for range 500 {
		before, have := someLines()
		after, want := someLines()
		for change := range strings.Lines(delta(before, after)) {
			if text := change[2 : len(change)-1]; change[0] == '+' {
				have = append(have, text)
			} else {
				want = append(want, text)
			}
		}
		slices.Sort(have)
		if slices.Sort(want); !slices.Equal(have, want) {
			t.Fatalf("from %v to %v the delta is\n%s", before, after, delta(before, after))
		}
	}
}
