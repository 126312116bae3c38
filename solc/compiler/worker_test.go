package compiler

import (
	"bytes"
	"os"
	"os/exec"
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

// scriptOf returns a version's soljson.js in the user's cache.
func scriptOf(t *testing.T, pool *Pool, version string) Build {
	t.Helper()
	build, err := pool.Install(t.Context(), semver.MustParse(version), false)
	if err != nil {
		t.Fatal(err)
	}
	return build
}

// The two versions call through their function table in different ways.
func TestTrampolinesChangeNoOutput(t *testing.T) {
	const published = `const soljson = require(process.argv[1]);
		process.stdout.write(soljson.cwrap("solidity_compile", "string", ["string", "number", "number"])(process.argv[2], 0, 0));`
	// Unlike load, this does not fall back.
	const accelerated = `const file = process.argv[1]; loadPublished(file).save(...fasterFiles(file)); loadFaster(file);`
	pool := newPool(t, Options{})
	for _, version := range []string{"0.6.12", "0.8.39"} {
		build := scriptOf(t, pool, version)
		if said, err := exec.Command("node", "--eval", wasmScript+trampolinesScript+loadScript+accelerated, build.Path).CombinedOutput(); err != nil {
			t.Errorf("%s runs without trampolines: %.500s", version, said)
		}
		for _, request := range requests {
			want, err := exec.Command("node", "--eval", published, build.Path, request).Output()
			if err != nil {
				t.Fatal(err)
			}
			if got, err := pool.attempt(t.Context(), build, []byte(request)); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s: got %.300s, %v; want %.300s", version, got, err, want)
			}
		}
	}
}

func poolWithKilledWorker(t *testing.T) (*Pool, Build) {
	t.Helper()
	pool := newPool(t, Options{})
	build := scriptOf(t, pool, "0.8.39")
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
	if _, err := pool.attempt(t.Context(), scriptOf(t, pool, "0.8.39"), []byte(requests[1])); err != nil {
		t.Fatal(err)
	}
	for alive := 1; alive > 0; <-time.After(time.Millisecond) {
		pool.mutex.Lock()
		alive = len(pool.workers)
		pool.mutex.Unlock()
	}
}

func TestMislabelledScriptIsRefused(t *testing.T) {
	pool := newPool(t, Options{})
	build := scriptOf(t, pool, "0.6.12")
	build.Version = imaginary
	if _, err := pool.attempt(t.Context(), build, []byte(requests[1])); err == nil || !strings.Contains(err.Error(), "it is solc 0.6.12") {
		t.Errorf("got %v", err)
	}
}

func TestDamagedScriptIsNamed(t *testing.T) {
	dir := t.TempDir()
	if err := writeAtomically(filepath.Join(dir, "0.99.0", scriptName), []byte("var Module = ("), os.ModePerm); err != nil {
		t.Fatal(err)
	}
	_, err := newPool(t, Options{Dir: dir}).Run(t.Context(), imaginary, []byte(requests[1]))
	if err == nil || !strings.Contains(err.Error(), "delete "+filepath.Join(dir, "0.99.0")) {
		t.Errorf("got %v", err)
	}
}
