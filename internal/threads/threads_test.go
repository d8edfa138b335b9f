package threads

import (
	"runtime"
	"testing"
	"time"
)

func TestOnlyALongCommandGetsAllThreads(t *testing.T) {
	t.Setenv("GOMAXPROCS", "")
	runtime.SetDefaultGOMAXPROCS()
	all := runtime.GOMAXPROCS(0)
	Limit()
	end := Command()
	for runtime.GOMAXPROCS(0) != all {
		time.Sleep(longCommand / 10)
	}
	Command()()
	if got := runtime.GOMAXPROCS(0); got != all {
		t.Errorf("a short command beside a long one left %d threads of %d", got, all)
	}
	if end(); runtime.GOMAXPROCS(0) != 1 {
		t.Errorf("%d threads after the last command", runtime.GOMAXPROCS(0))
	}
}
