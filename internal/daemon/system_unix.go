//go:build unix

package daemon

import (
	"os"
	"syscall"

	"github.com/vera-browser/vera-browser/internal/fault"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// shortTempDir ignores TMPDIR, which may be long and may differ between callers.
func shortTempDir() string { return "/tmp" }

// keepPrivate refuses another user's folder, whose socket could be anybody's, and closes our own to others.
func keepPrivate(folder string) error {
	info, err := os.Lstat(folder)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Getuid() || !info.IsDir() {
		return fault.New(fault.File, "the folder for sessions, %s, is not yours", folder).WithHint("set VERA_BROWSER_HOME to a folder of your own")
	}
	if info.Mode().Perm() != 0o700 {
		return os.Chmod(folder, 0o700) //nolint:gosec // a folder
	}
	return nil
}
