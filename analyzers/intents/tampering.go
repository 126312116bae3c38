package intents

import (
	"solward/analyzers/evm"
	"solward/models/intent"
)

// tamperings finds transfers that bar an account with no check at all, by changing the numbers that the balance check sees.
func (t *token) tamperings() (found []Evidence) {
	for _, f := range t.flows {
		for _, move := range t.moves(f, sender) {
			if t.isDictated(f, move) {
				const cause = "Each transfer lets another contract set the sender's balance, so whoever controls that contract can "
				found = append(found,
					Evidence{Intent: intent.Blacklist, Strength: strong, Effect: &move.Event, Message: cause + "bar any account"},
					Evidence{Intent: intent.Mint, Strength: strong, Effect: &move.Event, Uncapped: true, Message: cause + "create any number of tokens"})
			}
			if list, ok := t.listThatSwapsAmount(f, move); ok {
				evidence := t.barringList(refusal{flow: f, check: &move.Event, own: []test{list}, cause: list})
				evidence.Strength = min(evidence.Strength, strong)
				found = append(found, evidence)
			}
		}
	}
	return found
}

// isDictated reports whether a new balance is another contract's answer about its holder, less any amounts.
func (t *token) isDictated(f *flow, move *evm.Write) bool {
	value := move.Value.Bare()
	for value.Op == evm.Sub {
		value = value.Args[0].Bare()
	}
	if _, taken := move.Change(); taken != nil && taken.Bare().Op == evm.Sub && t.isAnswerAbout(f, taken.Bare().Args[1], sender) {
		return true
	}
	return (value.Op == evm.Result || value.Op == evm.Choice && !f.hasAmount(value)) && t.isAnswerAbout(f, value, sender)
}

// listThatSwapsAmount returns the test of a list whose members are debited something other than the amount.
func (t *token) listThatSwapsAmount(f *flow, move *evm.Write) (test, bool) {
	var reasons []literal
	if !f.hasAmount(move.Value) && !move.Value.From(evm.FromClock) && trendOf(move) != raised {
		reasons = enclosingTests(&move.Event)
	}
	if _, taken := move.Change(); taken != nil && taken.Bare().Op == evm.Choice {
		choice := taken.Bare()
		for side, arm := range choice.Args {
			if reason := literalOf(choice.Detail); !f.hasAmount(arm) && !arm.Is(0) {
				reasons = append(reasons, literal{reason.value, reason.holds == (side == 0)})
			}
		}
	}
	for _, reason := range reasons {
		if found := t.classify(f, reason); found.kind == listed && found.party == sender {
			return found, true
		}
	}
	return test{}, false
}
