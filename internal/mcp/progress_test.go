package mcp

import (
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressIsSparseAndEndsOnTheLatest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var heard []string
		p := startProgress(func(count int, message string) { heard = append(heard, strconv.Itoa(count)+" "+message) })
		for frame := range 1000 {
			p.report("frame " + strconv.Itoa(frame))
		}
		time.Sleep(progressGap + heartbeat + time.Millisecond)
		p.stop()
		p.report("too late")
		time.Sleep(time.Hour)
		if want := []string{"1 frame 0", "2 frame 999", "3 frame 999"}; !slices.Equal(heard, want) {
			t.Errorf("the client heard %q", heard)
		}
	})
}
