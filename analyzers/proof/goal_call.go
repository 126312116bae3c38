package proof

import (
	"slices"

	"solward/analyzers/facts"

	"github.com/ethereum/go-ethereum/common"
)

// A failedCallGoal wants the call to fail while its transaction succeeds, and changes storage or keeps the Ether sent.
type failedCallGoal struct {
	// token is true if the call fails by returning false.
	token bool
}

// FailedCall is met when the call fails and its transaction goes on. With returnsFalse, that is how a token fails.
func FailedCall(returnsFalse bool) *Goal { return plainly(failedCallGoal{token: returnsFalse}) }

func (failedCallGoal) policy() policy { return policy{trust: unlimited, forcesEther: true} }

// canRefuse reports whether an address could hold a contract that rejects calls.
func (w *world) canRefuse(address common.Address) bool {
	word := wordOf(address)
	_, isAccount := addressIn(&word)
	return isAccount && (len(w.chain.Code(address)) == 0 || address == attacker || w.isStandIn(address))
}

func (g failedCallGoal) judge(w *world, r *run) conclusion {
	s, index, first := r.scenario, r.scenario.keyIndex(), r.key.hits[0]
	switch {
	case g.token && w.isStandIn(first.callee):
		s = s.inserting(index, step{from: deployer, to: first.callee, call: helperCalls().decline.with()})
	case g.token:
		return nil
	case first.failed:
	case w.canRefuse(first.callee):
		s = s.inserting(index, step{action: refuse, to: first.callee})
	default:
		return nil
	}
	failing := w.play(s)
	if !failing.reached() || failing.key.hits[0].callee != first.callee || failing.key.hits[0].failed == g.token {
		return nil
	}
	if len(failing.key.changes) > 0 {
		changed := failing.key.changes[0]
		return quickly(func() *Proof {
			summary := "The call fails, and " + facts.Quote(w.nameSlot(changed.slot, changed.field)) + " changes as if it had not."
			return w.proveChange(s, w.storageGauge(changed.slot, changed.field), false, summary)
		})
	}
	held := []gauge{w.etherGauge(w.name, target())}
	paid := slices.ContainsFunc(failing.key.hits, func(h hit) bool { return h.paid && h.failed })
	after, before := readAll(held), w.readings(held, s[:s.keyIndex()])
	switch {
	case after[0].Gt(before[0]) && (paid || !first.paid):
		return quickly(func() *Proof {
			return w.proveChange(s, held[0], false, "The call fails, and the contract keeps the caller's Ether as if it had not.")
		})
	case after[0].Lt(before[0]):
		return quickly(func() *Proof {
			return w.proveChange(s, held[0], false, "The call fails, and the contract pays out as if it had not.")
		})
	}
	return nil
}
