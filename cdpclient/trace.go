//go:build cdptrace

package cdpclient

import (
	"fmt"
	"os"
	"time"
)

// A build with -tags cdptrace prints every message, secrets included, on stderr with its time.
func init() {
	start := time.Now()
	trace = func(direction string, message []byte) {
		fmt.Fprintf(os.Stderr, "%7.1f %s %.300s\n", time.Since(start).Seconds()*1000, direction, message)
	}
}
