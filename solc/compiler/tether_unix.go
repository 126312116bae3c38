//go:build !windows

package compiler

import (
	"os/exec"
	"sync"
	"syscall"
)

// startTethered starts a command that ends with this process, even if this one is killed, and so do all that it starts.
// They share their process group with a shell, which kills the group once our end of a pipe closes.
// Call release after the command has been waited for.
func startTethered(command *exec.Cmd) (release func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "read -r line; kill -s KILL 0")
	guard.Dir, guard.SysProcAttr = "/", &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil || guard.Start() != nil {
		// A container may have no shell. There, all ends with the container.
		return func() {}, command.Start()
	}
	killGroup := func() error { return syscall.Kill(-guard.Process.Pid, syscall.SIGKILL) }
	command.SysProcAttr, command.Cancel = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}, killGroup
	release = sync.OnceFunc(func() { _, _ = killGroup(), guard.Wait() }) // It is killed, so the errors say nothing.
	if err = command.Start(); err != nil {
		release()
	}
	return release, err
}
