package weakness

import (
	"crypto/sha256"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// candidateOf makes a candidate that has only its strength, in a function with one of each opcode.
func candidateOf(rule *RuleModels, strength float64) Candidate {
	evidence := make([]float64, len(rule.Inputs.Evidence))
	evidence[0] = strength
	return Candidate{Rule: rule.Rule, Opcodes: slices.Repeat([]float64{1}, OpcodeFeatures), Evidence: evidence, EvidenceNames: rule.Inputs.Evidence}
}

func drawCandidate(t *rapid.T, strength float64) Candidate {
	rules := must(Embedded()).Rules
	candidate := candidateOf(rules[rapid.IntRange(0, len(rules)-1).Draw(t, "rule")], strength)
	for i := range candidate.Evidence[1:] {
		candidate.Evidence[i+1] = float64(rapid.IntRange(0, 1).Draw(t, "flag"))
	}
	count := rapid.SampledFrom([]float64{0, 0, 0, 1, 5, 1e6})
	candidate.Opcodes = rapid.SliceOfN(count, OpcodeFeatures, OpcodeFeatures).Draw(t, "opcodes")
	return candidate
}

func TestNoOpcodesOrFlagsHideATextbookCandidate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if score := must(must(Load("")).Score(drawCandidate(t, 0.95))); !score.Shown {
			t.Fatalf("score = %+v", score)
		}
	})
}

func TestSizeAloneChangesNoScore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scorer, candidate := must(Load(rapid.SampledFrom(Names).Draw(t, "model"))), drawCandidate(t, 0.65)
		small := must(scorer.Score(candidate))
		for i := range candidate.Opcodes {
			candidate.Opcodes[i] *= 16
		}
		if large := must(scorer.Score(candidate)); large != small || small.Confidence <= 0 || small.Confidence >= 1 {
			t.Fatalf("the score went from %+v to %+v", small, large)
		}
	})
}

func TestExplainNamesWhatMovedTheScore(t *testing.T) {
	scorer := must(Load(""))
	for _, rule := range must(Embedded()).Rules {
		candidate := candidateOf(rule, 0.15)
		influences, confidence := must(scorer.Explain(candidate)), must(scorer.Score(candidate)).Confidence
		candidate.Evidence[0] = rule.Inputs.Typical[0]
		want := Influence{Name: verdictName, Effect: confidence - must(scorer.Score(candidate)).Confidence}
		if !slices.Contains(influences, want) || math.Abs(influences[0].Effect) < math.Abs(want.Effect) {
			t.Errorf("%s: influences = %v, want them sorted and with %v", rule.Rule, influences, want)
		}
	}
}

func TestBadInputGetsAnErrorAndNoScore(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	spoilt := func(spoil func(*Candidate)) error {
		candidate := candidateOf(must(Embedded()).Rules[0], 0.95)
		spoil(&candidate)
		return errorOf(must(Load("")).Score(candidate))
	}
	reencoded := func(spoil func(*RuleModels)) error {
		bundle := must(Decode(weights))
		spoil(bundle.Rules[0])
		return errorOf(Decode(must(bundle.Encode())))
	}
	for _, test := range []struct {
		want string
		err  error
	}{
		{"choose from qnn, vqc", errorOf(Load("oracle"))},
		{`"strength" is NaN`, spoilt(func(c *Candidate) { c.Evidence[0] = math.NaN() })},
		{"feature 7 is NaN", spoilt(func(c *Candidate) { c.Opcodes[7] = math.NaN() })},
		{"count is -1", spoilt(func(c *Candidate) { c.Opcodes[7] = -1 })},
		{"got 3 features", spoilt(func(c *Candidate) { c.Opcodes = c.Opcodes[:3] })},
		{"no model is trained", spoilt(func(c *Candidate) { c.Rule = "style" })},
		{"was trained on the evidence", spoilt(func(c *Candidate) { c.EvidenceNames = slices.Repeat([]string{"x"}, len(c.Evidence)) })},
		{"no weakness model file", errorOf(Decode(nil))},
		{"truncated", errorOf(Decode(weights[:len(header)+5]))},
		{"truncated", errorOf(Decode(weights[:len(weights)-1]))},
		{"cannot simulate 99 qubits", reencoded(func(r *RuleModels) { r.QNN.Ansatz.Qubits = 99 })},
		{"do not fit", reencoded(func(r *RuleModels) { r.Inputs.Opcodes.Components = nil })},
		{"circuit is missing", reencoded(func(r *RuleModels) { r.QRF = nil })},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got %v, want an error about %q", test.err, test.want)
		}
	}
}

func BenchmarkScore(b *testing.B) {
	candidate := candidateOf(must(Embedded()).Rules[0], 0.95)
	for _, name := range Names {
		scorer := must(Load(name))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(scorer.Score(candidate))
			}
		})
	}
}

func BenchmarkDecode(b *testing.B) {
	for b.Loop() {
		must(Decode(weights))
	}
}

func TestUntrainedRuleIsScoredByItsEvidence(t *testing.T) {
	scorer := must(Load("qnn"))
	if trained, untrained := scorer.For("reentrancy").Name(), scorer.For("style").Name(); trained != "qnn" || untrained != "evidence" {
		t.Errorf("got the models %s and %s", trained, untrained)
	}
}

// FuzzDecode gives each body its right checksum, so that the checks behind that one are reached.
func FuzzDecode(f *testing.F) {
	shipped := must(Embedded())
	f.Add(must((&Bundle{Rules: []*RuleModels{must(shipped.Rule("uninitialized-storage"))}}).Encode())[len(header)+sha256.Size:])
	f.Fuzz(func(t *testing.T, body []byte) {
		sum := sha256.Sum256(body)
		bundle, err := Decode(slices.Concat([]byte(header), sum[:], body))
		if err != nil {
			return
		}
		for _, rule := range bundle.Rules {
			row := rule.Inputs.Row(rule.Inputs.Typical, make([]float64, OpcodeFeatures))
			if score := rule.Calibrations[Vote].Score(rule.Margin(Vote, row)); score.Confidence < 0 || score.Confidence > 1 {
				t.Errorf("%s gives the confidence %v", rule.Rule, score.Confidence)
			}
		}
	})
}
