package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"

	"github.com/vera-browser/vera-browser/cdpclient"
	"github.com/vera-browser/vera-browser/internal/fault"
)

const (
	// ServeCommand is the hidden command that runs Serve, with a Place's folder and name.
	ServeCommand = "__session"
	// startLimit covers waiting for an earlier process that is still saving its profile.
	startLimit = 10 * time.Second
)

// ErrNotRunning says that there is no session, and that the command has not run.
var ErrNotRunning = errors.New("the session is not running")

var errAgain = fault.New(fault.SessionLost, "the session's process does not start").WithHint("try another --session")

// Send runs a command in the session's process. It starts one where start is set, and also where
// an earlier one was killed, so that the loss is reported.
func (p Place) Send(ctx context.Context, request Request, start bool) (reply Reply, err error) {
	request.Build, request.Progress = buildID(), request.Caller.Progress != nil
	var notes []string
	err = cdpclient.Retry(ctx, startLimit, func() error {
		conn, err := p.connect(ctx, start)
		if err == nil {
			reply, err = exchange(ctx, conn, request)
			notes = append(notes, reply.Notes...)
		}
		if errors.Is(err, errAgain) {
			return err
		}
		return backoff.Permanent(err)
	})
	reply.Notes = notes
	return reply, err
}

func (p Place) connect(ctx context.Context, start bool) (net.Conn, error) {
	dial := func() (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", p.socket()) }
	if err := keepPrivate(filepath.Dir(p.socket())); err == nil {
		if conn, err := dial(); err == nil {
			return conn, nil
		}
	} else if start && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if _, lost := p.readRecord(); !start && !lost {
		return nil, ErrNotRunning
	}
	if err := p.spawn(); err != nil {
		return nil, err
	}
	conn, err := dial()
	if err != nil {
		return nil, errAgain // Another process has the lock, and is about to listen or to end.
	}
	return conn, nil
}

// spawn starts a process and waits until it listens or has given way to another.
func (p Place) spawn() error {
	executable, err := os.Executable()
	if err == nil {
		err = p.makeFolders()
	}
	if err != nil {
		return err
	}
	process := exec.Command(executable, ServeCommand, p.Folder, p.Name) //nolint:gosec,noctx // ourselves; it outlives the caller
	process.Dir, process.SysProcAttr = p.Folder, detached()
	log, err := os.OpenFile(p.file(".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	process.Stderr = log
	ready, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return fault.New(fault.Failed, "cannot start the session's process: %w", err)
	}
	complaint, _ := io.ReadAll(ready)
	go func() { _ = process.Wait() }()
	if len(complaint) > 0 {
		return fault.New(fault.Failed, "cannot start the session's process: %s", strings.TrimSpace(string(complaint))).
			WithHint("set VERA_BROWSER_HOME to a folder on a local disk")
	}
	return nil
}

func exchange(ctx context.Context, conn net.Conn, request Request) (Reply, error) {
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	encoder := json.NewEncoder(conn)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(request); err != nil && ctx.Err() == nil {
		return Reply{}, errAgain
	}
	for reader := bufio.NewReader(conn); ; {
		var reply Reply
		line, err := reader.ReadBytes('\n')
		if err == nil {
			err = json.Unmarshal(line, &reply)
		}
		if err == nil && reply.Bytes > 0 {
			reply.Body = make([]byte, reply.Bytes)
			_, err = io.ReadFull(reader, reply.Body)
		}
		switch {
		case err != nil:
			return Reply{}, brokenExchange(ctx)
		case reply.Retry:
			return reply, errAgain
		case reply.Progress == "":
			return reply, nil
		}
		request.Caller.Progress(reply.Progress)
	}
}

func brokenExchange(ctx context.Context) error {
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return fault.New(fault.Cancelled, "cancelled; input that was sent by then may have happened")
	case ctx.Err() != nil:
		return fault.New(fault.Timeout, "the session's process does not answer").WithHint("`close` ends it")
	}
	return fault.New(fault.SessionLost, "the session's process ended during the command, which may have happened").
		WithHint("`open URL` starts again")
}

// Kill ends a process that has accepted a connection but does not answer.
func (p Place) Kill() error {
	var r record
	data, err := os.ReadFile(p.file(recordSuffix))
	if err == nil {
		err = json.Unmarshal(data, &r)
	}
	if err != nil {
		return err
	}
	process, err := os.FindProcess(r.PID)
	if err != nil {
		return err
	}
	return errors.Join(process.Kill(), os.Remove(p.file(recordSuffix)))
}
