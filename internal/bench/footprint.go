//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

func peakKB(pid int) (kb int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kb)
	return kb
}

func reportFootprint(ctx context.Context, s settings, f *field) error {
	fmt.Print("\nPeak memory in MB of the process that holds the session, once it has been through the pages up to each.\n\n")
	printHeader("Page", s.who)
	for _, page := range pageNames {
		if _, visited := f.entrants[0].peakKB[page]; visited {
			fmt.Print("| ", page, " |")
			for _, e := range f.entrants {
				fmt.Print(" ", strings.TrimPrefix(fmt.Sprint(e.peakKB[page]>>10), "0"), " |")
			}
			fmt.Println()
		}
	}
	if !s.rows.MatchString("start") {
		return nil
	}
	binary, err := os.Stat(s.binary)
	if err != nil {
		return err
	}
	fmt.Printf("\nThe binary has %.1f MB.\n\n", float64(binary.Size())/1e6)
	printHeader("Start", []string{"Median ms", "Tool list, kB"})
	endpoint := f.entrants[0].browser.URL
	program := func(path string, args ...string) func() (int, func(), error) {
		return func() (int, func(), error) {
			_, err := shell{program: path}.run(ctx, args...)
			return 0, func() {}, err
		}
	}
	server := func(command func() *exec.Cmd) func() (int, func(), error) {
		return func() (int, func(), error) {
			server, err := startMCP(ctx, command())
			if err != nil {
				return 0, nil, err
			}
			return server.toolBytes, server.close, nil
		}
	}
	for _, row := range []struct {
		name  string
		turns int
		start func() (toolBytes int, end func(), err error)
	}{
		{"An empty Go program", 101, program(s.empty)},
		{"`vera-browser presets`", 101, program(s.binary, "presets")},
		{"`vera-browser mcp`, to its tool list", s.turns, server(func() *exec.Cmd { return ourMCPCommand(ctx, s, endpoint) })},
		{"Playwright MCP, to its tool list", s.turns, server(func() *exec.Cmd { return playwrightMCPCommand(ctx, s, endpoint) })},
	} {
		var showing score
		for range row.turns {
			start := time.Now()
			toolBytes, end, err := row.start()
			if err != nil {
				return fmt.Errorf("%s: %w", row.name, err)
			}
			showing.times, showing.chars = append(showing.times, time.Since(start)), toolBytes
			end()
		}
		fmt.Printf("| %s | %s | %s |\n", row.name, milliseconds(showing.median()), strings.TrimPrefix(fmt.Sprintf("%.1f", float64(showing.chars)/1000), "0.0"))
	}
	return nil
}
