package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"solward/analyzers"
	"solward/analyzers/detect"
	"solward/analyzers/diag"
	"solward/analyzers/rule"
	"solward/analyzers/rules"
	"solward/solc"
	"solward/solc/solctest"
)

// Both the rule's own verdict and the default model's must be right on every fixture.
var models = []string{"evidence", ""}

// marker expects a finding on its line or, if it stands alone, on the next. It may give the finding's severity, its rule
// if that is not the folder's, and a part of its message.
var marker = regexp.MustCompile(`^(.*?)// want(?: (info|warning|error))?(?: ([a-z-]+))?(?: "(.*)")?\s*$`)

func folderOf(r *rule.Rule) string { return strings.ReplaceAll(r.Name, "-", "") }

func ruleOf(path string) *rule.Rule {
	folder, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	return rules.All[slices.IndexFunc(rules.All, func(r *rule.Rule) bool { return folderOf(r) == folder })]
}

// findings returns those of a weakness rule or, for an intent, those of all intents.
func findings(t *testing.T, unit *solc.Unit, model string, of *rule.Rule) []diag.Finding {
	t.Helper()
	analysis := analyzers.Analyse(unit, model)
	for _, problem := range analysis.Problems {
		t.Fatalf("line %d: %s", problem.Line, problem.Message)
	}
	return slices.DeleteFunc(analysis.Findings, func(f diag.Finding) bool {
		return f.Rule != of.Name && (!of.IsIntent || !rules.Named(f.Rule).IsIntent)
	})
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestFixtures(t *testing.T) {
	const shared = "testdata/Base.sol"
	paths, err := filepath.Glob("*/testdata/*.sol")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			text := read(t, path)
			unit := solctest.Files(t, map[string]string{path: text, shared: read(t, shared)}, path)
			for _, model := range models {
				for _, fault := range compare(text, ruleOf(path), findings(t, unit, model, ruleOf(path))) {
					t.Errorf("model %q: %s:%s", model, path, fault)
				}
			}
		})
	}
}

func compare(text string, of *rule.Rule, found []diag.Finding) (faults []string) {
	for i, line := range strings.Split(text, "\n") {
		want, number := marker.FindStringSubmatch(line), i+1
		if want == nil {
			continue
		}
		if strings.TrimSpace(want[1]) == "" {
			number++
		}
		count := len(found)
		found = slices.DeleteFunc(found, func(f diag.Finding) bool {
			return f.Line == number && (want[2] == "" || want[2] == string(f.Severity)) && (f.Rule == want[3] || want[3] == "" && f.Rule == of.Name) && strings.Contains(f.Message, want[4])
		})
		if len(found) == count {
			faults = append(faults, fmt.Sprintf("%d: missed: %s", number, strings.TrimSpace(line)))
		}
	}
	for _, f := range found {
		faults = append(faults, fmt.Sprintf("%d: unexpected %s %s: %s", f.Line, f.Severity, f.Rule, f.Message))
	}
	return faults
}

var example = regexp.MustCompile("(?s)```solidity\n(.*?)```")

// examples returns the code that a rule's page shows as reported, and as sound.
func examples(t *testing.T, r *rule.Rule) (bad, good string) {
	t.Helper()
	matches := example.FindAllStringSubmatch(r.Page, -1)
	if len(matches) != 2 {
		t.Fatalf("the page has %d examples", len(matches))
	}
	return matches[0][1], matches[1][1]
}

func TestPages(t *testing.T) {
	for _, r := range rules.All {
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			if r.Page != read(t, filepath.Join(folderOf(r), r.Name+".md")) || !strings.HasPrefix(r.Page, "# "+r.Name+"\n\n"+r.Summary()+"\n\n## ") {
				t.Error("the page must lie in the rule's folder, and start with its name and a summary")
			}
			if !r.IsIntent && !strings.Contains(r.Page, "\n## Fix\n") {
				t.Error("the page has no Fix section")
			}
			bad, good := examples(t, r)
			if found := findings(t, solctest.Source(t, bad), "", r); len(found) != 1 || found[0].Rule != r.Name || !slices.Contains(r.Kinds, found[0].Kind) {
				t.Errorf("the bad example gives %v", found)
			}
			if found := findings(t, solctest.Source(t, good), "", r); len(found) > 0 {
				t.Errorf("the good example gives %v", found)
			}
		})
	}
}

func TestBareBytecodeShowsTheSame(t *testing.T) {
	shown := func(compiled *solc.Contract, of *rule.Rule) (found []string) {
		_, verdicts, err := detect.Run(compiled, "")
		if err != nil {
			t.Fatal(err)
		}
		for _, verdict := range verdicts {
			if verdict.Candidate.Rule == of {
				found = append(found, verdict.Finding.Kind+" "+string(verdict.Finding.Severity))
			}
		}
		return found
	}
	for _, r := range rules.All {
		bad, good := examples(t, r)
		for _, source := range []string{bad, good} {
			contracts := solctest.Source(t, source).Contracts
			compiled := contracts[len(contracts)-1]
			want := shown(compiled, r)
			if r.NeedsSource {
				want = nil
			}
			if got := shown(&solc.Contract{Runtime: &solc.Code{Bytes: compiled.Runtime.Bytes}}, r); !slices.Equal(got, want) {
				t.Errorf("an example of %s shows %v without source, want %v", r.Name, got, want)
			}
		}
	}
}
