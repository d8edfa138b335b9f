package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// memoryTarget makes the collector work harder before a process grows large. It is no hard limit.
	// The binary's own pages, some 15 MB, come on top.
	memoryTarget = 32 << 20
	// hopelessLive is the live heap from which the collector would run all the time, and still miss the target.
	hopelessLive = 18 << 20
)

// holdMemory sets the collector's limit, and again after each collection.
func holdMemory() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var adjust func(int)
	next := func(limit int64) {
		debug.SetMemoryLimit(limit)
		runtime.AddCleanup(new([32]byte), adjust, 0)
	}
	adjust = func(int) {
		metrics.Read(live)
		size := int64(live[0].Value.Uint64()) //nolint:gosec // a heap's size fits
		next(memoryTarget + 2*max(0, size-hopelessLive))
	}
	next(memoryTarget)
}
