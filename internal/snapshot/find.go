package snapshot

import (
	"slices"
	"strings"
)

// maxGroupLines is the longest row or list item that is shown whole around a match.
const maxGroupLines = 20

// find keeps the lines that hold text, and what is needed to read them: their ancestors, the
// heading above, and their row, list item or neighbours.
func find(lines []line, text string) []line {
	parents, ends := outline(lines)
	keep := make([]bool, len(lines))
	keepWithAncestors := func(i int) {
		for ; i >= 0 && !keep[i]; i = parents[i] {
			keep[i] = true
		}
	}
	heading := -1
	for i, matched := range matches(lines, text) {
		if lines[i].role == "heading" {
			heading = i
		}
		if !matched {
			continue
		}
		keepWithAncestors(heading)
		from, to := surroundings(lines, parents, ends, i)
		for j := from; j < to; j++ {
			keepWithAncestors(j)
		}
	}
	var kept []line
	for i, l := range lines {
		if keep[i] {
			kept = append(kept, l)
		}
	}
	return kept
}

// outline returns each line's parent (or -1), and the index after its last descendant.
func outline(lines []line) (parents, ends []int) {
	parents, ends = make([]int, len(lines)), make([]int, len(lines))
	open := -1
	for i, l := range lines {
		for ; open >= 0 && lines[open].depth >= l.depth; open = parents[open] {
			ends[open] = i
		}
		parents[i], ends[i], open = open, len(lines), i
	}
	return parents, ends
}

func surroundings(lines []line, parents, ends []int, i int) (from, to int) {
	for group := i; group >= 0 && ends[group]-group <= maxGroupLines; group = parents[group] {
		if role := lines[group].role; role == "row" || role == "listitem" || role == "article" {
			return group, ends[group]
		}
	}
	from, to = i, min(ends[i], i+maxGroupLines)
	if i > 0 && lines[i-1].depth == lines[i].depth {
		from--
	}
	if to < len(lines) && lines[to].depth == lines[i].depth {
		to++
	}
	return from, to
}

// matches tells which lines hold text, whatever its case. A phrase may run through several
// lines, as one with a link in it does.
func matches(lines []line, text string) []bool {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	matched := make([]bool, len(lines))
	ends := make([]int, len(lines))
	var words strings.Builder
	for i, l := range lines {
		shown := strings.ToLower(l.text)
		if l.role == "text" {
			shown = strings.TrimPrefix(shown, "text:")
		}
		matched[i] = strings.Contains(shown, text)
		words.WriteString(withoutSpace(strings.ToLower(l.words)))
		ends[i] = words.Len()
	}
	if !strings.Contains(text, " ") {
		return matched
	}
	phrase, all := withoutSpace(text), words.String()
	for at := 0; ; at += len(phrase) {
		offset := strings.Index(all[at:], phrase)
		if offset < 0 {
			return matched
		}
		at += offset
		first, _ := slices.BinarySearch(ends, at+1)
		last, _ := slices.BinarySearch(ends, at+len(phrase))
		for i := first; i <= last; i++ {
			matched[i] = true
		}
	}
}
