package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/rules"
	"solward/solc"
	"solward/solc/solctest"
)

// Both the rule's own verdict and the default model's must be right on every fixture.
var models = []string{"evidence", ""}

// marker expects a finding on its line whose message holds the quoted text, if any.
var marker = regexp.MustCompile(`// want(?: "(.*)")?\s*$`)

func findings(t *testing.T, unit *solc.Unit, model, rule string) []diag.Finding {
	t.Helper()
	analysis := analyzers.Analyse(unit, model)
	for _, problem := range analysis.Problems {
		t.Fatalf("line %d: %s", problem.Line, problem.Message)
	}
	return slices.DeleteFunc(analysis.Findings, func(f diag.Finding) bool { return f.Rule != rule })
}

// TestFixtures checks each file in testdata/RULE against that rule.
func TestFixtures(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/*.sol")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		rule := filepath.Base(filepath.Dir(path))
		t.Run(rule+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			unit := solctest.Source(t, string(text))
			for _, model := range models {
				for _, fault := range compare(string(text), findings(t, unit, model, rule)) {
					t.Errorf("model %q: %s:%s", model, path, fault)
				}
			}
		})
	}
}

func compare(text string, found []diag.Finding) (faults []string) {
	for i, line := range strings.Split(text, "\n") {
		want := marker.FindStringSubmatch(line)
		at := slices.IndexFunc(found, func(f diag.Finding) bool { return f.Line == i+1 })
		switch {
		case want == nil && at >= 0:
			faults = append(faults, fmt.Sprintf("%d: false alarm: %s", i+1, found[at].Message))
		case want != nil && at < 0:
			faults = append(faults, fmt.Sprintf("%d: missed: %s", i+1, strings.TrimSpace(line)))
		case want != nil && !strings.Contains(found[at].Message, want[1]):
			faults = append(faults, fmt.Sprintf("%d: %q lacks %q", i+1, found[at].Message, want[1]))
		}
	}
	return faults
}

func TestPages(t *testing.T) {
	example := regexp.MustCompile("(?s)## (Bad|Good)\n\n```solidity\n(.*?)```")
	for _, rule := range rules.All {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			page := rule.Page()
			if want := "# " + rule.Name + "\n\n" + rule.Summary + "\n\n## Why\n"; !strings.HasPrefix(page, want) || !strings.Contains(page, "\n## Fix\n") {
				t.Errorf("the page must start with %q and have a Fix section", want)
			}
			counts := map[string]int{}
			for _, match := range example.FindAllStringSubmatch(page, -1) {
				counts[match[1]] = len(findings(t, solctest.Source(t, match[2]), "", rule.Name))
			}
			if diff := cmp.Diff(map[string]int{"Bad": 1, "Good": 0}, counts); diff != "" {
				t.Errorf("findings per example (-want +got):\n%s", diff)
			}
		})
	}
}
