package metrics

import (
	"fmt"
	"os"

	"github.com/shirou/gopsutil/process"
)

// CPUSeconds returns the user and system time that this process has used, without its children's.
func CPUSeconds() (float64, error) {
	times, err := (&process.Process{Pid: int32(os.Getpid())}).Times()
	if err != nil {
		return 0, fmt.Errorf("reading the CPU time: %w", err)
	}
	return times.User + times.System, nil
}
