//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// capped runs solward with 1 GB of data and 20 CPU seconds for each process. Unlike wall time, neither depends on the machine's load.
const capped = `ulimit -d 1048576 && ulimit -t 20 && exec solward "$@"`

func contractOf(members string) string {
	return "pragma solidity ^0.8.20; contract C { uint x; " + members + " }"
}

// doublingCalls returns functions that each call the one before twice, so that the last unfolds to 2^depth calls.
func doublingCalls(depth int) string {
	var members strings.Builder
	members.WriteString("function g0() internal { x++; }")
	for level := range depth {
		fmt.Fprintf(&members, "function g%d() internal { g%d(); g%[2]d(); }", level+1, level)
	}
	return fmt.Sprintf("%s function f() external { g%d(); }", members.String(), depth)
}

// TestRefusals gives the program an input past each limit of a check, and expects a problem that names the cause.
func TestRefusals(t *testing.T) {
	const huge, deep = 4 << 30, 200_000
	nested := func(opening, closing string) string {
		return strings.Repeat(opening, deep) + strings.Repeat(closing, deep)
	}
	for name, test := range map[string]struct {
		file, text string
		// size, if set, stretches the file with a hole.
		size int64
		want string
	}{
		"large source":    {file: "A.sol", size: huge, want: "8 MB"},
		"large settings":  {file: "solward.toml", size: huge, want: "8 MB"},
		"large baseline":  {file: ".solward-baseline.json", size: huge, want: "8 MB"},
		"binary source":   {file: "A.sol", text: "\x7fELF\x00\x00", want: "binary"},
		"nested source":   {file: "A.sol", text: contractOf("function f() external " + nested("{", "}")), want: "recursion depth"},
		"nested settings": {file: "solward.toml", text: "include = " + strings.Repeat("[", 8_000_000), want: "nested"},
		"nested baseline": {file: ".solward-baseline.json", text: nested("[", "]"), want: "max depth"},
		"step budget":     {file: "A.sol", text: contractOf(doublingCalls(30)), want: "step budget"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			path := filepath.Join(dir, test.file)
			err := errors.Join(
				os.WriteFile(filepath.Join(dir, "A.sol"), []byte(contractOf("")), 0o600),
				os.WriteFile(path, []byte(test.text), 0o600),
				os.Truncate(path, max(test.size, int64(len(test.text)))),
			)
			if err != nil {
				t.Fatal(err)
			}
			command := exec.CommandContext(t.Context(), "sh", "-c", capped, "sh", "check", "--no-cache")
			command.Dir = dir
			output, _ := command.CombinedOutput() // The status is checked below.
			report := string(output)
			if command.ProcessState.ExitCode() != int(exitIncomplete) || !strings.HasPrefix(report, test.file) || !strings.Contains(report, test.want) {
				t.Errorf("want a problem in %s that says %q, got %v:\n%.600s", test.file, test.want, command.ProcessState, report)
			}
		})
	}
}
