// Package home knows where our own files live, and which names may become file names.
package home

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const product = "vera-browser"

// Runtime returns the folder for what is useless after a reboot: sockets, locks and caches.
// It is inside home where that is set.
func Runtime(home string) string {
	if home != "" {
		return filepath.Join(home, "run")
	}
	if folder := os.Getenv("XDG_RUNTIME_DIR"); folder != "" {
		return filepath.Join(folder, product)
	}
	if folder, err := os.UserCacheDir(); err == nil && os.MkdirAll(filepath.Join(folder, product), 0o700) == nil {
		return filepath.Join(folder, product)
	}
	return filepath.Join(os.TempDir(), product+"-"+strconv.Itoa(os.Getuid()))
}

// CheckName refuses a session's or profile's name that could not be a file's. what says which it is.
func CheckName(what, name string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"
	if name == "" || name == "." || name == ".." || len(name) > 64 || strings.Trim(name, allowed) != "" {
		return fault.New(fault.Usage, "%.80q cannot name a %s", name, what).WithHint("use 1 to 64 letters, digits, dots, dashes and underscores")
	}
	return nil
}
