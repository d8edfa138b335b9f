//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

var (
	ourColumns  = columns[:3]
	peerColumns = columns[4:]
)

// table prints Markdown, a row at a time.
type table struct {
	who   []string
	sizes []string
	// met and judged count our cells.
	met, judged int
}

func printHeader(first string, rest []string) {
	fmt.Printf("| %s | %s |\n|%s\n", first, strings.Join(rest, " | "), strings.Repeat("---|", strings.Count(first, "|")+1+len(rest)))
}

func newTable(who []string) *table {
	fmt.Print("Median milliseconds. A bold time is neither twice as fast as the fastest peer nor within 15% plus 5 ms a command of the raw protocol.\n\n")
	printHeader("Work | Page", who)
	return &table{who: who}
}

// goal is the slowest time that meets the rule, or 0 where there is nothing to compare with.
func goal(w work, scores map[string]*score) (slowest time.Duration) {
	var peers []time.Duration
	for name, s := range scores {
		if s.err == nil && name == "raw" {
			slowest = s.median()*115/100 + time.Duration(w.commands())*5*time.Millisecond
		} else if s.err == nil && slices.Contains(peerColumns, name) {
			peers = append(peers, s.median())
		}
	}
	if peers != nil {
		slowest = max(slowest, slices.Min(peers)/2)
	}
	return slowest
}

func milliseconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	return fmt.Sprint(d.Milliseconds())
}

func (t *table) add(w work, page string, scores map[string]*score) {
	times, sizes := []string{w.name, page}, []string{w.name, page}
	for _, name := range t.who {
		time, size := "", ""
		if s := scores[name]; s != nil && s.err != nil {
			time = "fails"
		} else if s != nil {
			time, size = milliseconds(s.median()), fmt.Sprint(s.chars)
			if goal := goal(w, scores); goal > 0 && slices.Contains(ourColumns, name) {
				if t.judged++; s.median() <= goal {
					t.met++
				} else {
					time = "**" + time + "**"
				}
			}
		}
		times, sizes = append(times, time), append(sizes, size)
	}
	fmt.Printf("| %s |\n", strings.Join(times, " | "))
	if w.sized {
		t.sizes = append(t.sizes, "| "+strings.Join(sizes, " | ")+" |")
	}
}

func (t *table) finish() {
	fmt.Printf("\n%d of our %d times meet the goal.\n", t.met, t.judged)
	if t.sizes != nil {
		fmt.Print("\nCharacters of output. The raw column is the page's own text.\n\n")
		printHeader("Work | Page", t.who)
		fmt.Println(strings.Join(t.sizes, "\n"))
	}
}
