package snapshot

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// delta returns the lines that went, marked "-", and those that came, marked "+". An unchanged
// line that holds some of them is marked "=", so that a change can be placed.
func delta(before, after []line) string {
	var out strings.Builder
	parents, _ := outline(after)
	written := make([]bool, len(after))
	oldAt, newAt := 0, 0
	for change := range bytes.Lines(diff.Diff("", keys(before), "", keys(after))) {
		switch {
		case bytes.HasPrefix(change, []byte("@@")):
			oldAt, newAt = hunkStart(string(change), "-"), hunkStart(string(change), "+")
		case len(change) < 2 || change[1] != keyMark: // the header
		case change[0] == '-':
			if newAt < len(after) && after[newAt].depth == before[oldAt].depth {
				writeHolder(&out, after, parents[newAt], written)
			}
			before[oldAt].write(&out, '-')
			oldAt++
		case change[0] == '+':
			writeHolder(&out, after, parents[newAt], written)
			after[newAt].write(&out, '+')
			written[newAt] = true
			newAt++
		default:
			oldAt++
			newAt++
		}
	}
	return out.String()
}

func writeHolder(out *strings.Builder, lines []line, i int, written []bool) {
	if i >= 0 && !written[i] {
		written[i] = true
		lines[i].write(out, '=')
	}
}

const keyMark = '>'

// keys gives each line one line of text. Depth is left out: a new wrapper changes no content.
func keys(lines []line) []byte {
	var out []byte
	for _, l := range lines {
		out = append(out, keyMark)
		out = append(out, strings.ReplaceAll(l.key, "\n", "\r")...)
		out = append(out, '\n')
	}
	return out
}

// hunkStart reads one side's first index from "@@ -3,7 +3,8 @@".
func hunkStart(header, side string) int {
	_, rest, _ := strings.Cut(header, side)
	digits, _, _ := strings.Cut(rest, ",")
	start, _ := strconv.Atoi(digits)
	return max(start-1, 0)
}
