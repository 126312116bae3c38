package compiler

import (
	"os/exec"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startTethered starts a command that ends with this process, even if this one is killed, and so do all that it starts.
// They are in a job that Windows ends when its last handle closes. Call release after the command has been waited for.
func startTethered(command *exec.Cmd) (release func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	release = sync.OnceFunc(func() { _ = windows.CloseHandle(job) })
	command.Cancel = func() error {
		release()
		return command.Process.Kill()
	}
	if err := command.Start(); err != nil {
		release()
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	// A sandbox may forbid these, and the command is of use all the same.
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	_ = command.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return release, nil
}
