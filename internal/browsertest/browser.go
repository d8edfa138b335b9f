//go:build unix

// Package browsertest gives tests a real browser on a loopback port, as a sidecar would be, and sites to load.
package browsertest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/vera-browser/vera-browser/cdpclient"
)

// Browser is a running Chrome.
type Browser struct {
	// URL is its endpoint, such as ws://127.0.0.1:40123.
	URL     string
	process *exec.Cmd
	folder  string
	// lifeline is the pipe whose closing ends the browser, should this process be killed.
	lifeline *os.File
}

// Launch starts the browser that $CHROME names, or an installed one. port may be "0" for any.
func Launch(port string, flags ...string) (*Browser, error) {
	path, err := cdpclient.FindChrome(os.Getenv("CHROME"))
	if err != nil {
		return nil, err
	}
	b := &Browser{}
	if b.folder, err = os.MkdirTemp("", "vera-test-"); err != nil {
		return nil, err
	}
	flags = append([]string{
		"--headless", "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking", "--disable-component-update",
		"--no-first-run", "--site-per-process", cdpclient.MouseFlag,
		"--remote-debugging-port=" + port, "--remote-debugging-pipe", "--user-data-dir=" + b.folder,
	}, flags...)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	commands, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = commands.Close() }()
	b.lifeline, b.process = lifeline, exec.Command(path, append(flags, "about:blank")...) //nolint:gosec,noctx // the tester's own Chrome
	b.process.ExtraFiles, b.process.SysProcAttr = []*os.File{commands, commands}, &syscall.SysProcAttr{Setpgid: true}
	b.process.Env = append(os.Environ(), "TMPDIR="+b.folder)
	log, err := b.process.StderrPipe()
	if err == nil {
		err = b.process.Start()
	}
	if err != nil {
		return nil, err
	}
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if socket, found := strings.CutPrefix(lines.Text(), "DevTools listening on "); found {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			b.URL, _, _ = strings.Cut(socket, "/devtools")
			return b, nil
		}
		said.WriteString(lines.Text() + "\n")
	}
	b.Kill()
	return nil, fmt.Errorf("%s did not start:\n%s", path, &said)
}

// Port is the port that the browser listens on.
func (b *Browser) Port() string {
	endpoint, _ := url.Parse(b.URL)
	return endpoint.Port()
}

// PID is the browser's process, and its process group.
func (b *Browser) PID() int { return b.process.Process.Pid }

// Kill ends the browser at once. It may be called twice.
func (b *Browser) Kill() {
	if b.process.ProcessState == nil {
		_ = syscall.Kill(-b.PID(), syscall.SIGKILL)
		_, _ = b.process.Wait(), b.lifeline.Close()
		_ = cdpclient.Retry(context.Background(), time.Second, func() error { return os.RemoveAll(b.folder) })
	}
}

// Freeze stops the browser's processes, and Thaw lets them go on.
func (b *Browser) Freeze() { _ = syscall.Kill(-b.PID(), syscall.SIGSTOP) }

// Thaw undoes Freeze.
func (b *Browser) Thaw() { _ = syscall.Kill(-b.PID(), syscall.SIGCONT) }

// Pages returns the URLs of all pages that the browser holds.
func (b *Browser) Pages(t testing.TB) (urls []string) {
	t.Helper()
	conn, err := cdpclient.Connect(t.Context(), cdpclient.Config{URL: b.URL})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	targets, err := conn.Browser().CDP().Target.GetTargets(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, info := range targets.TargetInfos {
		if info.Type == "page" {
			urls = append(urls, info.URL)
		}
	}
	return urls
}

// Own starts a browser for one test, which may kill or freeze it.
func Own(t testing.TB, port string, flags ...string) *Browser {
	t.Helper()
	b, err := Launch(port, flags...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Kill)
	return b
}

var shared struct {
	once    sync.Once
	browser *Browser
	err     error
}

// Shared returns the one browser of this test binary, whose TestMain must call Main.
func Shared() (*Browser, error) {
	shared.once.Do(func() { shared.browser, shared.err = Launch("0", "--host-resolver-rules=MAP *.test 127.0.0.1") })
	return shared.browser, shared.err
}

// URL is the endpoint of the shared browser. Without a browser the test fails.
func URL(t testing.TB) string {
	t.Helper()
	b, err := Shared()
	if err != nil {
		t.Fatal(err)
	}
	return b.URL
}

// Main runs the tests and then ends the shared browser.
func Main(m interface{ Run() int }) int {
	defer func() {
		if shared.browser != nil {
			shared.browser.Kill()
		}
	}()
	return m.Run()
}
