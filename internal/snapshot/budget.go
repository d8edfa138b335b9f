package snapshot

import (
	"fmt"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// DefaultMaxChars is the budget of one page of a snapshot or text.
const DefaultMaxChars = 20_000

// Excerpt is one page of a longer text.
type Excerpt struct {
	Text  string
	Page  int
	Pages int
}

// CheckBudget refuses what Cut would, before any work is done.
func CheckBudget(maxChars, page int) error {
	if maxChars < 0 || page < 0 {
		return fault.New(fault.Usage, "--max-chars and --page cannot be negative").WithHint("--max-chars 0 gives the whole; pages count from 1")
	}
	return nil
}

// Cut returns page number page (from 1) of text, split into pages of at most maxChars
// characters; 0 means no limit. Pages end at a line's end, unless one line fills a page.
func Cut(text string, maxChars, page int) (Excerpt, error) {
	if err := CheckBudget(maxChars, page); err != nil {
		return Excerpt{}, err
	}
	excerpt := Excerpt{Page: max(page, 1)}
	for excerpt.Pages == 0 || text != "" {
		end := pageEnd(text, maxChars)
		if excerpt.Pages++; excerpt.Pages == excerpt.Page {
			excerpt.Text = strings.TrimSuffix(text[:end], "\n")
		}
		text = text[end:]
	}
	if excerpt.Page > excerpt.Pages {
		return Excerpt{}, fault.New(fault.NotFound, "there is no page %d: the last is page %d", page, excerpt.Pages).
			WithHint("keep the other flags as they were for page 1")
	}
	return excerpt, nil
}

func pageEnd(text string, maxChars int) int {
	if maxChars == 0 || len(text) <= maxChars {
		return len(text)
	}
	chars := 0
	for i := range text {
		if chars++; chars <= maxChars {
			continue
		}
		if text[i] == '\n' {
			return i + 1
		}
		for _, separator := range []byte{'\n', ' '} {
			if end := strings.LastIndexByte(text[:i], separator); end > 0 {
				return end + 1
			}
		}
		return i
	}
	return len(text)
}

// Note says how to get the rest, or is empty on the last page.
func (e Excerpt) Note() string {
	if e.Page >= e.Pages {
		return ""
	}
	return fmt.Sprintf("this is page %d of %d; --page %d gives the next, --max-chars 0 the whole, --target a part", e.Page, e.Pages, e.Page+1)
}
