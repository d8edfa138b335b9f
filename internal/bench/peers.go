//go:build linux

package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

//go:embed playwright.mjs
var playwrightDriver string

type agentBrowser struct {
	shell
	folder, endpoint string
}

// startAgentBrowser uses its native binary, without the Node launcher in front.
func startAgentBrowser(ctx context.Context, s settings, endpoint string) (contender, error) {
	folder, native := filepath.Join(s.scratch, "agent"), "agent-browser-linux-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	a := agentBrowser{shell{program: filepath.Join(s.modules, "agent-browser", "bin", native), env: []string{"AGENT_BROWSER_SOCKET_DIR=" + folder, "HOME=" + folder}}, folder, endpoint}
	// npm unpacks it without the right to run, which that launcher would give it.
	err := os.Chmod(a.program, 0o755) //nolint:gosec // a program
	if err == nil {
		_, err = a.run(ctx, "connect", endpoint)
	}
	if err == nil {
		_, err = a.run(ctx, "set", "viewport", "1280", "800")
	}
	return a, err
}

func (a agentBrowser) do(ctx context.Context, w work, t turn) (string, error) {
	if !w.newProcess {
		return a.runAll(ctx, w.agent, t)
	}
	a.env = append(slices.Clip(a.env), "AGENT_BROWSER_SESSION=once"+strconv.Itoa(t.N))
	defer func() { go a.close() }() // Its own ending is not timed.
	return a.runAll(ctx, append([][]string{{"connect", a.endpoint}}, w.agent...), t)
}

func (a agentBrowser) pid(context.Context) int {
	text, _ := os.ReadFile(filepath.Join(a.folder, "default.pid"))
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}

// lineProcess is a child that takes and gives lines of JSON.
type lineProcess struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	lastID  int
}

func startLines(process *exec.Cmd) (*lineProcess, error) {
	in, _ := process.StdinPipe()
	out, _ := process.StdoutPipe()
	return &lineProcess{process: process, in: in, out: bufio.NewReaderSize(out, 1<<16)}, process.Start()
}

// call makes a JSON-RPC call and returns its result.
func (p *lineProcess) call(ctx context.Context, method string, params any) (gjson.Result, error) {
	defer context.AfterFunc(ctx, func() { _ = p.process.Process.Kill() })()
	p.lastID++
	if err := json.NewEncoder(p.in).Encode(object{"jsonrpc": "2.0", "id": p.lastID, "method": method, "params": params}); err != nil {
		return gjson.Result{}, err
	}
	for {
		line, err := p.out.ReadString('\n')
		if reply := gjson.Parse(line); err != nil {
			return reply, err
		} else if reply.Get("id").Int() == int64(p.lastID) && !reply.Get("method").Exists() {
			if refusal := reply.Get("error"); refusal.Exists() {
				return reply, errors.New(refusal.String())
			}
			return reply.Get("result"), nil
		}
	}
}

func (p *lineProcess) pid(context.Context) int { return p.process.Process.Pid }

func (p *lineProcess) close() { _, _, _ = p.in.Close(), p.process.Process.Kill(), p.process.Wait() }

type playwright struct {
	*lineProcess
	settings settings
	endpoint string
}

func startPlaywright(ctx context.Context, s settings, endpoint string) (contender, error) {
	process := exec.CommandContext(ctx, "node", "--input-type=module", "--eval", playwrightDriver, endpoint) //nolint:gosec // the contender
	process.Dir, process.Stderr = filepath.Dir(s.modules), os.Stderr
	lines, err := startLines(process)
	return playwright{lines, s, endpoint}, err
}

func (p playwright) open(ctx context.Context, url string) error {
	_, err := p.call(ctx, "open", turn{URL: url, N: -1})
	return err
}

func (p playwright) do(ctx context.Context, w work, t turn) (string, error) {
	if w.playwright == "" {
		return "", errSitsOut
	}
	if w.newProcess {
		other, err := startPlaywright(ctx, p.settings, p.endpoint)
		if err != nil {
			return "", err
		}
		defer other.close()
		p = other.(playwright)
	}
	result, err := p.call(ctx, w.playwright, t)
	return result.Str, err
}
