package facts

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"solward/analyzers/evm"
)

func init() {
	// The flag exists, and -rapid.seed still overrides it.
	_ = flag.Set("rapid.seed", "1")
}

func drawCondition(t *rapid.T, flags []*evm.Term, depth int) *evm.Term {
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "leaf") == 0 {
		leaf := rapid.SampledFrom(flags).Draw(t, "flag")
		if rapid.Bool().Draw(t, "negated") {
			return &evm.Term{Op: evm.IsZero, Args: []*evm.Term{leaf}, Bits: 1}
		}
		return leaf
	}
	operands := []*evm.Term{drawCondition(t, flags, depth-1), drawCondition(t, flags, depth-1)}
	return &evm.Term{Op: rapid.SampledFrom([]evm.Op{evm.And, evm.Or}).Draw(t, "op"), Args: operands, Bits: 1}
}

func truthOf(condition *evm.Term, isSet func(*evm.Term) bool) bool {
	switch condition.Op {
	case evm.And:
		return truthOf(condition.Args[0], isSet) && truthOf(condition.Args[1], isSet)
	case evm.Or:
		return truthOf(condition.Args[0], isSet) || truthOf(condition.Args[1], isSet)
	case evm.IsZero:
		return !isSet(condition.Args[0])
	}
	return isSet(condition)
}

func TestTheSolverAndTheWaysAgreeWithATruthTable(t *testing.T) {
	flags := []*evm.Term{{Op: evm.Stored, Bits: 1}, {Op: evm.Stored, Bits: 1}, {Op: evm.Stored, Bits: 1}}
	rapid.Check(t, func(t *rapid.T) {
		solver := NewSolver(func(*evm.Term) (bool, bool) { return false, false })
		// One solver answers many questions.
		for range 3 {
			condition, canHold := drawCondition(t, flags, 3), false
			for setting := range 1 << len(flags) {
				isSet := func(leaf *evm.Term) bool { return setting>>slices.Index(flags, leaf)&1 == 1 }
				holds := truthOf(condition, isSet)
				isTaken := func(way []Literal) bool {
					return !slices.ContainsFunc(way, func(l Literal) bool { return isSet(l.Value) != l.Holds })
				}
				if slices.ContainsFunc(WaysTo(true, condition), isTaken) != holds || slices.ContainsFunc(WaysTo(false, condition), isTaken) == holds {
					t.Fatalf("the ways disagree under setting %b", setting)
				}
				canHold = canHold || holds
			}
			if formula := solver.Holds(condition); solver.Possible(formula) != canHold || solver.Impossible(formula) == canHold {
				t.Fatalf("the solver does not find that it can hold: %v", canHold)
			}
		}
	})
}
