package analyzers_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solward/analyzers"
	"solward/analyzers/policy"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

// TestRuleIndex keeps the list of rules in the manual equal to the rules themselves.
func TestRuleIndex(t *testing.T) {
	const path = "../docs/rules.md"
	want := "# Rules\n\n`solward explain RULE` prints a rule's page. A weakness is a `warning`. An intent is a power that holders\n" +
		"should know of, so it is `info`, and a `warning` where it can trap or take their funds.\n\n| Rule | Meaning |\n|---|---|\n"
	for _, rule := range analyzers.AllRules() {
		folder := "rules/" + strings.ReplaceAll(rule.Name, "-", "") + "/"
		if rule.Name == policy.UnusedSuppression {
			folder = ""
		}
		page := fmt.Sprintf("../analyzers/%s%s.md", folder, rule.Name)
		if _, err := os.Stat(page); err != nil {
			t.Error(err)
		}
		want += fmt.Sprintf("| [`%s`](%s) | %s |\n", rule.Name, page, rule.Summary())
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(path)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is out of date; run this test with -update:\n%s", path, diff)
	}
}
