//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"
)

// What a session's process may use, and what it may gain over its life.
const (
	peakMegabytes   = 50
	grownMegabytes  = 10
	grownGoroutines = 8
	grownFiles      = 8
)

// usage is what a session's process holds with one page open.
type usage struct{ goroutines, files, megabytes int }

// findProcess asks the session for its process, where that is a new one, and takes its first measure.
func (w *worker) findProcess(ctx context.Context) {
	if w.processLives() {
		return
	}
	status, _ := w.execute(ctx, "status")
	if pid := int(status.Get("value.pid").Int()); pid > 0 {
		// The handle stays with this process, even where its id is used again.
		process, _ := os.FindProcess(pid)
		w.usage = measure(pid, int(status.Get("value.goroutines").Int()))
		w.process.Store(process)
	}
}

func (w *worker) processLives() bool {
	process := w.process.Load()
	return process != nil && megabytes(process.Pid, "VmRSS") > 0 // a zombie has no memory
}

// killProcess reports whether there was one to kill.
func (w *worker) killProcess() bool {
	if !w.processLives() {
		return false
	}
	// Counted twice, so that a page asked for in between is excused too.
	w.kills.Add(1)
	defer w.kills.Add(1)
	err := w.process.Load().Kill()
	until(context.Background(), 5*time.Second, func() bool { return !w.processLives() })
	return err == nil
}

func (w *worker) checkUsage(ctx context.Context) {
	if !w.processLives() {
		w.report.violation("%s: the session has no process", w.name)
		return
	}
	pid, first := w.process.Load().Pid, w.usage
	var last usage
	if !until(ctx, 10*time.Second, func() bool {
		status, _ := w.execute(ctx, "status")
		last = measure(pid, int(status.Get("value.goroutines").Int()))
		return last.goroutines <= first.goroutines+grownGoroutines && last.files <= first.files+grownFiles
	}) || last.megabytes > first.megabytes+grownMegabytes {
		w.report.violation("%s: the session's process grew from %+v to %+v", w.name, first, last)
	}
	peak := megabytes(pid, "VmHWM")
	if peak > peakMegabytes {
		w.report.violation("%s: the session's process peaked at %d MB", w.name, peak)
	}
	w.report.peak("session process: peak, MB", peak)
	w.report.peak("session process: most growth, MB", last.megabytes-first.megabytes)
	w.report.peak("session process: most growth, goroutines", last.goroutines-first.goroutines)
	w.report.peak("session process: most growth, open files", last.files-first.files)
}

func measure(pid, goroutines int) usage {
	files, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	// Anonymous memory leaves out the program's own pages, which are read in as commands first use them.
	return usage{goroutines: goroutines, files: len(files), megabytes: megabytes(pid, "RssAnon")}
}

// megabytes returns a field of the process's status, rounded up, or 0 where it has ended.
func megabytes(pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), field+":")
	var kilobytes int
	_, _ = fmt.Sscan(rest, &kilobytes)
	return (kilobytes + 1023) / 1024
}
