package analyzers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solward/internal/cache"
)

// each repeats a format for the numbers below count.
func each(count int, format, separator string) string {
	parts := make([]string, count)
	for index := range parts {
		parts[index] = fmt.Sprintf(format, index)
	}
	return strings.Join(parts, separator)
}

// Whatever was checked before, a check gives what it gives without a cache.
func TestResultsDoNotDependOnTheBatch(t *testing.T) {
	const heir = `import "./Base.sol"; contract Heir is Base { function g(address to, string memory s) public { to.call(bytes(s)); } }`
	arguments := each(20, "a%d", ",")
	for name, test := range map[string]struct {
		base     string
		problems int
	}{
		"a function that no pipeline compiles": {"contract Base { function f() public { assembly { function r(" + arguments +
			") { if sload(0) { r(" + arguments + ") } " + each(20, "sstore(%[1]d, a%[1]d)", " ") + " } r(" + each(20, "sload(%d)", ",") + ") } } }", 1},
		"a neighbour that needs the optimizer": {"contract Base {} contract Deep { function f() public { assembly { " +
			each(18, "let a%[1]d := sload(%[1]d)", " ") + " sstore(0, a0) } } }", 0},
		"a mistake that the heir does not reach": {"contract Base {} contract Broken { Unknown x; }", 0},
		"a mistake that it reaches":              {"contract Base { function f() public { unknown(); } }", 1},
		"a missing import":                       {`import "./Missing.sol"; contract Base {}`, 2},
	} {
		b := newBench(t, map[string]string{"Base.sol": test.base, "Heir.sol": heir})
		b.engine.analyse = Analyse
		check := func(path string) *Report {
			report, err := b.engine.Check(t.Context(), b.request(path))
			if err != nil {
				t.Fatal(err)
			}
			return report
		}
		for _, order := range [][2]string{{".", "Heir.sol"}, {"Heir.sol", "."}} {
			b.engine.results, _ = cache.Open(t.TempDir(), cache.DefaultLimit)
			check(order[0])
			cached := check(order[1])
			b.engine.results = nil
			if diff := cmp.Diff(check(order[1]), cached); diff != "" {
				t.Errorf("%s, %s after %s: %s", name, order[1], order[0], diff)
			}
			if order[1] == "Heir.sol" && len(cached.Problems) != test.problems {
				t.Errorf("%s: the heir has the problems %v", name, cached.Problems)
			}
		}
	}
}
