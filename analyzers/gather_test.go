package analyzers

import (
	"strings"
	"testing"
)

func TestOnlyTheUsersOfChangedCodeAreAnalysedAgain(t *testing.T) {
	const library = "library L { function used() internal {} function unused() internal {} }\n"
	b := newBench(t, map[string]string{
		"User.sol": `import "./Base.sol"; contract Safe is Base { function g() public { L.used(); } }`,
		"Heir.sol": exposed,
	})
	for _, step := range []struct {
		change, base, want string
		analysed           int32
	}{
		{"nothing", library + latentBase, "Base.sol:3", 3},
		// Heir.sol has a finding, whose place may have moved, so it is always analysed.
		{"a comment", "// Note\n" + library + latentBase, "Base.sol:4", 2},
		{"an unused function", strings.Replace(library, "unused() internal {}", "unused() internal { 1; }", 1) + latentBase, "Base.sol:3", 2},
		{"a new contract", library + latentBase + "\ncontract Added {}", "Base.sol:3", 2},
		{"a used function", strings.Replace(library, "{}", "{ 1; }", 1) + latentBase, "Base.sol:3", 3},
		{"a base", library + strings.Replace(latentBase, "uint x", "int x", 1), "Base.sol:3", 3},
	} {
		b.write("Base.sol", step.base)
		b.expect(".", step.want+" warning reentrancy")
		if got := b.analysed.Swap(0); got != step.analysed {
			t.Errorf("after a change to %s, %d files were analysed, want %d", step.change, got, step.analysed)
		}
	}
}
