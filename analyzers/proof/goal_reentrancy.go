package proof

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

// A reentrancyGoal wants the outsiders to end with more than the same calls give one after the other, in either order.
type reentrancyGoal struct {
	doors []*function
	// records are the getters that tell what an account holds in the contract.
	records []*function
}

// Reentry is met when entering again gains more than the same calls in a row. The stale variable may be nil.
// With isReadOnly, a view that returns a wrong value during the call will do.
func Reentry(stale *evm.Variable, isReadOnly bool) *Goal {
	return &Goal{bind: func(s *subject, fault Fault) goal { return newReentrancyGoal(s, fault.Contract, stale, isReadOnly) }}
}

func newReentrancyGoal(s *subject, contract *facts.Contract, stale *evm.Variable, isReadOnly bool) goal {
	var doors, views, records []*function
	for _, f := range s.functions {
		entry := contract.Entries[f.entry]
		readsStale := slices.ContainsFunc(entry.Reads, func(read *evm.Read) bool { return read.Variable == stale })
		switch {
		case entry.ChangesState() && slices.Contains(s.ways, f):
			doors = append(doors, f, f, f)
		case entry.ChangesState() && readsStale:
			doors = append(doors, f)
		case isRecordGetter(f, entry):
			records = append(records, f)
		}
		if !entry.ChangesState() && readsStale && returnsNumber(f) && dividesWith(entry, stale) {
			views = append(views, f)
		}
	}
	if isReadOnly && len(views) > 0 {
		return tornReadGoal{views}
	}
	return reentrancyGoal{doors, records}
}

func returnsNumber(f *function) bool { return len(f.Outputs) > 0 && f.Outputs[0].Type.T == abi.UintTy }

func dividesWith(entry *evm.Entry, variable *evm.Variable) bool {
	for _, exit := range entry.Exits {
		for _, value := range exit.Values {
			for part := range value.Parts(evm.FromStorage) {
				if part.Op == evm.Div && part.Reads(variable) {
					return true
				}
			}
		}
	}
	return false
}

// isRecordGetter reports whether a function returns an account's token balance, or a record of it that can be added to.
func isRecordGetter(f *function, entry *evm.Entry) bool {
	if len(f.Inputs) != 1 || f.Inputs[0].Type.T != abi.AddressTy || !returnsNumber(f) || entry.ChangesState() {
		return false
	}
	return entry.Selector == standards.BalanceOfSelector || slices.ContainsFunc(entry.Reads, func(read *evm.Read) bool {
		return len(read.Keys) == 1 && slices.ContainsFunc(read.Writes, func(write *evm.Write) bool {
			added, _ := write.Change()
			return added != nil
		})
	})
}

func (g reentrancyGoal) policy() policy {
	return policy{callers: append(slices.Clone(outsiders), attacker, attacker), trust: paying, doors: g.doors, forcesEther: true}
}

// serial returns the scenario with the inner call as a transaction of its own, before or after the key step.
func (s scenario) serial(after bool) scenario {
	index := s.keyIndex()
	inner := step{from: attacker, to: target(), call: s[index].inner}
	plain := s.editing(index, func(key *step) { key.inner = nil })
	if after {
		return plain.inserting(index+1, inner)
	}
	inner.wait, plain[index].wait = plain[index].wait, 0
	return plain.inserting(index, inner)
}

func (g reentrancyGoal) judge(w *world, r *run) conclusion {
	if !r.reentered() {
		return nil
	}
	gauges := w.fundGauges()
	funds := len(gauges)
	for _, getter := range g.records {
		gauges = append(gauges, w.recordGauge(target(), getter))
	}
	attack, start := readAll(gauges), w.readings(gauges, nil)
	// A later step that pays in may fail in one order alone, and so only seem to be a gain.
	paysLater := slices.ContainsFunc(r.scenario[r.scenario.keyIndex()+1:], func(later step) bool { return !later.value.IsZero() })
	if paysLater {
		return nil
	}
	after, before := w.readings(gauges, r.scenario.serial(true)), w.readings(gauges, r.scenario.serial(false))
	for i := range gauges {
		// A gain counts if nothing was given up for it. Any call can pay in tokens, so those must also be a profit.
		compared := len(gauges)
		if i < funds {
			compared = funds
		}
		gains := (i == 0 || attack[i].Gt(start[i])) && attack[i].Gt(after[i]) && attack[i].Gt(before[i])
		if gains && !anyLess(attack[:compared], after[:compared]) && !anyLess(attack[:compared], before[:compared]) {
			return quickly(func() *Proof { return proveGain(w, r, gauges[i], start[i], attack[i], after[i]) })
		}
	}
	return nil
}

func proveGain(w *world, r *run, g gauge, start, attack, serial *uint256.Int) *Proof {
	s, index := r.scenario, r.scenario.keyIndex()
	name, expression := g.describe()
	summary := fmt.Sprintf("Re-entering leaves %s with %s more than the same calls in a row.", w.outsidersName, g.format(new(uint256.Int).Sub(attack, serial)))
	if w.isStandIn(r.key.hits[0].callee) {
		summary += " This needs a token that notifies its holders, as ERC-777 tokens do."
	}
	control := g.value(start, serial)
	control.Name = name + " without re-entry"
	check := slices.Concat(
		[]string{"uint256 fork = vm.snapshotState();"}, w.stepLiterals(s.serial(true)[index:]),
		[]string{"uint256 withoutReentry = " + expression + ";", "vm.revertToState(fork);", ""}, w.stepLiterals(s[index:]),
		[]string{assertion(expression+" <= withoutReentry", "Re-entering gives more than the same calls in a row.")},
	)
	return &Proof{Summary: summary, Steps: w.narrate(s), Values: []Value{g.value(start, attack), control}, Test: w.test(w.stepLiterals(s[:index]), check)}
}

// A tornReadGoal wants a view to return, during the call, a value well outside those before and after it.
type tornReadGoal struct{ views []*function }

// tornPercent is how far outside, so that rounding proves nothing.
const tornPercent = 1

func (g tornReadGoal) policy() policy {
	return policy{callers: outsiders[1:], trust: paying, doors: g.views}
}

func (tornReadGoal) judge(w *world, r *run) conclusion {
	s, index := r.scenario, r.scenario.keyIndex()
	if !r.reentered() || index != len(s)-1 {
		return nil
	}
	view := s[index].inner
	during, after := w.query(attacker, helperCalls().seen.with()), w.query(target(), view)
	w.play(s[:index])
	before := w.query(target(), view)
	isWellBelow := func(low, high *uint256.Int) bool {
		margin := new(uint256.Int).Div(high, uint256.NewInt(100/tornPercent))
		return low.Lt(margin.Sub(high, margin))
	}
	isTorn := isWellBelow(during, before) && isWellBelow(during, after) || isWellBelow(before, during) && isWellBelow(after, during)
	if !isTorn || before.IsZero() || during.IsZero() || after.IsZero() {
		return nil
	}
	return quickly(func() *Proof {
		name, expression := facts.Quote(w.formatCall(view)), w.queryLiteral(target(), view)
		check := slices.Concat([]string{"uint256 before = " + expression + ";"}, w.stepLiterals(s[index:]), []string{
			"uint256 during = Attacker(payable(attacker)).seen();", "uint256 settled = " + expression + ";",
			fmt.Sprintf("bool low = during * 100 < before * %[1]d && during * 100 < settled * %[1]d;", 100-tornPercent),
			fmt.Sprintf("bool high = during * %[1]d > before * 100 && during * %[1]d > settled * 100;", 100-tornPercent),
			assertion("during == 0 || !(low || high)", "The view returns a torn value during the call."),
		})
		return &Proof{
			Summary: fmt.Sprintf("During the call %s returns %s, which holds neither before nor after it.", name, formatNumber(during)),
			Steps:   w.narrate(s), Values: []Value{{name, formatNumber(before), formatNumber(after)}},
			Test: w.test(w.stepLiterals(s[:index]), check),
		}
	})
}
