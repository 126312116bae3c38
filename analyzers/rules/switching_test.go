package rules_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solward/analyzers/rules"
)

var (
	switchingRow = regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)` \\| (`[a-z`, -]+`) \\|")
	quotedName   = regexp.MustCompile("`([a-z0-9-]+)`")
)

// coveredIn returns the rules that a section's tables give for each detector.
func coveredIn(t *testing.T, page, heading string) map[string][]string {
	t.Helper()
	_, section, found := strings.Cut(page, "\n## "+heading+"\n")
	if !found {
		t.Fatalf("the page has no section %q", heading)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	covered := map[string][]string{}
	for _, row := range switchingRow.FindAllStringSubmatch(section, -1) {
		for _, name := range quotedName.FindAllStringSubmatch(row[2], -1) {
			covered[row[1]] = append(covered[row[1]], name[1])
		}
	}
	return covered
}

func TestSwitchingPageAgreesWithTheRules(t *testing.T) {
	page := read(t, "../../docs/switching.md")
	want := map[string][]string{}
	for _, r := range rules.All {
		for _, detector := range r.Slither {
			want[detector] = append(want[detector], r.Name)
			slices.Sort(want[detector])
		}
	}
	if diff := cmp.Diff(want, coveredIn(t, page, "Slither's detectors that a rule covers")); diff != "" {
		t.Errorf("(-the rules +the page):\n%s", diff)
	}
	aderyn := coveredIn(t, page, "Aderyn's high detectors")
	if len(aderyn) == 0 {
		t.Error("the page names no rule for Aderyn")
	}
	for detector, names := range aderyn {
		if slices.ContainsFunc(names, func(name string) bool { return rules.Named(name) == nil }) {
			t.Errorf("%s is covered by %v, which is no rule", detector, names)
		}
	}
}
