package cdpclient

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// passPipes names the handles in a flag, since Windows has no descriptors 3 and 4.
func passPipes(chrome *exec.Cmd, commands, answers *os.File) error {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(answers.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	chrome.Args = append(chrome.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	chrome.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	return nil
}

// killTree relies on Chrome's own job object to end the children.
func killTree(chrome *os.Process) { _ = chrome.Kill() }
