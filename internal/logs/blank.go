package logs

import (
	"strings"

	"github.com/vera-browser/vera-browser/internal/page"
)

// Explained adds its first error to the condition of a blank page, which saves the user a look at the console.
func Explained(tab *page.Tab, condition page.Condition) page.Condition {
	if condition.Problem != "blank" {
		return condition
	}
	for _, message := range Messages(tab, 0) {
		if message.Level == "error" && message.Load == tab.Main().Document() && !strings.Contains(message.Source, "favicon") {
			text, _, _ := strings.Cut(message.Text, "\n")
			condition.Message = strings.TrimSpace(text + " " + message.Source)
			break
		}
	}
	return condition
}
