//go:build linux

package main

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// grace is how far past its --timeout a command may run before that is a hang.
const grace = 15 * time.Second

// lossCodes are the failures that a fault may cause.
var lossCodes = []fault.Code{fault.BrowserUnreachable, fault.BrowserUnresponsive, fault.PageUnresponsive, fault.PageCrashed, fault.SessionLost, fault.Timeout}

// faultsSoFar is below the live count while a fault is under way, so that it counts as a later one.
func (w *worker) faultsSoFar() int64 {
	epoch := w.sidecar.epoch.Load()
	return epoch - epoch%2 + w.kills.Load()
}

// excused reports whether a fault has struck the session since its page was asked for.
func (w *worker) excused() bool { return w.sidecar.epoch.Load()+w.kills.Load() != w.openedIn }

// command runs the binary and judges a failure. After one, the worker opens a page again.
func (w *worker) command(ctx context.Context, words ...string) (value gjson.Result, ok bool) {
	w.sent.Add(1)
	started := time.Now()
	envelope, err := w.execute(ctx, words...)
	if ctx.Err() != nil {
		return value, false
	}
	w.report.peak("longest command, ms", int(time.Since(started).Milliseconds()))
	if err == nil && envelope.Get("ok").Bool() {
		w.report.count("succeeded: " + words[0])
		return envelope.Get("value"), true
	}
	w.title = ""
	code := envelope.Get("error.code").Str
	w.report.count("failed: " + code)
	switch {
	case time.Since(started) > w.timeout+grace:
		w.report.violation("%s: %s hung", w.name, words[0])
	case !w.excused():
		w.report.violation("%s: %s failed with no fault: %v %s", w.name, words[0], err, envelope.Get("error"))
	case !slices.Contains(lossCodes, fault.Code(code)):
		w.report.violation("%s: %s failed with a code that is not for a loss: %v %s", w.name, words[0], err, envelope.Get("error"))
	}
	if err := w.checkProfile(); err != nil {
		w.report.violation("%s: %v", w.name, err)
	}
	// Otherwise a browser that is down would use up the commands.
	until(ctx, w.timeout, func() bool { return !w.sidecar.disturbed() })
	return value, false
}

func (w *worker) execute(ctx context.Context, words ...string) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, w.timeout+grace)
	defer cancel()
	flags := []string{"--json", "--session", w.name}
	if words[0] != "status" && words[0] != "close" {
		flags = append(flags, "--timeout", w.timeout.String())
	}
	if !slices.Contains(words, "--fresh") {
		flags = append(flags, "--profile", w.name)
	}
	command := exec.CommandContext(ctx, w.binary, slices.Concat(words, flags)...)
	command.Env = append(
		slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "VERA_BROWSER_") }),
		"VERA_BROWSER_URL="+w.sidecar.address, "VERA_BROWSER_HOME="+w.home, "TMPDIR="+w.home)
	command.WaitDelay = time.Second
	out, err := command.Output()
	return gjson.ParseBytes(out), err
}
