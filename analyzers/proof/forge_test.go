//go:build peers

package proof_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"solward/solc"
	"solward/solc/project"
	"solward/solc/solctest"
)

// TestMain lets the test binary stand in for the native solc that forge expects, with solward's own compilers behind it.
func TestMain(m *testing.M) {
	version := os.Getenv("ACT_AS_SOLC")
	switch {
	case version == "":
		os.Exit(m.Run())
	case slices.Contains(os.Args, "--version"):
		fmt.Printf("solc, the solidity compiler commandline interface\nVersion: %s+commit.00000000.Linux.g++\n", version)
	default:
		input, err := io.ReadAll(os.Stdin)
		if err != nil {
			log.Fatal(err)
		}
		output, err := solctest.Compiler().Pool.Run(context.Background(), semver.MustParse(version), input)
		if err != nil {
			log.Fatal(err)
		}
		os.Stdout.Write(output)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

// forgeHome returns a home folder in which forge finds the fixtures' compilers installed.
func forgeHome(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, version := range []string{"0.4.26", "0.6.12", "0.7.6", "0.8.30"} {
		script := fmt.Sprintf("#!/bin/sh\nHOME=%q ACT_AS_SOLC=%s exec %q \"$@\"\n", os.Getenv("HOME"), version, self)
		writeFile(t, filepath.Join(home, ".svm", version, "solc-"+version), script)
	}
	return home
}

type forgeResult struct{ Status, Reason string }

// runForge returns the result of each test file.
func runForge(t *testing.T, home, root string) map[string]forgeResult {
	t.Helper()
	command := exec.CommandContext(t.Context(), "forge", "test", "--offline", "--json")
	command.Dir, command.Env, command.Stderr = root, append(os.Environ(), "HOME="+home), t.Output()
	output, runErr := command.Output()
	var suites map[string]struct {
		Tests map[string]forgeResult `json:"test_results"`
	}
	if err := json.Unmarshal(output, &suites); err != nil {
		t.Fatalf("forge: %v: %.4000s", runErr, output)
	}
	results := map[string]forgeResult{}
	for name, suite := range suites {
		// A failure of setUp is listed under that name, and so leaves the result empty.
		results[name] = suite.Tests["test_faultIsFixed()"]
	}
	return results
}

func compileFile(t *testing.T, root, path string) *solc.Unit {
	t.Helper()
	job := solctest.Compiler().Plan(project.Disk(nil), []string{path}, project.Options{Roots: []string{root}})[0]
	unit, err := solctest.Compiler().Compile(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return unit
}

func TestForgeFailsUntilTheFix(t *testing.T) {
	home, root, all := forgeHome(t), t.TempDir(), faults(t)
	writeFile(t, filepath.Join(root, "foundry.toml"), "[profile.default]\ntest = 'checks'\n")
	sourceOf := func(f fault) string {
		if f.name == "reentrancy" {
			return filepath.Join(root, "src", "dossier été", "Vault.sol")
		}
		return filepath.Join(root, "src", f.name+".sol")
	}
	for _, f := range all {
		writeFile(t, sourceOf(f), f.faulty)
		path, text, _ := firstFinding(t, compileFile(t, root, sourceOf(f)), f.rule).FoundryTest()
		writeFile(t, path, text)
	}
	for _, want := range []string{"Failure", "Success"} {
		results := runForge(t, home, root)
		if len(results) != len(all) {
			t.Errorf("forge ran %d tests, want %d", len(results), len(all))
		}
		for name, result := range results {
			// Each test's own assertion has a whole sentence as its reason.
			if result.Status != want || want == "Failure" && !strings.HasSuffix(result.Reason, ".") {
				t.Errorf("%s: got %+v, want %s", name, result, want)
			}
		}
		for _, f := range all {
			writeFile(t, sourceOf(f), f.fixed)
		}
	}
}
