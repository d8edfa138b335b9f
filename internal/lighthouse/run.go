// Package lighthouse runs the installed Lighthouse against one tab of ours, through a private debugging port.
package lighthouse

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/redact"
)

// Program is the command that starts an installed Lighthouse.
type Program []string

// Find looks for Lighthouse with the given search of PATH.
func Find(lookPath func(program string) (string, bool)) (Program, error) {
	missing := fault.New(fault.NotInstalled, "lighthouse is not on PATH").
		WithHint("install Node.js, then run `npm install -g lighthouse` (lighthouse@12 on Node 20)")
	path, found := lookPath("lighthouse")
	if !found {
		return nil, missing
	}
	if !strings.EqualFold(filepath.Ext(path), ".cmd") {
		return Program{path}, nil
	}
	// npm's launcher on Windows is a batch file, to which the & of a URL would start a command.
	for _, modules := range []string{"node_modules", ".."} {
		script := filepath.Join(filepath.Dir(path), modules, "lighthouse", "cli", "index.js")
		node, hasNode := lookPath("node")
		if _, err := os.Stat(script); err == nil && hasNode {
			return Program{node, script}, nil
		}
	}
	return nil, missing
}

// Job is one run.
type Job struct {
	// Tab is what Lighthouse drives, and all that it can reach.
	Tab *page.Tab
	// Path is the PATH on which its launcher finds Node.
	Path    string
	URL     string
	Desktop bool
}

// Run returns Lighthouse's JSON report.
func (p Program) Run(ctx context.Context, job Job) (json.RawMessage, error) {
	door, err := openDoor(ctx, job.Tab.Context().Conn(), job.Tab.Main().ID())
	if err != nil {
		return nil, fmt.Errorf("opening a port for Lighthouse: %w", err)
	}
	defer door.close()

	command := exec.CommandContext(ctx, p[0], slices.Concat(p[1:], []string{
		job.URL, "--hostname=" + door.address.IP.String(), "--port=" + strconv.Itoa(door.address.Port),
		"--output=json", "--output-path=stdout", "--quiet", "--no-enable-error-reporting",
	})...)
	if job.Desktop {
		command.Args = append(command.Args, "--preset=desktop")
	}
	command.Env = append(os.Environ(), "PATH="+job.Path)
	var output, complaints bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &output, &complaints, time.Second
	runErr := command.Run()
	if ctx.Err() != nil {
		return nil, fmt.Errorf("waiting for Lighthouse: %w", ctx.Err())
	}
	report := bytes.TrimSpace(output.Bytes())
	if failure := gjson.GetBytes(report, "runtimeError.message"); failure.Exists() {
		if err := job.Tab.LoadErr(); err != nil {
			return nil, err
		}
		return nil, fault.New(fault.Navigation, "Lighthouse could not measure the page: %s", redact.Text(failure.Str)).
			WithHint("check that `vera-browser open URL` shows it")
	}
	if runErr == nil && !json.Valid(report) {
		runErr = errors.New("it printed no report")
	}
	if runErr != nil {
		return nil, crashed(complaints.String(), runErr)
	}
	return report, nil
}

func crashed(complaints string, cause error) error {
	reason, _, _ := strings.Cut(strings.TrimSpace(complaints), "\n    at ")
	if reason == "" {
		reason = cause.Error()
	}
	failure := fault.New(fault.Failed, "Lighthouse failed: %.600s", redact.Text(reason))
	if strings.Contains(reason, "Tracing") {
		return failure.WithHint("a browser records one trace at a time: wait for the other Lighthouse run, or `trace stop`")
	}
	return failure.WithHint("check that `lighthouse --version` runs; 12.8.2 is known to work on Node 20, and 13.8.0 on Node 22")
}

// Unfinished returns the audits that ended in an error of Lighthouse's own, as some do on a Chrome newer than it.
func Unfinished(report json.RawMessage) (names []string) {
	gjson.GetBytes(report, "audits").ForEach(func(name, audit gjson.Result) bool {
		if audit.Get("scoreDisplayMode").Str == "error" {
			names = append(names, name.Str)
		}
		return true
	})
	return names
}

// Scores returns each category's score from 0 to 100. One that Lighthouse could not work out is left out.
func Scores(report json.RawMessage) map[string]int {
	scores := map[string]int{}
	for name, category := range gjson.GetBytes(report, "categories").Map() {
		if score := category.Get("score"); score.Type == gjson.Number {
			scores[name] = int(score.Num*100 + 0.5)
		}
	}
	return scores
}
