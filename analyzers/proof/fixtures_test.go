package proof_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/solc"
	"solward/solc/solctest"
)

// A fault is a contract from testdata/faults. Its first line says what proof it must get. Its fixed twin lacks the lines
// that end in "// Faulty.", and has those that start with "// Fixed:".
type fault struct {
	name, faulty, fixed string
	rule, summary       string
	steps               int
}

func faults(t testing.TB) []fault {
	t.Helper()
	paths, err := filepath.Glob("testdata/faults/*.sol")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	var all []fault
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want := regexp.MustCompile(`^// Want (\S+) in (\d+) steps: (.*\S)`).FindStringSubmatch(string(text))
		steps, _ := strconv.Atoi(want[2])
		fixed := regexp.MustCompile(`(?m)^.*// Faulty\.|// Fixed:`).ReplaceAllString(string(text), "")
		all = append(all, fault{strings.TrimSuffix(filepath.Base(path), ".sol"), string(text), fixed, want[1], want[3], steps})
	}
	return all
}

// firstFinding proves a unit's findings, and returns the first of a rule. The rules' own verdicts choose them.
func firstFinding(t testing.TB, unit *solc.Unit, rule string) diag.Finding {
	t.Helper()
	findings, err := analyzers.Analyse(unit, "evidence").Prove(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range findings {
		if finding.Rule == rule {
			return finding
		}
	}
	t.Fatalf("no %s finding among %v", rule, findings)
	return diag.Finding{}
}

func proveSource(t testing.TB, text, rule string) diag.Finding {
	t.Helper()
	return firstFinding(t, solctest.Source(t, text), rule)
}
