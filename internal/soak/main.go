//go:build linux

// Command soak runs many sessions at once while their browser and their processes are killed or
// frozen, and checks every answer. It reaches only servers of its own, on loopback.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

type options struct {
	binary                     string
	sessions, commands, faults int
	timeout, limit             time.Duration
	seed                       uint64
}

// soak is one run.
type soak struct {
	options
	home    string
	sidecar *sidecar
	site    *site
	workers []*worker
	report  *report
	// sent counts the commands so far, which pace the faults.
	sent atomic.Int64
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "vera-browser", "the program under test")
	flag.IntVar(&o.sessions, "sessions", 20, "sessions that run at once")
	flag.IntVar(&o.commands, "commands", 2000, "commands in all")
	flag.IntVar(&o.faults, "faults", 20, "times that the browser is killed or frozen, and that a session's process is killed")
	flag.DurationVar(&o.timeout, "timeout", 30*time.Second, "each command's --timeout")
	flag.DurationVar(&o.limit, "limit", 20*time.Minute, "the run fails when it takes longer")
	flag.Uint64Var(&o.seed, "seed", 1, "picks the commands and the victims")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	if o.sessions < 1 || o.commands < 1 || o.faults < 0 {
		return errors.New("it takes at least one session and one command")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, o.limit)
	defer cancel()

	home, err := os.MkdirTemp("", "soak")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	s := &soak{options: o, home: home, report: newReport()}
	s.site = newSite(s.report)
	defer s.site.Close()
	if s.sidecar, err = newSidecar(ctx, cmp.Or(os.Getenv("CHROME"), "chromium-headless-shell"), home); err != nil {
		return err
	}
	defer s.sidecar.kill()
	for i := range o.sessions {
		w := newWorker(s, i)
		defer w.killProcess()
		s.workers = append(s.workers, w)
	}

	started := time.Now()
	s.everyWorker(ctx, (*worker).logIn)
	var faults sync.WaitGroup
	faults.Go(func() {
		if err := s.injectFaults(ctx); err != nil {
			s.report.violation("the browser did not start again: %v", err)
			cancel()
		}
	})
	s.everyWorker(ctx, (*worker).work)
	faults.Wait()
	s.everyWorker(ctx, (*worker).finish)
	s.checkNoTabIsLeft(ctx)
	if ctx.Err() != nil {
		s.report.violation("the run did not end by itself: %v", context.Cause(ctx))
	}
	return s.report.print(os.Stdout, time.Since(started))
}

func (s *soak) everyWorker(ctx context.Context, step func(*worker, context.Context)) {
	var group sync.WaitGroup
	for _, w := range s.workers {
		group.Go(func() { step(w, ctx) })
	}
	group.Wait()
}

// injectFaults spreads the faults evenly over the commands.
func (s *soak) injectFaults(ctx context.Context) error {
	random := rand.New(rand.NewPCG(s.seed, 0))
	for i := range 2 * s.faults {
		due := int64((i + 1) * s.commands / (2*s.faults + 1))
		if !until(ctx, s.limit, func() bool { return s.sent.Load() >= due }) {
			break
		}
		var err error
		switch i % 8 {
		case 0, 4:
			s.report.count("fault: browser killed")
			err = s.sidecar.restart(ctx)
		case 2:
			s.report.count("fault: browser frozen, then thawed")
			s.sidecar.freeze(ctx, time.Duration(2+random.IntN(12))*time.Second)
		case 6:
			s.report.count("fault: browser frozen, then killed")
			err = s.sidecar.freezeAndRestart(ctx, 3*time.Second)
		default:
			// The first half is spared, so that its processes show what a long life does to memory.
			victims := s.workers[len(s.workers)/2:]
			victim := victims[random.IntN(len(victims))]
			if until(ctx, s.timeout, victim.killProcess) {
				s.report.count("fault: session process killed")
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *soak) checkNoTabIsLeft(ctx context.Context) {
	var pages []string
	var err error
	if !until(ctx, 10*time.Second, func() bool {
		pages, err = s.sidecar.pages(ctx)
		return err == nil && len(pages) == 1
	}) {
		s.report.violation("tabs left beside the browser's own: %q %v", pages, err)
	}
}

// until polls, and reports whether done held within the limit.
func until(ctx context.Context, limit time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); !done(); time.Sleep(25 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}
