//go:build unix

package cdpclient

import (
	"os"
	"os/exec"
	"syscall"
)

// passPipes hands Chrome descriptors 3 and 4, and a process group for killTree.
func passPipes(chrome *exec.Cmd, commands, answers *os.File) error { //nolint:unparam // it can fail on Windows
	chrome.ExtraFiles = []*os.File{commands, answers}
	chrome.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func killTree(chrome *os.Process) { _ = syscall.Kill(-chrome.Pid, syscall.SIGKILL) }
