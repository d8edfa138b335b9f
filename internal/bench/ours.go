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
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/vera-browser/vera-browser/actions"
)

// shell runs a program once a command.
type shell struct {
	program string
	env     []string
	stdin   string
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
	if s.stdin != "" {
		command.Stdin = strings.NewReader(s.stdin)
	}
	if err := command.Run(); err != nil {
		return "", fmt.Errorf("%w: %s%s", err, &stderr, &stdout)
	}
	return stdout.String(), nil
}

func (s shell) runAll(ctx context.Context, commands [][]string, t turn) (output string, err error) {
	err = errSitsOut
	for _, command := range commands {
		if output, err = s.run(ctx, strings.Split(t.fill(strings.Join(command, "\n")), "\n")...); err != nil {
			break
		}
	}
	return output, err
}

func (s shell) open(ctx context.Context, url string) error {
	_, err := s.run(ctx, "open", url)
	return err
}

func (s shell) close() { _, _ = s.run(context.Background(), "close") }

func ourShell(s settings, endpoint string) shell {
	return shell{program: s.binary, env: []string{"VERA_BROWSER_URL=" + endpoint, "VERA_BROWSER_HOME=" + filepath.Join(s.scratch, "home"), "TMPDIR=" + s.scratch}}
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
	commands := slices.Clone(w.typed)
	for _, s := range w.ours {
		args := strings.Fields(s.name)
		for name, values := range gjson.ParseBytes(t.json(s.input)).ForEach {
			for _, value := range values.Array() {
				args = append(args, c.flags[s.name+"."+name.Str]+"="+value.String())
			}
		}
		commands = append(commands, args)
	}
	c.stdin = w.stdin
	return c.runAll(ctx, commands, t)
}

func (c cli) pid(ctx context.Context) int {
	status, _ := c.run(ctx, "status", "--json")
	return int(gjson.Get(status, "value.pid").Int())
}

type library struct {
	session    *actions.Session
	operations map[string]*actions.Operation
}

func startLibrary(_ context.Context, s settings, endpoint string) (contender, error) {
	l := library{actions.New(actions.Config{BrowserURL: endpoint, Home: filepath.Join(s.scratch, "library")}), map[string]*actions.Operation{}}
	for _, op := range actions.Catalog() {
		l.operations[op.Name] = op
	}
	return l, nil
}

func (l library) open(ctx context.Context, url string) error {
	_, err := l.session.Open(ctx, actions.OpenInput{URL: url})
	return err
}

func (l library) do(ctx context.Context, w work, t turn) (output string, err error) {
	err = errSitsOut
	for _, s := range w.ours {
		op := l.operations[s.name]
		input := op.NewInput()
		if err = json.Unmarshal(t.json(s.input), input); err != nil {
			return "", err
		}
		outcome := op.Run(ctx, l.session, actions.Caller{}, input)
		if outcome.Err != nil {
			return "", outcome.Err
		}
		output = outcome.Result.String()
	}
	return output, err
}

func (library) pid(context.Context) int { return 0 }

func (l library) close() { _ = l.session.Close() }
