package link_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/solc/project"
	"solward/solc/solctest"
)

// marker expects a warning or an error of a rule on its line, perhaps with a part of its message and a file on its path.
var marker = regexp.MustCompile(`// want ([a-z-]+)(?: "(.*)")?(?: via (\S+))?$`)

// checkedRules are those that links bear on. What the others say of a fixture is their own tests' business.
var checkedRules = []string{"access-control", "gas-dos", "reentrancy", "unchecked-call", "intent-honeypot", "spot-price", "pair-burn"}

func check(t *testing.T, engine *analyzers.Engine, files map[string]string, root, path string) []diag.Finding {
	t.Helper()
	report, err := engine.Check(t.Context(), analyzers.Request{Scope: policy.Scope{Snapshot: project.InMemory(files), Roots: []string{root}, Paths: []string{path}}})
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range report.Problems {
		if !strings.Contains(problem.Path, "Broken") {
			t.Errorf("%s:%d: %s", problem.Path, problem.Line, problem.Message)
		}
	}
	return slices.DeleteFunc(report.Findings, func(f diag.Finding) bool { return f.Severity == diag.Info || !slices.Contains(checkedRules, f.Rule) })
}

func lines(findings []diag.Finding) (texts []string) {
	for _, f := range findings {
		texts = append(texts, fmt.Sprintf("%s:%d %s %s", f.Path, f.Line, f.Rule, f.Message))
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// TestProjects checks each small project whole, and then file by file with a cold engine.
func TestProjects(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("found no projects")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			root, files := t.TempDir(), map[string]string{}
			for _, file := range archive.Files {
				files[filepath.Join(root, file.Name)] = "pragma solidity ^0.8.20; " + string(file.Data)
			}
			found := check(t, analyzers.NewEngine(solctest.Compiler(), nil), files, root, root)
			var alone []diag.Finding
			for name := range files {
				alone = append(alone, check(t, analyzers.NewEngine(solctest.Compiler(), nil), files, root, name)...)
			}
			if !slices.Equal(lines(alone), lines(found)) {
				t.Errorf("file by file:\n%q\nwhole:\n%q", lines(alone), lines(found))
			}
			for name, text := range files {
				found = compare(t, name, text, found)
			}
			for _, line := range lines(found) {
				t.Errorf("unexpected: %s", line)
			}
		})
	}
}

// compare returns the findings that no marker of a file expects.
func compare(t *testing.T, path, text string, found []diag.Finding) []diag.Finding {
	for i, line := range strings.Split(text, "\n") {
		want := marker.FindStringSubmatch(line)
		if want == nil {
			continue
		}
		at := slices.IndexFunc(found, func(f diag.Finding) bool {
			passes := want[3] == "" || slices.ContainsFunc(f.Related, func(step diag.Step) bool { return filepath.Base(step.Path) == want[3] })
			return f.Path == path && f.Line == i+1 && f.Rule == want[1] && strings.Contains(f.Message, want[2]) && passes
		})
		if at < 0 {
			t.Errorf("%s:%d: missed: %s", filepath.Base(path), i+1, strings.TrimSpace(line))
		} else {
			found = slices.Delete(found, at, at+1)
		}
	}
	return found
}
