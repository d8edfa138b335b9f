package cdpclient

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/internal/fault"
)

// maxTempPath leaves room for the Unix socket that Chrome makes in its temporary folder.
const maxTempPath = 55

// localChrome is a child process and the pipes to it. Chrome exits when they close, so it dies with us.
type localChrome struct {
	process  *exec.Cmd
	scratch  *scratch
	toChrome *os.File
	replies  *os.File
	reader   *bufio.Reader
	stop     func() error
}

// MouseFlag tells pages that there is a mouse. On a machine that has none, they would leave out their hover styles and show their touch controls.
const MouseFlag = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"

func launchFlags(cfg Config, profile string) []string {
	flags := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + profile,
		"--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--no-default-browser-check", "--mute-audio",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions",
		"--disable-breakpad", "--password-store=basic", "--use-mock-keychain", "--no-startup-window",
		"--force-color-profile=srgb", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		"--webrtc-ip-handling-policy=disable_non_proxied_udp", MouseFlag,
	}
	if cfg.NoSandbox || os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

func launch(ctx context.Context, cfg Config) (*Conn, error) {
	path, err := FindChrome(cfg.Chrome)
	if err != nil {
		return nil, err
	}
	chrome, err := startChrome(path, cfg)
	if err != nil {
		return nil, launchFailed(path, err.Error())
	}
	log, err := os.Open(chrome.scratch.log())
	if err != nil {
		return nil, errors.Join(err, chrome.close())
	}
	defer func() { _ = log.Close() }()
	conn := newConn(chrome, Link{Name: "local"})
	if err := conn.Ping(ctx); err != nil {
		_ = conn.Close()
		if ctx.Err() != nil {
			return nil, launchFailed(path, "no answer in time")
		}
		said, _ := io.ReadAll(io.LimitReader(log, maxDiscoveryBytes))
		return nil, launchFailed(path, lastWords(string(said)))
	}
	return conn, nil
}

// lastWords picks the line of Chrome's log that says why it ended.
func lastWords(log string) string {
	words := "it exited at once"
	for line := range strings.Lines(log) {
		if line = strings.TrimSpace(line); line != "" {
			words = line
		}
		if strings.Contains(line, "FATAL") || strings.Contains(line, "sandbox") {
			break
		}
	}
	return words
}

func launchFailed(path, why string) error {
	hint := "name another Chrome with --chrome, or start the sidecar and set VERA_BROWSER_URL"
	if lower := strings.ToLower(why); strings.Contains(lower, "sandbox") || strings.Contains(lower, "namespace") {
		hint = "Chrome's sandbox cannot start here: use the sidecar (VERA_BROWSER_URL), or pass --no-sandbox for pages that you trust"
	}
	return fault.New(fault.BrowserUnreachable, "cannot start %s: %w", path, &StageError{StageLaunch, errors.New(why)}).WithHint("%s", hint)
}

func startChrome(path string, cfg Config) (_ *localChrome, err error) {
	c := &localChrome{}
	if c.scratch, err = newScratch(); err != nil {
		return nil, err
	}
	c.stop = sync.OnceValue(c.kill)
	defer func() {
		if err != nil {
			_ = c.stop()
		}
	}()
	var commands, answers, log *os.File
	defer func() { _, _, _ = commands.Close(), answers.Close(), log.Close() }()
	if commands, c.toChrome, err = os.Pipe(); err != nil {
		return nil, err
	}
	if c.replies, answers, err = os.Pipe(); err != nil {
		return nil, err
	}
	if log, err = os.Create(c.scratch.log()); err != nil {
		return nil, err
	}
	c.reader = bufio.NewReaderSize(c.replies, socketBufferBytes)
	c.process = exec.Command(path, launchFlags(cfg, c.scratch.profile())...) //nolint:gosec,noctx // the user's own Chrome, which outlives ctx
	c.process.Stderr = log
	if len(c.scratch.folder) <= maxTempPath {
		c.process.Env = append(os.Environ(), "TMPDIR="+c.scratch.folder)
	}
	if err := passPipes(c.process, commands, answers); err != nil {
		return nil, err
	}
	return c, c.process.Start()
}

func (c *localChrome) read() ([]byte, error) {
	message, err := c.reader.ReadBytes(0)
	if err != nil {
		return nil, errors.New("its process ended")
	}
	return message[:len(message)-1], nil
}

func (c *localChrome) write(messages [][]byte) error {
	_, err := c.toChrome.Write(bytes.Join(append(messages, nil), []byte{0}))
	return err
}

func (c *localChrome) close() error { return c.stop() }

// kill needs no orderly shutdown: the profile is thrown away.
func (c *localChrome) kill() error {
	if c.process != nil && c.process.Process != nil {
		killTree(c.process.Process)
		_ = c.process.Wait()
	}
	_, _ = c.toChrome.Close(), c.replies.Close()
	return c.scratch.remove()
}
