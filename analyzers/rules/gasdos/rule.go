// Package gasdos finds loops that can outgrow the gas limit, or that one recipient can block.
package gasdos

import (
	"slices"

	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/proof"
	"solward/analyzers/rule"
)

//go:embed gas-dos.md
var page string

// Rule is gas-dos.
var Rule = &rule.Rule{
	Name: "gas-dos", Page: page, Severity: diag.Warning,
	Kinds:   []string{"blocked-payout", "unbounded-loop"},
	Slither: []string{"calls-loop"},
	Evidence: []string{
		"blockable-payout", "anyone-grows", "own-list", "loop-writes", "loop-calls", "can-stop-early", "admin-only",
	},
	Find: find,
	Goal: func(c *rule.Candidate) *proof.Goal {
		if c.Cause == nil {
			return proof.BlockedPayout()
		}
		return proof.Growth(c.Cause.Entry)
	},
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	for _, entry := range d.Entries {
		if entry.Kind == evm.Constructor || !entry.ChangesState() {
			continue
		}
		blocked := map[*evm.Loop]bool{}
		for _, call := range entry.Calls {
			if call.Loop != nil && !blocked[call.Loop] {
				blocked[call.Loop] = d.checkPayout(call)
			}
		}
		for _, branch := range entry.Branches {
			if branch.Leaves != nil && !isAllocation(branch) && !blocked[branch.Leaves] && !facts.IsCapped(entry, branch.Leaves) {
				d.checkGrowth(branch)
			}
		}
	}
}

// isAllocation recognises the loop with which the compiler fills a new array in memory. The loop that uses the array is the fault.
func isAllocation(branch *evm.Branch) bool {
	called := evm.CalledExpression(branch.Syntax())
	return called != nil && called.Kind == "NewExpression"
}

// checkPayout reports a loop that sends Ether to stored recipients and reverts if one of them refuses.
func (d detector) checkPayout(call *evm.Call) bool {
	recipient := call.Target
	if recipient == nil || !call.SendsEther() || !call.Data.Is(0) || !recipient.From(evm.FromLoop) || recipient.Bare().Op != evm.Stored {
		return false
	}
	if !slices.ContainsFunc(call.Entry.Branches, func(branch *evm.Branch) bool { return branch.Check && branch.Condition.Contains(call.Success) }) {
		return false
	}
	list := recipient.Bare().Place
	chosen := d.IsChosen(recipient)
	c := rule.Candidate{
		Kind: "blocked-payout", Strength: rule.Arguable, Event: &call.Event, Variable: list.Variable,
		Message: facts.Sentence("One recipient in %s that rejects Ether makes this loop revert, so that nobody is paid.", list),
		Flags:   rule.Flags{"blockable-payout": true, "anyone-grows": chosen, "loop-calls": true, "admin-only": d.Access(&call.Event).IsPrivileged()},
	}
	if chosen {
		c.Strength = rule.Textbook
	}
	isPassedIn := list.KeyedBy(evm.FromCaller) || slices.ContainsFunc(list.Keys, func(key *evm.Term) bool { return facts.IsInput(key) && key.From(evm.FromLoop) })
	// Nobody can mend a list that was fixed at deployment.
	isEditable := slices.ContainsFunc(list.Writes, func(write *evm.Write) bool { return write.Entry.Kind != evm.Constructor })
	c.Drop(facts.When(isPassedIn, "the caller names the recipients, and can leave the blocker out"), facts.When(!chosen && isEditable, "only an admin names the recipients, and can replace one"))
	c.Position, c.Related = rule.Place(&call.Event, loopDepth(call), "the payment that can fail")
	d.Report(c)
	return c.Dropped == ""
}

// loopDepth returns the depth of a call's trail at which its loop is written.
func loopDepth(call *evm.Call) int {
	for _, branch := range call.Entry.Branches {
		if branch.Leaves == call.Loop {
			return rule.PartingDepth(&call.Event, &branch.Event)
		}
	}
	return rule.Innermost
}

// fewRounds is a number of iterations that fits a transaction, for a loop that refuses to start above it.
const fewRounds = 1024

func (d detector) checkGrowth(branch *evm.Branch) {
	for literal := range branch.Condition.Literals() {
		start, stop := facts.TripCount(literal, branch.Leaves)
		count := facts.StoredCount(stop)
		if count == nil && (stop == nil || stop.Op == evm.Const) {
			count = facts.StoredCount(start)
		}
		if count == nil || stop.From(evm.FromStorage) && d.BoundsAt(&branch.Event).Max(stop).LtUint64(fewRounds) {
			continue
		}
		if growth := d.widestGrowth(count.Variable); growth != nil {
			d.reportGrowth(branch, count, growth, start.From(evm.FromStorage|evm.FromInput) && stop.From(evm.FromStorage))
			return
		}
	}
}

// widestGrowth returns the write that adds to a count without a limit and is open to the most callers, or nil.
func (d detector) widestGrowth(count *evm.Variable) *evm.Write {
	var widest *evm.Write
	for _, write := range count.Writes {
		if added, _ := write.Change(); added == nil || added.Op != evm.Const || write.Entry.Kind == evm.Constructor || d.isLimited(write) {
			continue
		}
		if widest == nil || d.growthAccess(write) < d.growthAccess(widest) {
			widest = write
		}
	}
	return widest
}

// growthAccess counts an internal function's unknown callers as admins.
func (d detector) growthAccess(write *evm.Write) facts.Access {
	if write.Entry.Kind == evm.Internal {
		return facts.Admin
	}
	return d.Access(&write.Event)
}

// isLimited reports whether a count can only grow once, or while it is below a limit.
func (d detector) isLimited(growth *evm.Write) bool {
	return growth.Loop == nil && d.RunsOnce(&growth.Event) != "" || d.Initializer(growth.Entry) != nil ||
		d.Consults(&growth.Event, func(l facts.Literal) bool { return caps(l, growth) })
}

func caps(l facts.Literal, growth *evm.Write) bool {
	test, holds := l.Value, l.Holds
	if test.Op != evm.Less && test.Op != evm.Equal || facts.IsOverflowCheck(test) || test.From(evm.FromLoop) && growth.Loop == nil {
		return false
	}
	count, limit := test.Args[0], test.Args[1]
	if test.Op == evm.Equal {
		return limit.Op == evm.Const && count.Reads(growth.Variable)
	}
	if !holds {
		count, limit = limit, count
	}
	isFirm := !limit.Reads(growth.Variable) && !limit.From(evm.FromInput|evm.FromLoop) && (limit.Op != evm.Const || limit.Bits < 32)
	return isFirm && count.Reads(growth.Variable)
}

func (d detector) reportGrowth(branch *evm.Branch, count *evm.Place, growth *evm.Write, resumes bool) {
	entry, loop := branch.Entry, branch.Leaves
	writes := slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return loop.Contains(write.Loop) })
	calls := slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return loop.Contains(call.Loop) })
	stopsEarly := slices.ContainsFunc(entry.Branches, func(other *evm.Branch) bool { return other != branch && other.Leaves == loop })
	isOpen, isForAdmin := !d.growthAccess(growth).IsPrivileged(), d.Access(&branch.Event).IsPrivileged()
	isOwnList := growth.KeyedBy(evm.FromCaller) && count.KeyedBy(evm.FromCaller)
	c := rule.Candidate{Kind: "unbounded-loop", Strength: rule.Arguable, Event: &branch.Event, Variable: count.Variable, Cause: &growth.Event}
	grower := "an admin"
	if isOpen {
		if grower, c.Strength = "anyone", rule.Likely; writes || calls {
			c.Strength = rule.Textbook
		}
	}
	c.Drop(
		facts.When(isOwnList, "callers only grow lists of their own"), facts.When(resumes, "the loop can go on where it stopped"),
		facts.When(entry.Kind == evm.Internal, "no entry point runs the loop"), facts.When(!isOpen && isForAdmin, "only an admin grows the list, and only an admin runs the loop"),
	)
	c.Message = facts.Sentence("This loop runs over all of %s, which %s can grow through %s until %s runs out of gas.", count, grower, growth.Entry, entry)
	c.Position, c.Related = rule.Place(&branch.Event, rule.Innermost, "the loop")
	c.Related = append(c.Related, rule.StepAt(&growth.Event, facts.Sentence("%s grows here, with no limit", count)))
	c.Flags = rule.Flags{"anyone-grows": isOpen, "own-list": isOwnList, "loop-writes": writes, "loop-calls": calls, "can-stop-early": stopsEarly, "admin-only": isForAdmin}
	d.Report(c)
}
