package proof_test

import (
	"testing"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/solc/solctest"
)

// BenchmarkFruitlessSearch times the worst case, in which a search spends its whole budget.
func BenchmarkFruitlessSearch(b *testing.B) {
	analysis := analyzers.Analyse(solctest.Source(b, takeover("", "require(keccak256(abi.encode(to)) == 0 || gasleft() == 0);", "")), "evidence")
	candidate := analysis.Candidates[0]
	finding := diag.Finding{Rule: candidate.Rule.Name, Location: analysis.Locate(candidate.Span)}
	for b.Loop() {
		if result, err := analysis.Trial(finding).Run(b.Context()); err != nil || result.Proof != nil {
			b.Fatal(result, err)
		}
	}
}
