// Package intents finds the powers that a contract holds over its users. Evidence from the bytecode says where a power
// takes effect and who controls it, and a model of the source says how far to trust evidence that is in doubt.
// No name in the source counts as evidence.
package intents

import (
	"cmp"
	"slices"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// The strengths of evidence.
const (
	// firm and strong evidence is reported whatever the model says.
	firm   = 0.95
	strong = 0.8
	// likely evidence is reported unless the model rules it out.
	likely = 0.68
	// doubtful evidence is reported only if the model is sure.
	doubtful = 0.35
)

// Evidence is what the bytecode shows of one intent.
type Evidence struct {
	Intent intent.Intent
	// Strength lies between 0 and 1. From one half on, the evidence alone says that the intent is there.
	Strength float64
	// Effect is where the power takes effect. Setter, which may be nil, is where it is switched or tuned.
	Effect, Setter *evm.Event
	// Uncapped is set when nothing limits a fee or the new supply.
	Uncapped bool
	// Message is one sentence on who can do what. Without source it names slots and selectors.
	Message string
}

// Holds reports whether the evidence is enough without a model.
func (e Evidence) Holds() bool { return e.Strength >= 0.5 }

// Endangers reports whether the power can trap or take the holders' funds.
func (e Evidence) Endangers() bool {
	return e.Intent == intent.Honeypot || e.Intent == intent.Fee && e.Uncapped
}

// Gather returns all the evidence in a contract, by intent and with the strongest first. It needs no source.
func Gather(contract *evm.Contract) []Evidence {
	t := asToken(contract)
	if t == nil {
		return etherTraps(contract)
	}
	refusals := t.refusals()
	all := slices.Concat(
		t.gates(refusals), t.gatekeepers(), t.tamperings(), t.limits(refusals), t.sellTraps(refusals),
		t.fees(), t.mints(), t.imbalances(), t.movingBalances(), t.rewards())
	weight := func(e Evidence) float64 {
		if e.Uncapped {
			return e.Strength + 0.01
		}
		return e.Strength
	}
	slices.SortStableFunc(all, func(a, b Evidence) int {
		return cmp.Or(cmp.Compare(a.Intent, b.Intent), cmp.Compare(weight(b), weight(a)))
	})
	return all
}

// Strongest keeps the first evidence of each intent that Gather returned.
func Strongest(all []Evidence) []Evidence {
	return slices.CompactFunc(slices.Clone(all), func(a, b Evidence) bool { return a.Intent == b.Intent })
}
