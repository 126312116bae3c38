// Package solctest compiles Solidity for tests, on shared workers and with solc's output cached between runs.
package solctest

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

// Options returns the options that tests should give a compiler of their own.
func Options() compiler.Options {
	return compiler.Options{OutputCache: filepath.Join(compiler.CacheDir(), "test-outputs")}
}

// Compiler returns the compiler that a test binary shares. Its workers end with the binary.
var Compiler = sync.OnceValue(func() *solc.Compiler { return solc.NewCompiler(Options()) })

// Source compiles one file, named Test.sol, and fails the test if any of it does not compile.
func Source(t testing.TB, text string) *solc.Unit {
	t.Helper()
	unit := Files(t, map[string]string{"Test.sol": text})
	for _, problem := range unit.Problems {
		t.Errorf("%s: at %q: %s", problem.Path, problem.Span.Text(), problem.Message)
	}
	if len(unit.Problems) > 0 {
		t.FailNow()
	}
	return unit
}

// Files compiles files that are held in memory and need one compiler. The targets are the named
// ones, or else all. Problems are left to the caller.
func Files(t testing.TB, files map[string]string, targets ...string) *solc.Unit {
	t.Helper()
	if len(targets) == 0 {
		targets = slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(path string) bool { return filepath.Ext(path) != ".sol" })
	}
	units := compile(t, project.InMemory(files), targets, project.Options{Roots: []string{"."}})
	if len(units) != 1 {
		t.Fatalf("the files make %d jobs, want 1", len(units))
	}
	return units[0]
}

// Dir compiles the user's own sources in a folder, one unit for each job. Problems are left to the caller.
func Dir(t testing.TB, folder string) []*solc.Unit {
	t.Helper()
	snapshot := project.Disk(nil)
	targets, err := snapshot.Discover([]string{folder})
	if err != nil {
		t.Fatal(err)
	}
	return compile(t, snapshot, targets, project.Options{Roots: []string{folder}})
}

func compile(t testing.TB, snapshot *project.Snapshot, targets []string, options project.Options) []*solc.Unit {
	t.Helper()
	var units []*solc.Unit
	for _, job := range Compiler().Plan(snapshot, targets, options) {
		unit, err := Compiler().Compile(t.Context(), job)
		if err != nil {
			t.Fatal(err)
		}
		units = append(units, unit)
	}
	return units
}
