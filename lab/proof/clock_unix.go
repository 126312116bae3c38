//go:build unix

package proof

import (
	"time"

	"golang.org/x/sys/unix"
)

// clock returns the CPU time of the process, which other work on the machine does not inflate.
func clock() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // It fails only for an unknown clock.
	return time.Duration(now.Nano())
}
