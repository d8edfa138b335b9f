//go:build linux

package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"time"
)

// report gathers what happened and what should not have.
type report struct {
	mu         sync.Mutex // guards all below
	counts     map[string]int
	peaks      map[string]int
	violations int
}

func newReport() *report { return &report{counts: map[string]int{}, peaks: map[string]int{}} }

func (r *report) count(what string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.counts[what]++
}

func (r *report) peak(what string, value int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.peaks[what] = max(r.peaks[what], value)
}

func (r *report) violation(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.violations++
	fmt.Fprintf(os.Stderr, "%s %.600s\n", time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}

func (r *report) print(w io.Writer, took time.Duration) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, table := range []map[string]int{r.counts, r.peaks} {
		for _, what := range slices.Sorted(maps.Keys(table)) {
			fmt.Fprintf(w, "%7d  %s\n", table[what], what)
		}
	}
	fmt.Fprintf(w, "%7d  seconds\n%7d  violations\n", int(took.Seconds()), r.violations)
	if r.violations > 0 {
		return fmt.Errorf("%d violations", r.violations)
	}
	return nil
}
