package compiler

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"
)

// requests holds one that compiles, and one that solc ends with a C++ exception.
var requests = [...]string{
	`{"language": "Solidity", "sources": {"A": {"content": "contract A { mapping(uint => string) public names; } // é"}},
		"settings": {"outputSelection": {"*": {"*": ["evm.bytecode"], "": ["ast"]}}}}`,
	`{"language": "Solidity", "sources": {"A": {"content": "contract A { function"}}}`,
}

// scriptOf returns a version's soljson.js in the user's cache, to be read only.
func scriptOf(t *testing.T, version string) launch {
	t.Helper()
	build, err := newPool(t, Options{}).Install(t.Context(), semver.MustParse(version), false)
	if err != nil {
		t.Fatal(err)
	}
	return launch{Build: build}
}

// poolWith returns a pool whose own cache holds a copy of a version's soljson.js.
func poolWith(t *testing.T, version string) (*Pool, launch) {
	t.Helper()
	build := scriptOf(t, version)
	script, err := os.ReadFile(build.Path)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	build.Path = place(t, dir, filepath.Join(version, scriptName), string(script))
	return newPool(t, Options{Dir: dir}), build
}

func wantAlike(t *testing.T, pool *Pool, build launch, requests ...string) (answers []string) {
	t.Helper()
	for _, request := range requests {
		want, err := pool.attempt(t.Context(), launch{build.Build, true}, []byte(request))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := pool.attempt(t.Context(), build, []byte(request)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got %.300s, %v; want %.300s", build.Version, got, err, want)
		}
		answers = append(answers, string(want))
	}
	if _, err := os.Stat(patchPrefix(pool.options.Dir, build.Build) + ".wasm"); err != nil {
		t.Errorf("%s is not patched: %s", build.Version, pool.PatchFault(build.Build))
	}
	return answers
}

// The two versions call through their function table in different ways.
func TestTrampolinesChangeNoOutput(t *testing.T) {
	for _, version := range []string{"0.6.12", "0.8.39"} {
		pool, build := poolWith(t, version)
		wantAlike(t, pool, build, requests[:]...)
	}
}

func TestDamagedPatchIsMadeAgain(t *testing.T) {
	pool, build := poolWith(t, "0.6.12")
	wantAlike(t, pool, build, requests[0])
	path := patchPrefix(pool.options.Dir, build.Build) + ".wasm"
	sound, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	place(t, "", path, strings.Replace(string(sound), "ParserError", "ParserErroR", 1))
	wantAlike(t, newPool(t, pool.options), build, requests[1])
	if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, sound) {
		t.Errorf("the damage stays, or %v", err)
	}
}

// withPatcher runs a test with a faulty patcher.
func withPatcher(t *testing.T, script *string, old, faulty string) {
	t.Helper()
	sound := *script
	if *script = strings.Replace(sound, old, faulty, 1); *script == sound {
		t.Fatalf("the script lacks %q", old)
	}
	t.Cleanup(func() { *script = sound })
}

// With the instruction 0 after it, each C++ exception is a trap.
const catchClause = "opcodes.catchAll,"

func TestPatchThatFailsItsCheckIsNotUsed(t *testing.T) {
	withPatcher(t, &trampolinesScript, catchClause, catchClause+"0,")
	pool, build := poolWith(t, "0.6.12")
	if output, err := pool.attempt(t.Context(), build, []byte(requests[1])); err != nil || !bytes.Contains(output, []byte("ParserError")) {
		t.Errorf("got %s, %v", output, err)
	}
	if pool.PatchFault(build.Build) == "" {
		t.Error("the failure is not recorded")
	}
}

func TestCrashOfThePatchedBuildIsRetriedOnThePublishedOne(t *testing.T) {
	withPatcher(t, &trampolinesScript, catchClause, catchClause+"0,")
	withPatcher(t, &loadScript, "checkAlike(soljson, published.soljson);", "")
	pool, build := poolWith(t, "0.6.12")
	if output, err := pool.runOn(t.Context(), build.Build, []byte(requests[1])); err != nil || !bytes.Contains(output, []byte("ParserError")) {
		t.Errorf("got %s, %v", output, err)
	}
	if pool.patchCrashes[build.Path] != 1 {
		t.Error("the patched build did not crash")
	}
}

func poolWithKilledWorker(t *testing.T) (*Pool, launch) {
	t.Helper()
	pool := newPool(t, Options{})
	build := scriptOf(t, "0.8.39")
	if _, err := pool.attempt(t.Context(), build, []byte(requests[1])); err != nil {
		t.Fatal(err)
	}
	if err := pool.workers[0].process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	return pool, build
}

func TestKilledWorkerIsReplaced(t *testing.T) {
	pool, build := poolWithKilledWorker(t)
	if output, err := pool.Run(t.Context(), build.Version, []byte(requests[1])); err != nil || !bytes.Contains(output, []byte("ParserError")) {
		t.Errorf("got %s, %v", output, err)
	}
}

func TestDeadWorkerSaysHowItEnded(t *testing.T) {
	pool, build := poolWithKilledWorker(t)
	if _, err := pool.attempt(t.Context(), build, []byte(requests[1])); err == nil || !strings.Contains(err.Error(), "its process ended with") {
		t.Errorf("got %v", err)
	}
}

func TestIdleWorkerExits(t *testing.T) {
	pool := newPool(t, Options{IdleTimeout: time.Millisecond})
	if _, err := pool.attempt(t.Context(), scriptOf(t, "0.8.39"), []byte(requests[1])); err != nil {
		t.Fatal(err)
	}
	for alive := 1; alive > 0; <-time.After(time.Millisecond) {
		pool.mutex.Lock()
		alive = len(pool.workers)
		pool.mutex.Unlock()
	}
}

func TestMislabelledScriptIsRefused(t *testing.T) {
	pool, build := poolWith(t, "0.6.12")
	build.Version = imaginary
	if _, err := pool.attempt(t.Context(), build, []byte(requests[1])); err == nil || !strings.Contains(err.Error(), "it is solc 0.6.12") {
		t.Errorf("got %v", err)
	}
}
