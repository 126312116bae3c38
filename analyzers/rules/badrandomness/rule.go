// Package badrandomness finds draws that are made from the block's values.
package badrandomness

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

//go:embed bad-randomness.md
var page string

// Rule is bad-randomness.
var Rule = &rule.Rule{
	Name: "bad-randomness", Page: page, Severity: diag.Warning,
	Kinds:   []string{"draw"},
	Slither: []string{"weak-prng"},
	Evidence: []string{
		"hashed", "block-entropy", "reduced-to-range", "decides-branch", "stored", "pays", "mixes-oracle",
	},
	Find: find,
}

type detector struct{ *rule.Pass }

// largestDie separates drawing from a few outcomes with the clock from rounding the clock to a period.
const largestDie = 32

func find(p *rule.Pass) {
	d := detector{p}
	for _, entry := range d.Entries {
		var reported []*evm.Term
		for _, operation := range entry.Operations {
			if !isBlockDraw(operation) || slices.ContainsFunc(reported, operation.Result.Contains) {
				continue
			}
			if d.reportDraw(operation) {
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
	place := facts.StoredCount(modulus)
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
	}) || slices.ContainsFunc(facts.Outcomes(entry), func(result *evm.Term) bool { return cutsDown(result, value) }) ||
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
func (d detector) isGuessed(variable *evm.Variable) bool {
	reduces := func(operation *evm.Operation) bool {
		return (operation.Op == evm.Mod || operation.Op == evm.Cast && operation.Bits <= 64) && operation.Left.Reads(variable)
	}
	matches := func(branch *evm.Branch) bool {
		test, _ := branch.Condition.Tested()
		return test.Op == evm.Equal && test.Reads(variable) && (!branch.Check || test.From(evm.FromInput) && !test.From(evm.FromHash))
	}
	return slices.ContainsFunc(d.Entries, func(entry *evm.Entry) bool {
		return slices.ContainsFunc(entry.Operations, reduces) ||
			slices.ContainsFunc(entry.Calls, facts.Pays) && slices.ContainsFunc(entry.Branches, matches)
	})
}

func (d detector) reportDraw(operation *evm.Operation) bool {
	entry, value := operation.Entry, operation.Result
	write, branch := facts.StoredBy(entry, value), facts.TestedBy(entry, value)
	reduced := isReduced(entry, value)
	// A value that only picks an array's element shows in no condition and no stored value, so the reduction must do.
	if !reduced && write == nil && branch == nil {
		return false
	}
	pays := slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return facts.Pays(call) && !facts.PullsFromCaller(call) })
	oracle := slices.ContainsFunc(facts.CallsBehind(value), func(call *evm.Call) bool { return facts.Known(call) == nil })
	c := rule.Candidate{Kind: "draw", Strength: rule.Likely, Event: &operation.Event}
	switch {
	case oracle:
		c.Drop("another contract's answer is mixed in")
	case reduced && entry.Kind == evm.Internal && !entry.ChangesState():
		c.Strength = rule.Arguable
	case reduced && operation.Op == evm.Mod && !pays && write == nil && (branch == nil || branch.Check || !d.TakesPayment(c.Event)):
		c.Drop("nothing is staked or won, so it is a chore that runs in some of the blocks")
	case reduced && (entry.ChangesState() || entry.Kind == evm.Constructor):
		c.Strength = rule.Textbook
	case !reduced && (write == nil || !d.isGuessed(write.Variable)) && (branch == nil || !pays || branch.Check):
		c.Drop("the value is never cut down to a range or guessed, so it is an identifier")
	}
	source := "the block's time or number"
	if value.From(evm.FromEntropy) {
		source = "the block's hash or randomness"
	}
	depth := rule.Innermost
	if operation.Op == evm.Mod {
		depth = rule.OutsideHelpers(c.Event)
	}
	c.Position, c.Related = rule.Place(c.Event, depth, "the draw is made here")
	c.Message = fmt.Sprintf("This draw comes from %s, so a caller or a validator can know or pick the outcome in advance.", source)
	if branch != nil {
		c.Related = append(c.Related, rule.StepAt(&branch.Event, "the draw decides this branch"))
	}
	if write != nil {
		c.Variable = write.Variable
		c.Related = append(c.Related, rule.StepAt(&write.Event, "the draw is stored in "+facts.Quote(write.Name())))
	}
	c.Flags = rule.Flags{
		"hashed": operation.Op == evm.Hash, "block-entropy": value.From(evm.FromEntropy), "reduced-to-range": reduced,
		"decides-branch": branch != nil, "stored": write != nil, "pays": pays, "mixes-oracle": oracle,
	}
	d.Report(c)
	return c.Dropped == ""
}
