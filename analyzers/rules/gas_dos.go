package rules

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
)

var _ = register(&Rule{
	Name:    "gas-dos",
	Summary: "A loop can grow past the gas limit, or one recipient can block it for all.",
	Slither: []string{"calls-loop"},
	Evidence: []string{
		Strength, "blockable-payout", "anyone-grows", "own-list", "loop-writes", "loop-calls", "can-stop-early", "admin-only",
	},
	find: findGasDoS,
})

func findGasDoS(p *pass) {
	for _, entry := range p.Entries {
		if entry.Kind == evm.Constructor || !entry.ChangesState() {
			continue
		}
		blocked := map[*evm.Loop]bool{}
		for _, call := range entry.Calls {
			if call.Loop != nil && !blocked[call.Loop] {
				blocked[call.Loop] = p.checkPayout(call)
			}
		}
		for _, branch := range entry.Branches {
			if branch.Leaves != nil && !blocked[branch.Leaves] && !isCapped(entry, branch.Leaves) {
				p.checkGrowth(branch)
			}
		}
	}
}

// checkPayout reports a loop that sends Ether to stored recipients and reverts if one of them refuses.
func (p *pass) checkPayout(call *evm.Call) bool {
	recipient := call.Target
	if recipient == nil || !call.SendsEther() || !call.Data.Is(0) || !recipient.From(evm.FromLoop) || recipient.Bare().Op != evm.Stored {
		return false
	}
	if !slices.ContainsFunc(call.Entry.Branches, func(branch *evm.Branch) bool { return branch.Check && branch.Condition.Contains(call.Success) }) {
		return false
	}
	list := recipient.Bare().Place
	chosen := p.isChosen(recipient)
	strength := doubtful
	// A caller who passes in the list can leave the blocker out.
	passedIn := list.KeyedBy(evm.FromCaller) ||
		slices.ContainsFunc(list.Keys, func(key *evm.Term) bool { return isInput(key) && key.From(evm.FromLoop) })
	// So can an admin who may edit it, but nobody can mend a list that was fixed at deployment.
	editable := slices.ContainsFunc(list.Writes, func(write *evm.Write) bool { return write.Entry.Kind != evm.Constructor })
	switch {
	case passedIn:
	case chosen:
		strength = textbook
	case !editable:
		strength = arguable
	}
	position, steps := Place(&call.Event, loopDepth(call), "the payment that can fail")
	p.report(Candidate{
		Kind: "blocked-payout", Position: position, Related: steps, Event: &call.Event, Variable: list.Variable,
		Message: fmt.Sprintf("One recipient in %s that rejects Ether makes this loop revert, so that nobody is paid.", quoteVariable(list.Variable)),
	}, strength, evidence{"blockable-payout": true, "anyone-grows": chosen, "loop-calls": true, "admin-only": call.Access() == evm.Admin})
	return strength > doubtful
}

// loopDepth returns the depth of a call's trail at which its loop is written.
func loopDepth(call *evm.Call) int {
	for _, branch := range call.Entry.Branches {
		if branch.Leaves == call.Loop {
			return partingDepth(&call.Event, &branch.Event)
		}
	}
	return Innermost
}

// tripCount splits a loop's condition into the counter's two ends: the one that it starts from and the one that stops it.
func tripCount(literal *evm.Term, loop *evm.Loop) (start, stop *evm.Term) {
	test, _ := literal.Tested()
	if counter := counterOf(test, loop); counter != nil {
		return counter.Args[0], nil
	}
	if len(test.Args) == 2 {
		for i, side := range test.Args {
			if counter := counterOf(side, loop); counter != nil {
				return counter.Args[0], test.Args[1-i]
			}
		}
	}
	return nil, nil
}

// counterOf returns the term if it moves by a constant in each iteration of the loop.
func counterOf(t *evm.Term, loop *evm.Loop) *evm.Term {
	if t = t.Bare(); isStep(t) {
		t = t.Args[0].Bare()
	}
	if t.Op != evm.Carried || t.Loop != loop {
		return nil
	}
	if t.Detail == nil && len(t.Args) == 2 {
		// A counter in storage shows its step from its first value.
		if next := t.Args[1].Bare(); isStep(next) && next.Args[0].Bare() == t.Args[0] {
			return t
		}
	}
	for next := range t.Detail.Parts(evm.FromLoop) {
		if isStep(next) && next.Args[0].Bare() == t {
			return t
		}
	}
	return nil
}

func isStep(t *evm.Term) bool {
	return (t.Op == evm.Add || t.Op == evm.Sub) && t.Args[1].Op == evm.Const
}

// isCapped reports whether a loop also ends after a fixed or chosen number of rounds, or when gas runs low.
func isCapped(entry *evm.Entry, loop *evm.Loop) bool {
	for _, branch := range entry.Branches {
		if branch.Leaves != loop {
			continue
		}
		for literal := range branch.Condition.Literals() {
			start, stop := tripCount(literal, loop)
			if literal.From(evm.FromGas) || hasGasMeter(literal) || start != nil && !isStateBound(start) && !isStateBound(stop) {
				return true
			}
		}
	}
	return false
}

func hasGasMeter(literal *evm.Term) bool {
	for part := range literal.Parts(evm.FromLoop) {
		if part.Op == evm.Carried && part.Detail.From(evm.FromGas) {
			return true
		}
	}
	return false
}

// isStateBound reports whether one end of a counter is a stored number. The lesser of that and a limit is not.
func isStateBound(end *evm.Term) bool { return storedCount(end) != nil }

func storedCount(end *evm.Term) *evm.Place {
	if end == nil {
		return nil
	}
	switch end = end.Bare(); {
	case end.Op == evm.Stored:
		return end.Place
	case end.Op == evm.Carried && end.Detail == nil, isStep(end):
		return storedCount(end.Args[0])
	case end.Op == evm.Add && end.Args[0].Op == evm.Hash:
		// The compiler clears an array from its first slot to the slot after its last.
		return storedCount(end.Args[1])
	case end.Op == evm.Add && end.Args[1].Op == evm.Hash, end.Op == evm.Mul && end.Args[1].Op == evm.Const:
		return storedCount(end.Args[0])
	}
	return nil
}

// fewRounds is a number of iterations that fits a transaction, for a loop that refuses to start above it.
const fewRounds = 1024

func (p *pass) checkGrowth(branch *evm.Branch) {
	for literal := range branch.Condition.Literals() {
		start, stop := tripCount(literal, branch.Leaves)
		count := storedCount(stop)
		if count == nil && (stop == nil || stop.Op == evm.Const) {
			count = storedCount(start)
		}
		if count == nil || stop.From(evm.FromStorage) && branch.Bounds().Max(stop).LtUint64(fewRounds) {
			continue
		}
		if growth := widestGrowth(count.Variable); growth != nil {
			p.reportGrowth(branch, count, growth, start.From(evm.FromStorage|evm.FromInput) && stop.From(evm.FromStorage))
			return
		}
	}
}

// widestGrowth returns the write that adds to a count without a limit and is open to the most callers, or nil.
func widestGrowth(count *evm.Variable) *evm.Write {
	var widest *evm.Write
	for _, write := range count.Writes {
		if added, _ := write.Change(); added == nil || added.Op != evm.Const || write.Entry.Kind == evm.Constructor || isLimited(write) {
			continue
		}
		if widest == nil || growthAccess(write) < growthAccess(widest) {
			widest = write
		}
	}
	return widest
}

// growthAccess counts an internal function's unknown callers as admins.
func growthAccess(write *evm.Write) evm.Access {
	if write.Entry.Kind == evm.Internal {
		return evm.Admin
	}
	return write.Access()
}

// isLimited reports whether a count can only grow once, or while it is below a limit.
func isLimited(growth *evm.Write) bool {
	once := len(growth.Keys) == 0 && growth.Loop == nil && growth.RunsOnce()
	return requires(&growth.Event, func(r requirement) bool { return once && r.Reads(growth.Variable) || caps(r.Term, growth) })
}

func caps(condition *evm.Term, growth *evm.Write) bool {
	test, holds := condition.Tested()
	if test.Op != evm.Less && test.Op != evm.Equal || isOverflowCheck(condition) || test.From(evm.FromLoop) && growth.Loop == nil {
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

func (p *pass) reportGrowth(branch *evm.Branch, count *evm.Place, growth *evm.Write, resumes bool) {
	entry, loop := branch.Entry, branch.Leaves
	writes := slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return loop.Contains(write.Loop) })
	calls := slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return loop.Contains(call.Loop) })
	stopsEarly := slices.ContainsFunc(entry.Branches, func(other *evm.Branch) bool { return other != branch && other.Leaves == loop })
	open := growthAccess(growth) < evm.Admin
	adminOnly := branch.Access() == evm.Admin
	ownList := growth.KeyedBy(evm.FromCaller) && count.KeyedBy(evm.FromCaller)
	strength := arguable
	switch {
	case ownList || resumes || entry.Kind == evm.Internal || !open && adminOnly:
		strength = doubtful
	case open && (writes || calls):
		strength = textbook
	case open:
		strength = likely
	}
	name, grower := quoteVariable(count.Variable), "an admin"
	if open {
		grower = "anyone"
	}
	position, steps := Place(&branch.Event, Innermost, "the loop")
	p.report(Candidate{
		Kind: "unbounded-loop", Position: position, Related: append(steps, StepAt(&growth.Event, name+" grows here, with no limit")),
		Event: &branch.Event, Variable: count.Variable, Cause: &growth.Event,
		Message: fmt.Sprintf("This loop runs over all of %s, which %s can grow through %s until %s runs out of gas.",
			name, grower, quoteEntry(growth.Entry), quoteEntry(entry)),
	}, strength, evidence{
		"anyone-grows": open, "own-list": ownList, "loop-writes": writes, "loop-calls": calls,
		"can-stop-early": stopsEarly, "admin-only": adminOnly,
	})
}
