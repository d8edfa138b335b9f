// Package threads keeps the program on one thread until a command has lasted long enough to gain from more.
// A short command is a string of small messages, and waking a second thread for each takes time from the browser.
package threads

import (
	"os"
	"runtime"
	"sync"
	"time"
)

const longCommand = 200 * time.Millisecond

var state struct {
	sync.Mutex
	limited bool
	long    int // the commands that are using all threads
}

// Limit starts the policy, unless the user has set a number. Only main may call it.
func Limit() {
	if state.limited = os.Getenv("GOMAXPROCS") == ""; state.limited {
		runtime.GOMAXPROCS(1)
	}
}

// Command marks the start of one. It returns the function that marks its end.
func Command() (end func()) {
	if !state.limited {
		return func() {}
	}
	timer := time.AfterFunc(longCommand, func() { count(1) })
	return func() {
		if !timer.Stop() {
			count(-1)
		}
	}
}

func count(change int) {
	state.Lock()
	defer state.Unlock()
	if state.long += change; state.long > 0 {
		runtime.SetDefaultGOMAXPROCS()
	} else {
		runtime.GOMAXPROCS(1)
	}
}
