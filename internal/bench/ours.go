//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/actions"
)

// shell runs a program once a command.
type shell struct {
	program string
	env     []string
}

func (s shell) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, s.program, args...) //nolint:gosec // the contender
	command.Env = append(os.Environ(), s.env...)
	return command
}

func (s shell) run(ctx context.Context, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	command := s.command(ctx, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%w: %s%s", err, &stderr, &stdout)
	}
	return stdout.String(), nil
}

func (s shell) open(ctx context.Context, url string) error {
	_, err := s.run(ctx, "open", url)
	return err
}

func (s shell) close() { _, _ = s.run(context.Background(), "close") }

func ourShell(s settings, endpoint string) shell {
	return shell{s.binary, []string{"VERA_BROWSER_URL=" + endpoint, "VERA_BROWSER_HOME=" + filepath.Join(s.scratch, "home"), "TMPDIR=" + s.scratch}}
}

type cli struct {
	shell
	flags map[string]string // by operation and field, looked up outside the timing
}

func startCLI(_ context.Context, s settings, endpoint string) (contender, error) {
	c := cli{ourShell(s, endpoint), map[string]string{}}
	for _, op := range actions.Catalog() {
		for _, f := range op.Fields() {
			c.flags[op.Name+"."+f.Name] = "--" + f.Flag
		}
	}
	return c, nil
}

func (c cli) do(ctx context.Context, w work, t turn) (string, error) {
	if w.operation == "" {
		return "", errSitsOut
	}
	args := []string{w.operation}
	for name, values := range gjson.ParseBytes(t.json(w.input)).ForEach {
		for _, value := range values.Array() {
			args = append(args, c.flags[w.operation+"."+name.Str]+"="+value.String())
		}
	}
	return c.run(ctx, args...)
}

func (c cli) pid(ctx context.Context) int {
	status, _ := c.run(ctx, "status", "--json")
	return int(gjson.Get(status, "value.pid").Int())
}

type library struct{ session *actions.Session }

func startLibrary(_ context.Context, s settings, endpoint string) (contender, error) {
	return library{actions.New(actions.Config{BrowserURL: endpoint, Home: filepath.Join(s.scratch, "library")})}, nil
}

func (l library) open(ctx context.Context, url string) error {
	_, err := l.session.Open(ctx, actions.OpenInput{URL: url})
	return err
}

func (l library) do(ctx context.Context, w work, t turn) (string, error) {
	op := actions.Lookup(w.operation)
	if op == nil {
		return "", errSitsOut
	}
	input := op.NewInput()
	if err := json.Unmarshal(t.json(w.input), input); err != nil {
		return "", err
	}
	outcome := op.Run(ctx, l.session, actions.Caller{}, input)
	if outcome.Err != nil {
		return "", outcome.Err
	}
	return outcome.Result.String(), nil
}

func (library) pid(context.Context) int { return 0 }

func (l library) close() { _ = l.session.Close() }
