package proof

import (
	"fmt"
	"slices"

	"solward/analyzers/facts"

	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"
)

// Takeover is met when an outsider changes the variable that the faulty instruction writes. With othersOnly, the changed record must be an insider's.
func Takeover(othersOnly bool) *Goal { return ofOneFunction(takeoverGoal{othersOnly}) }

// Theft is met when an outsider gains others' funds. With forcesEther, the contract may be given Ether against its will.
func Theft(forcesEther bool) *Goal { return ofOneFunction(theftGoal{forcesEther}) }

// Delegation is met when an outsider's code runs on the contract's storage.
func Delegation() *Goal { return ofOneFunction(delegateGoal{}) }

// Lure is met when an outsider's contract acts in the name of an insider who calls it.
func Lure() *Goal { return ofOneFunction(lureGoal{}) }

// ofOneFunction is for a missing check, which other functions may well have.
func ofOneFunction(g goal) *Goal {
	harm := plainly(g)
	harm.isOneFunction = true
	return harm
}

// A takeoverGoal wants an outsider to change the privileged variable, at no cost.
type takeoverGoal struct {
	// othersOnly demands that the changed record is an insider's.
	othersOnly bool
}

func (takeoverGoal) policy() policy { return policy{trust: distrust, callers: outsiders} }

func (g takeoverGoal) judge(w *world, r *run) conclusion {
	index := slices.IndexFunc(r.key.changes, func(c change) bool {
		keys := w.chain.Keys(c.slot)
		isOthers := len(keys) > 0 && !isOutsider(common.BytesToAddress(keys[0][:]))
		return c.own && c.pc == w.faultPC && (isOthers || !g.othersOnly)
	})
	// A stand-in that is asked who may do what says yes to all, which no real contract would.
	if index < 0 || r.outsiderWasAnswered() {
		return nil
	}
	if funds := w.fundGauges(); anyLess(readAll(funds), w.readings(funds, nil)) {
		return nil
	}
	changed := r.key.changes[index]
	return quickly(func() *Proof {
		summary := fmt.Sprintf("A stranger changes %s.", facts.Quote(w.nameSlot(changed.slot, changed.field)))
		return w.proveChange(r.scenario, w.storageGauge(changed.slot, changed.field), false, summary)
	})
}

// outsiderWasAnswered reports whether an outsider's step relied on an answer that a stand-in made up.
func (r *run) outsiderWasAnswered() bool {
	for i := range r.scenario {
		if isOutsider(r.scenario[i].from) && r.outcomes[i].guessed {
			return true
		}
	}
	return false
}

// A theftGoal wants the outsiders to gain funds in the key step, and to end with more than they started with.
type theftGoal struct{ forcesEther bool }

func (g theftGoal) policy() policy {
	return policy{trust: distrust, callers: outsiders, forcesEther: g.forcesEther}
}

func (theftGoal) judge(w *world, r *run) conclusion {
	if r.outsiderWasAnswered() {
		return nil
	}
	return judgeTheft(w, r.scenario)
}

// judgeTheft expects the chain at the end of the scenario.
func judgeTheft(w *world, s scenario) conclusion {
	funds := w.fundGauges()
	end, start := readAll(funds), w.readings(funds, nil)
	if anyLess(end, start) || !anyLess(start, end) {
		return nil
	}
	beforeKey := w.readings(funds, s[:s.keyIndex()])
	for i, g := range funds {
		if !end[i].Gt(start[i]) || !end[i].Gt(beforeKey[i]) {
			continue
		}
		return quickly(func() *Proof {
			_, expression := g.describe()
			check := slices.Concat([]string{"uint256 before = " + expression + ";"}, w.stepLiterals(s),
				[]string{assertion(expression+" <= before", "A stranger takes funds that others put in.")})
			return &Proof{
				Summary: fmt.Sprintf("A stranger takes %s of other accounts' funds.", g.format(new(uint256.Int).Sub(end[i], start[i]))),
				Steps:   w.narrate(s), Values: []Value{g.value(start[i], end[i])}, Test: w.test(nil, check),
			}
		})
	}
	return nil
}

// A delegateGoal wants the attacker's code to run on the contract's storage.
type delegateGoal struct{}

func (delegateGoal) policy() policy { return policy{trust: distrust, callers: outsiders} }

func (delegateGoal) judge(w *world, r *run) conclusion {
	if r.outsiderWasAnswered() || !slices.ContainsFunc(r.key.changes, func(c change) bool { return c.slot == attackerMark }) {
		return nil
	}
	return quickly(func() *Proof {
		mark := w.storageGauge(attackerMark, field{name: "slot " + new(uint256.Int).SetBytes32(attackerMark[:]).Hex(), bits: 256})
		return w.proveChange(r.scenario, mark, false, "A stranger's code writes to the contract's storage.")
	})
}

// A lureGoal wants the attacker to achieve, when an insider calls it, what it cannot achieve alone.
type lureGoal struct{}

func (lureGoal) policy() policy {
	return policy{trust: distrust, callers: outsiders[1:], lures: true, forcesEther: true}
}

func (lureGoal) judge(w *world, r *run) conclusion {
	s, index := r.scenario, r.scenario.keyIndex()
	theft := judgeTheft(w, s)
	alone := s.editing(index, func(key *step) { key.lured = common.Address{} })
	unlured := w.play(alone)
	if len(unlured.key.changes) > 0 || judgeTheft(w, alone) != nil {
		return nil
	}
	if theft != nil || len(r.key.changes) == 0 {
		return theft
	}
	changed := r.key.changes[0]
	return quickly(func() *Proof {
		summary := fmt.Sprintf("A stranger's contract changes %s in the name of the account that calls it.", facts.Quote(w.nameSlot(changed.slot, changed.field)))
		return w.proveChange(s, w.storageGauge(changed.slot, changed.field), false, summary)
	})
}
