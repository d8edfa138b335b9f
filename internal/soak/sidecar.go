//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"
)

// sidecar is a browser on a fixed loopback port, in a process group of its own.
type sidecar struct {
	chrome, folder, address string
	process                 *exec.Cmd
	// epoch goes up as each fault begins and as it ends, so it is odd during one.
	epoch atomic.Int64
}

func newSidecar(ctx context.Context, chrome, home string) (*sidecar, error) {
	// The port lies below the ephemeral range, so that no connection takes it while the browser is down.
	for port := 19222; port < 19322; port++ {
		address := fmt.Sprint("127.0.0.1:", port)
		if isFree(address) {
			s := &sidecar{chrome: chrome, folder: filepath.Join(home, "chrome"), address: address}
			return s, s.start(ctx)
		}
	}
	return nil, fmt.Errorf("no free port for %s", chrome)
}

func isFree(address string) bool {
	listener, err := net.Listen("tcp", address)
	return err == nil && listener.Close() == nil
}

func (s *sidecar) start(ctx context.Context) error {
	// A killed browser may outlive the script that started it, and a new one would then listen on ::1.
	if !until(ctx, time.Minute, func() bool { return isFree(s.address) }) {
		return fmt.Errorf("%s stays in use", s.address)
	}
	_, port, _ := net.SplitHostPort(s.address)
	flags := []string{
		"--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-first-run",
		"--site-per-process", "--remote-debugging-port=" + port, "--user-data-dir=" + s.folder, "about:blank",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	process := exec.Command(s.chrome, flags...)
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // as with a container, its share of the CPU is its own
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	var err error
	if !until(ctx, time.Minute, func() bool { _, err = s.pages(ctx); return err == nil }) {
		s.kill()
	}
	return err
}

func (s *sidecar) signal(signal syscall.Signal) {
	if s.process != nil {
		_ = syscall.Kill(-s.process.Process.Pid, signal)
	}
}

func (s *sidecar) kill() {
	if s.process == nil {
		return
	}
	s.signal(syscall.SIGKILL)
	_ = s.process.Wait()
	s.process = nil
	_ = os.RemoveAll(s.folder)
}

// disturb marks a fault as begun, and returns what marks it as ended.
func (s *sidecar) disturb() func() {
	s.epoch.Add(1)
	return func() { s.epoch.Add(1) }
}

func (s *sidecar) disturbed() bool { return s.epoch.Load()%2 == 1 }

func (s *sidecar) restart(ctx context.Context) error { return s.freezeAndRestart(ctx, 0) }

func (s *sidecar) freezeAndRestart(ctx context.Context, frozen time.Duration) error {
	defer s.disturb()()
	s.stopFor(ctx, frozen)
	s.kill()
	return s.start(ctx)
}

func (s *sidecar) freeze(ctx context.Context, frozen time.Duration) {
	defer s.disturb()()
	s.stopFor(ctx, frozen)
	s.signal(syscall.SIGCONT)
}

func (s *sidecar) stopFor(ctx context.Context, frozen time.Duration) {
	s.signal(syscall.SIGSTOP)
	select {
	case <-time.After(frozen):
	case <-ctx.Done():
	}
}

// pages returns the URL of each tab.
func (s *sidecar) pages(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+s.address+"/json/list", nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var targets []struct{ Type, URL string }
	err = json.NewDecoder(response.Body).Decode(&targets)
	var urls []string
	for _, target := range targets {
		if target.Type == "page" {
			urls = append(urls, target.URL)
		}
	}
	return urls, err
}
