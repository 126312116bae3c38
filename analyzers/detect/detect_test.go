package detect

import (
	"math/rand/v2"
	"testing"

	"solward/analyzers/evm"
	"solward/analyzers/rule"
	"solward/analyzers/rules"
	"solward/models/weakness"
)

// Any edit changes a function's opcodes, so they alone must never hide a candidate that no fact dropped.
func TestOpcodesAloneHideNothing(t *testing.T) {
	scorer, err := weakness.Load("")
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 0))
	for _, r := range rules.All {
		hidden := 0
		for range 2000 {
			candidate := rule.Candidate{Rule: r, Strength: rule.Arguable, Flags: rule.Flags{}}
			for _, name := range r.Evidence {
				candidate.Flags[name] = random.IntN(3) == 0
			}
			var opcodes evm.Features
			sparseness := 2 + random.IntN(30)
			for i := range opcodes {
				opcodes[i] = float64(random.IntN(sparseness) / (sparseness - 1) * random.IntN(30))
			}
			score, err := scorer.For(r.Name).Score(weakness.Candidate{Rule: r.Name, Opcodes: opcodes[:], Evidence: candidate.Evidence(), EvidenceNames: r.EvidenceNames()})
			if err != nil {
				t.Fatal(err)
			}
			if !score.Shown {
				hidden++
			}
		}
		if hidden > 0 {
			t.Errorf("%s: %d are hidden", r.Name, hidden)
		}
	}
}
