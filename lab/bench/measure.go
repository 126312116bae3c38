package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// clockTick is the unit of the times in /proc.
	clockTick      = 10 * time.Millisecond
	memoryInterval = 100 * time.Millisecond
)

// A Cost is what one run of a command took, with all the processes that it started.
type Cost struct {
	Wall, CPU time.Duration
	// Children is the part of CPU that those processes took.
	Children time.Duration
	// Memory is the most that they held together, in bytes. It is 0 for a run too short to sample.
	Memory int
}

// Measure runs a command, which may end with one of the given statuses besides 0. Its Stdout may be set.
func Measure(ctx context.Context, command *exec.Cmd, statuses ...int) (Cost, error) {
	var messages bytes.Buffer
	copied := cmp.Or(command.Stdout, io.Discard)
	command.Stdout, command.Stderr = nil, &messages
	stdout, err := command.StdoutPipe()
	if err != nil {
		return Cost{}, err
	}
	started := time.Now()
	if err := command.Start(); err != nil {
		return Cost{}, err
	}
	peak := peakMemory(ctx, command.Process.Pid, treeMemory)
	output, _ := io.ReadAll(io.TeeReader(stdout, copied)) // A failure shows in the exit status.
	// The process has ended but has not been waited for, so its times can still be read.
	cost := Cost{Children: childrensTime(command.Process.Pid)}
	err = command.Wait()
	cost.Wall, cost.CPU = time.Since(started), command.ProcessState.UserTime()+command.ProcessState.SystemTime()
	cost.Memory = peak()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && slices.Contains(statuses, exit.ExitCode()) {
		err = nil
	}
	if err != nil {
		text := string(output) + messages.String()
		return cost, fmt.Errorf("%s: %w: %s", command, err, text[max(len(text)-2000, 0):])
	}
	return cost, nil
}

// statField returns a field of /proc/PID/stat, numbered as in proc(5), or 0 if the process is gone.
func statField(pid, number int) int {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The second field is a name in parentheses, which may hold spaces.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if number-3 >= len(fields) {
		return 0
	}
	value, _ := strconv.Atoi(fields[number-3])
	return value
}

func childrensTime(pid int) time.Duration {
	const cutime, cstime = 16, 17
	return time.Duration(statField(pid, cutime)+statField(pid, cstime)) * clockTick
}

// peakMemory starts sampling, and returns a function that ends that and gives the highest sample.
func peakMemory(ctx context.Context, pid int, sample func(pid int) int) func() int {
	ctx, stop := context.WithCancel(ctx)
	result := make(chan int, 1)
	go func() {
		for peak := 0; ; {
			select {
			case <-time.After(memoryInterval):
				peak = max(peak, sample(pid))
			case <-ctx.Done():
				result <- peak
				return
			}
		}
	}()
	return func() int { stop(); return <-result }
}

func residentMemory(pid int) int {
	const rss = 24
	return statField(pid, rss) * os.Getpagesize()
}

func treeMemory(pid int) int {
	total := residentMemory(pid)
	for _, child := range childrenOf(pid) {
		total += treeMemory(child)
	}
	return total
}

func childrenOf(pid int) (ids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			if child, err := strconv.Atoi(field); err == nil {
				ids = append(ids, child)
			}
		}
	}
	return ids
}

// median takes the median of each figure on its own.
func median(costs []Cost) Cost {
	return Cost{
		Wall:     medianOf(costs, func(c Cost) time.Duration { return c.Wall }),
		CPU:      medianOf(costs, func(c Cost) time.Duration { return c.CPU }),
		Children: medianOf(costs, func(c Cost) time.Duration { return c.Children }),
		Memory:   medianOf(costs, func(c Cost) int { return c.Memory }),
	}
}

func medianOf[T cmp.Ordered](costs []Cost, figure func(Cost) T) T {
	values := make([]T, len(costs))
	for index, cost := range costs {
		values[index] = figure(cost)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
