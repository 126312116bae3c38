package main

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestTheMemoryLimitFollowsLiveData(t *testing.T) {
	// The limit holds for a whole process, so the test gets its own.
	if os.Getenv("SOLWARD_TEST_MEMORY") == "" {
		command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env = append(os.Environ(), "SOLWARD_TEST_MEMORY=1")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return
	}
	boundGarbage()
	if limit := debug.SetMemoryLimit(-1); limit != serverMemory {
		t.Fatalf("the limit starts at %d", limit)
	}
	held := make([]byte, 2*serverMemory)
	for deadline := time.Now().Add(time.Minute); debug.SetMemoryLimit(-1) < int64(len(held)); runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("the limit stays below the live data")
		}
	}
	runtime.KeepAlive(held)
}
