package rules

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

var _ = register(&Rule{
	Name:     "bad-randomness",
	Summary:  "A draw is made from the block's values, which callers can predict and validators can steer.",
	Slither:  []string{"weak-prng"},
	Evidence: []string{Strength, "hashed", "block-entropy", "reduced-to-range", "decides-branch", "stored", "pays", "mixes-oracle"},
	find:     findBadRandomness,
})

// largestDie separates drawing from a few outcomes with the clock from rounding the clock to a period.
const largestDie = 32

func findBadRandomness(p *pass) {
	for _, entry := range p.Entries {
		var reported []*evm.Term
		for _, operation := range entry.Operations {
			if !isBlockDraw(operation) || slices.ContainsFunc(reported, operation.Result.Contains) {
				continue
			}
			if p.reportDraw(operation) {
				reported = append(reported, operation.Result)
			}
		}
	}
}

// isBlockDraw reports whether an operation turns the block's values into something that looks random.
func isBlockDraw(operation *evm.Operation) bool {
	switch operation.Op {
	case evm.Hash, evm.Op(vm.BLOCKHASH), evm.Op(vm.PREVRANDAO):
		return true
	case evm.Mod:
		if hashesRecordedClock(operation.Left) {
			return true
		}
		sides, fixed := operation.Right.Small()
		isClock := operation.Left.From(evm.FromClock|evm.FromEntropy) && !operation.Left.From(evm.FromHash)
		return isClock && (fixed && sides <= largestDie && !countsPeriods(operation.Left) || !fixed && isCount(operation.Right))
	}
	return false
}

// hashesRecordedClock matches a hash that is seeded with the stored time or number of an earlier block.
func hashesRecordedClock(value *evm.Term) bool {
	if value.Bare().Op != evm.Hash || value.From(evm.FromInput|evm.FromClock|evm.FromEntropy) {
		return false
	}
	for place := range value.Places() {
		if slices.ContainsFunc(place.Writes, func(write *evm.Write) bool { return write.Value.From(evm.FromClock) && !write.Value.From(evm.FromHash) }) {
			return true
		}
	}
	return false
}

// countsPeriods reports whether the clock is divided first, as for the day of the week, or is the time since some event.
func countsPeriods(clock *evm.Term) bool {
	for part := range clock.Parts(evm.FromClock) {
		if part.Op == evm.Div || part.Op == evm.Sub && part.Args[1].From(evm.FromStorage) {
			return true
		}
	}
	return false
}

// isCount reports whether a modulus is the length of a stored list, as when a winner is picked from it.
func isCount(modulus *evm.Term) bool {
	place := storedCount(modulus)
	return place != nil && slices.ContainsFunc(place.Writes, func(write *evm.Write) bool {
		added, _ := write.Change()
		return added.Is(1)
	})
}

// isReduced reports whether a value is cut down to a small range, which an identifier or a commitment never is.
func isReduced(entry *evm.Entry, value *evm.Term) bool {
	return slices.ContainsFunc(entry.Operations, func(operation *evm.Operation) bool {
		return operation.Op == evm.Mod && operation.Result.Contains(value) ||
			operation.Op == evm.Cast && operation.Bits <= 64 && operation.Left.Contains(value)
	}) || slices.ContainsFunc(resultsOf(entry), func(result *evm.Term) bool { return cutsDown(result, value) }) ||
		slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool { return !branch.Generated && cutsDown(branch.Condition, value) })
}

func cutsDown(whole, value *evm.Term) bool {
	for part := range whole.Parts(evm.FromClock | evm.FromEntropy) {
		narrows := part.Op == evm.Div || part.Op == evm.Less || part.Op == evm.Op(vm.BYTE) || part.Op == evm.And && !part.IsLogical() && part.Bits <= 64
		if narrows && slices.ContainsFunc(part.Args, func(arg *evm.Term) bool { return arg.Bare() == value }) {
			return true
		}
	}
	return false
}

// isGuessed reports whether callers win by matching a stored value, or the value seeds a later draw.
func (p *pass) isGuessed(variable *evm.Variable) bool {
	reduces := func(operation *evm.Operation) bool {
		return (operation.Op == evm.Mod || operation.Op == evm.Cast && operation.Bits <= 64) && operation.Left.Reads(variable)
	}
	matches := func(branch *evm.Branch) bool {
		test, _ := branch.Condition.Tested()
		return test.Op == evm.Equal && test.Reads(variable) && (!branch.Check || test.From(evm.FromInput) && !test.From(evm.FromHash))
	}
	return slices.ContainsFunc(p.Entries, func(entry *evm.Entry) bool {
		return slices.ContainsFunc(entry.Operations, reduces) ||
			slices.ContainsFunc(entry.Calls, makesPayment) && slices.ContainsFunc(entry.Branches, matches)
	})
}

func (p *pass) reportDraw(operation *evm.Operation) bool {
	entry, value := operation.Entry, operation.Result
	write, branch := storedBy(entry, value), testedBy(entry, value)
	reduced := isReduced(entry, value)
	// A value that only picks an array's element shows in no condition and no stored value, so the reduction must do.
	if !reduced && write == nil && branch == nil {
		return false
	}
	pays := slices.ContainsFunc(entry.Calls, makesPayment)
	oracle := value.From(evm.FromCall)
	strength := unlikely
	switch {
	case oracle:
	case reduced && entry.Kind == evm.Internal && !entry.ChangesState():
		strength = arguable
	case reduced && operation.Op == evm.Mod && !pays && write == nil && (branch == nil || branch.Check || !isPaidFor(&operation.Event)):
		// With no stake and no prize, this is more likely a chore that runs in some of the blocks.
		strength = doubtful
	case reduced && (entry.ChangesState() || entry.Kind == evm.Constructor):
		strength = textbook
	case reduced, write != nil && p.isGuessed(write.Variable), branch != nil && pays && !branch.Check:
		strength = likely
	}
	source := "the block's time or number"
	if value.From(evm.FromEntropy) {
		source = "the block's hash or randomness"
	}
	c := Candidate{Kind: "draw", Event: &operation.Event}
	depth := Innermost
	if operation.Op == evm.Mod {
		depth = outsideHelpers(c.Event)
	}
	c.Position, c.Related = Place(c.Event, depth, "the draw is made here")
	c.Message = fmt.Sprintf("This draw comes from %s, so a caller or a validator can know or pick the outcome in advance.", source)
	if branch != nil {
		c.Related = append(c.Related, StepAt(&branch.Event, "the draw decides this branch"))
	}
	if write != nil {
		c.Variable = write.Variable
		c.Related = append(c.Related, StepAt(&write.Event, "the draw is stored in "+quoteVariable(write.Variable)))
	}
	p.report(c, strength, evidence{
		"hashed": operation.Op == evm.Hash, "block-entropy": value.From(evm.FromEntropy), "reduced-to-range": reduced,
		"decides-branch": branch != nil, "stored": write != nil, "pays": pays, "mixes-oracle": oracle,
	})
	return strength > doubtful
}
