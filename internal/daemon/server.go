package daemon

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/shortcut"
)

const (
	idleLimit = 30 * time.Minute
	// firstCallLimit ends a process whose starter died before it asked for anything.
	firstCallLimit = 10 * time.Second
	// lastCallers is how long an ending process still tells callers to try again.
	lastCallers = 20 * time.Millisecond
)

type server struct {
	place      Place
	build      string
	origin     string
	interpret  Interpreter
	listener   *net.UnixListener
	vacate     func() // lets another process have the place
	idle       *time.Timer
	idleFor    time.Duration
	operations map[string]*actions.Operation

	mu      sync.Mutex // guards the rest
	session *actions.Session
	env     actions.Config
	saved   []byte
	calls   int
	ending  bool
}

// Serve holds a session until it is closed, has been idle for 30 minutes, or ctx ends.
// It calls ready once it listens. Where another process has the session, it returns at once.
func Serve(ctx context.Context, place Place, interpret Interpreter, ready func()) error {
	return serve(ctx, place, interpret, ready, idleLimit)
}

func serve(ctx context.Context, place Place, interpret Interpreter, ready func(), idleFor time.Duration) error {
	lock := flock.New(place.file(".lock"))
	if ours, err := lock.TryLock(); err != nil || !ours {
		return err
	}
	vacate := sync.OnceFunc(func() {
		if info, err := os.Stat(place.file(".log")); err == nil && info.Size() == 0 {
			_ = os.Remove(place.file(".log"))
		}
		_ = lock.Close()
	})
	defer vacate()
	_ = os.Remove(place.socket())
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: place.socket(), Net: "unix"})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	defer func() { _ = listener.Close() }()
	if err := os.Chmod(place.socket(), 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{place: place, build: buildID(), listener: listener, idleFor: idleFor, idle: time.AfterFunc(firstCallLimit, cancel)}
	s.origin, s.interpret, s.vacate = shortcut.Origin(), interpret, vacate
	s.operations = map[string]*actions.Operation{}
	for _, op := range actions.Catalog() {
		s.operations[op.Name] = op
	}
	defer context.AfterFunc(ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.end()
	})()
	ready()
	var connections sync.WaitGroup
	for {
		conn, err := listener.Accept()
		if err != nil {
			break
		}
		connections.Go(func() { s.answer(ctx, conn) })
	}
	cancel()
	connections.Wait()
	if s.session == nil {
		return nil
	}
	return s.session.Close()
}

// end stops taking commands. Those who have connected already are told to try again. It runs under mu.
func (s *server) end() {
	if !s.ending {
		s.ending = true
		_, _ = os.Remove(s.place.file(recordSuffix)), os.Remove(s.place.socket())
		_ = s.listener.SetDeadline(time.Now().Add(lastCallers))
	}
}

func (s *server) answer(ctx context.Context, conn net.Conn) {
	defer func() { _ = conn.Close() }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(time.Second)) })()
	cancelOnHangUp := func() {
		_, _ = conn.Read(make([]byte, 1))
		cancel()
	}
	reader := bufio.NewReader(conn)
	head, err := reader.ReadBytes('\n')
	if err != nil {
		return
	}
	var request Request
	if head[0] == shortcut.Mark {
		if line, ok := readLine(head, reader); ok {
			go cancelOnHangUp()
			s.answerLine(ctx, conn, line)
		}
	} else if json.Unmarshal(head, &request) == nil {
		go cancelOnHangUp()
		s.answerRequest(ctx, conn, request)
	}
}

func (s *server) answerRequest(ctx context.Context, conn net.Conn, request Request) {
	var writing sync.Mutex
	send := func(reply Reply) {
		writing.Lock()
		defer writing.Unlock()
		reply.Bytes = len(reply.Body)
		header, _ := json.Marshal(reply)
		_, _ = (&net.Buffers{append(header, '\n'), reply.Body}).WriteTo(conn)
	}
	if request.Progress {
		request.Caller.Progress = func(message string) { send(Reply{Progress: message}) }
	}
	send(s.run(ctx, request))
}

func (s *server) run(ctx context.Context, request Request) Reply {
	op := s.operations[request.Operation]
	outdated := request.Build != s.build
	if op == nil {
		return Reply{Err: fault.New(fault.SessionMismatch, "the session runs in another build of vera-browser, which has no %q", request.Operation).
			WithHint("`open URL` moves it to this build")}
	}
	session, refusal := s.admit(op, request, outdated)
	if session == nil {
		return refusal
	}
	defer s.leave()
	input, err := op.Decode(request.Input)
	if err != nil {
		return Reply{Err: fault.From(err)}
	}
	reply := Render(op.Run(ctx, session, request.Caller, input), request.JSON)
	if outdated && op.Name != "close" {
		reply.Notes = append(reply.Notes, "the session runs in another build of vera-browser; the next `open` moves it to this one")
	}
	return reply
}

// admit returns the session that is to run the command, or else the reply.
func (s *server) admit(op *actions.Operation, request Request, outdated bool) (*actions.Session, Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ending {
		return nil, Reply{Retry: true}
	}
	if s.session == nil {
		s.start(request)
	} else if outdated && op.Name == "open" {
		return nil, s.handOver()
	}
	if op.Scope != actions.AnySession {
		if err := s.follow(request); err != nil {
			if s.calls == 0 && !s.session.Running() {
				s.end()
			}
			return nil, Reply{Err: fault.From(fmt.Errorf("%s: %w", op.Name, err))}
		}
	}
	s.calls++
	s.idle.Stop()
	return s.session, Reply{}
}

// handOver ends this process and leaves its record to the one that the caller's build starts.
func (s *server) handOver() Reply {
	s.end()
	_ = s.place.writeRecord(s.saved)
	return Reply{Retry: true, Notes: []string{"the session ran in another build of vera-browser, and has moved to this one"}}
}

func (s *server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls--
	if s.ending {
		return
	}
	if !s.session.Running() {
		if s.calls == 0 {
			s.end()
			s.vacate() // Nothing is left to save, and an open may follow at once.
		}
		return
	}
	if s.calls == 0 {
		s.idle.Reset(s.idleFor)
	}
	data, _ := json.Marshal(record{PID: os.Getpid(), Memory: s.session.Memory(), Env: s.env})
	if bytes.Equal(data, s.saved) {
		_ = os.Chtimes(s.place.file(recordSuffix), time.Time{}, time.Now())
	} else if s.place.writeRecord(data) == nil {
		s.saved = data
	}
}
