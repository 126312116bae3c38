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

type detector struct {
	*rule.Pass
	suspected *[]listUse
}

func find(p *rule.Pass) {
	d := detector{p, &[]listUse{}}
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
			if branch.Leaves != nil && !isAllocation(branch) && !blocked[branch.Leaves] {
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

func (d detector) checkGrowth(branch *evm.Branch) {
	count, resumes := d.LoopCount(branch)
	if count == nil {
		d.suspectSiblingsList(branch)
	} else if growth := d.widestGrowth(count.Variable); growth != nil && !facts.IsCapped(branch.Entry, branch.Leaves) {
		d.reportGrowth(branch, count, growth, resumes)
	}
}

// widestGrowth returns the write that adds to a count without a limit and is open to the most callers, or nil.
func (d detector) widestGrowth(count *evm.Variable) *evm.Write {
	var widest *evm.Write
	for _, write := range d.Growths(count) {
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

const growthMessage = "This loop runs over all of %s, which %s can grow through %s until %s runs out of gas."

func (d detector) loopCandidate(branch *evm.Branch, isOpen bool) rule.Candidate {
	entry, loop := branch.Entry, branch.Leaves
	writes := slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return loop.Contains(write.Loop) })
	calls := slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return loop.Contains(call.Loop) })
	stopsEarly := slices.ContainsFunc(entry.Branches, func(other *evm.Branch) bool { return other != branch && other.Leaves == loop })
	c := rule.Candidate{Kind: "unbounded-loop", Strength: rule.Arguable, Severity: diag.Info, Event: &branch.Event}
	if isOpen {
		if c.Strength, c.Severity = rule.Likely, diag.Warning; writes || calls {
			c.Strength = rule.Textbook
		}
	}
	c.Position, c.Related = rule.Place(&branch.Event, rule.Innermost, "the loop")
	c.Flags = rule.Flags{
		"anyone-grows": isOpen, "loop-writes": writes, "loop-calls": calls, "can-stop-early": stopsEarly, "admin-only": d.Access(&branch.Event).IsPrivileged(),
	}
	return c
}

func (d detector) reportGrowth(branch *evm.Branch, count *evm.Place, growth *evm.Write, resumes bool) {
	isOpen, grower := !d.growthAccess(growth).IsPrivileged(), "an admin"
	if isOpen {
		grower = "anyone"
	}
	c := d.loopCandidate(branch, isOpen)
	c.Variable, c.Cause, c.Flags["own-list"] = count.Variable, &growth.Event, growth.KeyedBy(evm.FromCaller) && count.KeyedBy(evm.FromCaller)
	c.Message = facts.Sentence(growthMessage, count, grower, growth.Entry, branch.Entry)
	c.Related = append(c.Related, rule.StepAt(&growth.Event, facts.Sentence("%s grows here, with no limit", count)))
	// A bound on an admin's list repairs all the loops that one call runs. Any other list has each function change.
	isRepeat := slices.ContainsFunc(d.Reported(), func(other *rule.Candidate) bool {
		isSameCall := other.Function != nil && other.Function == c.Function || !isOpen && other.Event.Entry == branch.Entry
		return other.Kind == c.Kind && other.Dropped == "" && other.Variable == c.Variable && other.Span != c.Span && isSameCall
	})
	c.Drop(
		facts.When(c.Flags["own-list"], "callers only grow lists of their own"), facts.When(resumes, "the loop can go on where it stopped"),
		facts.When(branch.Entry.Kind == evm.Internal, "no entry point runs the loop"), facts.When(isRepeat, "another loop of the function over the same list is reported"),
	)
	if !isOpen {
		d.suspectDriver(c, count, growth)
		c.Drop(facts.When(c.Flags["admin-only"], "only an admin grows the list, and only an admin runs the loop"))
	}
	d.Report(c)
}
