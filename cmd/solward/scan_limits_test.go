//go:build linux

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestScanRefusals gives scan and tx an input past each of their limits, and expects an error that names the limit.
func TestScanRefusals(t *testing.T) {
	const huge = 64 << 20
	for name, test := range map[string]struct {
		command, file, text string
		// size, if set, stretches the file with a hole.
		size int64
		want string
	}{
		"large file":        {command: "scan", file: "a.hex", size: huge, want: "32 MB"},
		"large line":        {command: "scan", file: "a.jsonl", size: huge, want: "32 MB"},
		"large source":      {command: "scan", file: "A.sol", size: huge, want: "8 MB"},
		"large code":        {command: "scan", file: "a.hex", text: strings.Repeat("5b", 1<<20), want: "too-large"},
		"large transaction": {command: "tx", file: "a.json", size: huge, want: "32 MB"},
		"nested block":      {command: "tx", file: "a.json", text: strings.Repeat("[", 99) + strings.Repeat("]", 99), want: "nested"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), test.file)
			if err := errors.Join(os.WriteFile(path, []byte(test.text), 0o600), os.Truncate(path, max(test.size, int64(len(test.text))))); err != nil {
				t.Fatal(err)
			}
			command := exec.CommandContext(t.Context(), "sh", "-c", capped, "sh", test.command, path)
			output, _ := command.CombinedOutput() // The status is checked below.
			if command.ProcessState.ExitCode() != int(exitIncomplete) || !strings.Contains(string(output), test.want) {
				t.Errorf("want an error that says %q, got %v:\n%.600s", test.want, command.ProcessState, output)
			}
		})
	}
}
