package rules_test

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"solward/analyzers"
	"solward/analyzers/rules"
	"solward/solc/project"
	"solward/solc/solctest"
)

// TestQuickFixesPassTheirCheck takes a page's bad example the whole way: the edit must compile and end the finding.
func TestQuickFixesPassTheirCheck(t *testing.T) {
	for name, want := range map[string]string{
		"unsafe-upgrade": "constructor() { initialized = true; }",
		"stale-state":    `require(msg.sender != to, "same entry");`,
		"lost-write":     "Stake storage stake",
		"hash-collision": "abi.encode(name, zone)",
		"wrong-operator": "10 ** 18",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			path := filepath.Join(root, "Example.sol")
			inspect := func(ctx context.Context, text string) (*analyzers.Inspection, error) {
				return analyzers.NewEngine(solctest.Compiler(), nil).Inspect(ctx, project.InMemory(map[string]string{path: text}), []string{root}, path)
			}
			bad, _ := examples(t, rules.Named(name))
			before, err := inspect(t.Context(), bad)
			if err != nil || len(before.Findings) != 1 {
				t.Fatalf("the example gives %v, %v", before, err)
			}
			repairs, err := before.Repairs(before.Findings[0]).Run(t.Context(), inspect)
			if err != nil || len(repairs) == 0 || !strings.Contains(repairs[0].Apply(bad), want) {
				t.Errorf("the repairs are %v, %v; want %s", repairs, err, want)
			}
		})
	}
}
