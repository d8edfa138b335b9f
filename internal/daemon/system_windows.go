package daemon

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

func shortTempDir() string { return os.TempDir() }

// keepPrivate relies on the access list that a folder inherits from the user's profile.
func keepPrivate(folder string) error {
	_, err := os.Stat(folder)
	return err
}
