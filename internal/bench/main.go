//go:build linux

// Command bench times vera-browser, its peers and the raw protocol on the same work, in turns,
// each on a browser of its own. Run it through scripts/bench.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

type settings struct {
	binary, empty, modules, scratch string
	turns                           int
	delay, pause                    time.Duration
	rows, pages                     *regexp.Regexp
	who                             []string
}

func main() {
	var s settings
	flag.StringVar(&s.binary, "binary", "", "the vera-browser to time")
	flag.StringVar(&s.empty, "empty", "", "an empty Go program, for the start-up row")
	flag.StringVar(&s.modules, "modules", "", "the node_modules folder that holds the peers")
	flag.IntVar(&s.turns, "turns", 9, "timed turns a row, after one to warm up")
	flag.DurationVar(&s.delay, "delay", 0, "the round trip to add to each CDP link")
	flag.DurationVar(&s.pause, "pause", 30*time.Millisecond, "the least rest after each turn")
	rows := flag.String("rows", "", "only the work that matches this pattern")
	pages := flag.String("pages", "", "only the pages that match this pattern")
	who := flag.String("who", "", "only these contenders, with commas: "+strings.Join(columns, ","))
	flag.Parse()
	s.rows, s.pages, s.who = regexp.MustCompile(*rows), regexp.MustCompile(*pages), columns
	if *who != "" {
		s.who = strings.Split(*who, ",")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, s)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings) (err error) {
	if s.scratch, err = os.MkdirTemp("", "vera-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(s.scratch) }()
	site, err := serveSite()
	if err != nil {
		return err
	}
	defer site.Close()
	if err := errors.Join(
		os.WriteFile(filepath.Join(s.scratch, uploadName), transferred(), 0o600),
		os.Setenv("VERA_BROWSER_MODEL", "instant"), os.Setenv("VERA_BROWSER_MODEL_URL", site.URL+"/v1"), os.Unsetenv("VERA_BROWSER_MODEL_KEY"),
		os.Setenv("PATH", filepath.Join(s.modules, ".bin")+":"+os.Getenv("PATH")), // for Lighthouse
	); err != nil {
		return err
	}
	field, err := enter(ctx, s)
	defer field.leave()
	if err != nil {
		return err
	}
	table := newTable(s.who)
	for _, page := range pageNames {
		for _, w := range works() {
			if ctx.Err() == nil && slices.Contains(w.pages, page) && s.rows.MatchString(w.name) && s.pages.MatchString(page) {
				table.add(w, page, field.race(ctx, w, page, site.URL+pagePaths[page]))
			}
		}
	}
	table.finish()
	return reportFootprint(ctx, s, field)
}
