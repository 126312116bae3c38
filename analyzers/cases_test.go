package analyzers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/solc/project"
	"solward/solc/solctest"
)

// An expectation names a rule and a place: a function's lines, one line, or else a whole file.
type expectation struct {
	Rule, File string
	Line       int
	Lines      *[2]int
	// Also holds other ranges of the file where the finding may stand.
	Also [][2]int
	// Below is "warning" for a look-alike on which an `info` finding is allowed.
	Below string
}

func (e expectation) matches(dir string, finding diag.Finding) bool {
	if finding.Rule != e.Rule || finding.Path != filepath.Join(dir, e.File) {
		return false
	}
	lines := [2]int{e.Line, e.Line}
	if e.Lines != nil {
		lines = *e.Lines
	}
	holds := func(lines [2]int) bool { return lines[0] <= finding.Line && finding.Line <= lines[1] }
	return lines[0] == 0 || holds(lines) || slices.ContainsFunc(e.Also, holds)
}

func mayBeInfo(rule string) bool {
	return strings.HasPrefix(rule, "intent-") || rule == "unsafe-token" || rule == "precision-loss"
}

// TestCases checks each small project in testdata/cases against the faults and look-alikes in its expect.json.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/cases/*/expect.json")
	if len(paths) == 0 {
		t.Fatal("found no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Parallel()
			checkCase(t, path)
		})
	}
}

func checkCase(t *testing.T, path string) {
	var expect struct {
		Must    []expectation
		MustNot []expectation `json:"must_not"`
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &expect); err != nil {
		t.Fatal(err)
	}
	// A copy is a project of its own, where the original is a part of this repository.
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Dir(path))); err != nil {
		t.Fatal(err)
	}
	request := Request{Scope: policy.Scope{Snapshot: project.Disk(nil), Roots: []string{dir}, Paths: []string{dir}}}
	report, err := NewEngine(solctest.Compiler(), nil).Check(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range report.Problems {
		t.Errorf("not analysed: %s: %s", problem.Path, problem.Message)
	}
	for _, must := range expect.Must {
		if !slices.ContainsFunc(report.Findings, func(finding diag.Finding) bool {
			return must.matches(dir, finding) && (finding.Severity != diag.Info || mayBeInfo(finding.Rule))
		}) {
			t.Errorf("missed %s at %s:%d", must.Rule, must.File, must.Line)
		}
	}
	for _, finding := range report.Findings {
		if slices.ContainsFunc(expect.MustNot, func(e expectation) bool {
			return e.matches(dir, finding) && (e.Below == "" || finding.Severity != diag.Info)
		}) {
			t.Errorf("false alarm at %s:%d: %s", finding.Path, finding.Line, finding.Message)
		}
	}
}
