package tools

import (
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/actions"
)

// change is one entry of a snapshot's delta, with the further lines of its value.
type change struct {
	text  string
	depth int
	mark  byte
	// subject is the entry less its value, where the report gives that value too.
	subject string
}

// withoutReportedValues drops the entries of a delta that say only that a reported field has a new value.
// A field that has changed in any other way stays, such as one that is now invalid.
func withoutReportedValues(delta string, fields []actions.FieldValue) string {
	changes := readChanges(delta, fields)
	marks := map[string][]byte{}
	for _, c := range changes {
		marks[c.subject] = append(marks[c.subject], c.mark)
	}
	var kept []string
	nextDepth := 0
	for _, c := range slices.Backward(changes) {
		repeats := c.subject != "" && slices.Contains(marks[c.subject], '-') && slices.Contains(marks[c.subject], '+')
		if holdsNothing := c.mark == '=' && nextDepth <= c.depth; !repeats && !holdsNothing {
			kept, nextDepth = append(kept, c.text), c.depth
		}
	}
	if len(kept) == len(changes) {
		return delta
	} else if len(kept) == 1 { // the heading
		return "(no other change in the snapshot)"
	}
	slices.Reverse(kept)
	return strings.Join(kept, "\n")
}

func readChanges(delta string, fields []actions.FieldValue) (changes []change) {
	var field change // the last reported one, which may hold options
	for line := range strings.SplitSeq(delta, "\n") {
		entry := strings.TrimLeft(line, " ")
		if strings.HasPrefix(entry, "|") && changes != nil {
			changes[len(changes)-1].text += "\n" + line
			continue
		}
		c := change{text: line, depth: len(line) - len(entry)}
		if len(entry) > 2 && entry[1] == ' ' {
			c.mark, entry = entry[0], entry[2:]
		}
		if c.depth <= field.depth {
			field = change{}
		}
		for _, f := range fields {
			if head, _, found := strings.Cut(entry, " [ref="+f.Ref+"]"); found {
				c.subject = f.Ref + strings.Replace(head, " [checked]", "", 1)
				field = c
			}
		}
		if field.subject != "" && strings.HasPrefix(entry, "option ") {
			c.subject = field.subject + strings.Replace(entry, " [selected]", "", 1)
		}
		changes = append(changes, c)
	}
	return changes
}
