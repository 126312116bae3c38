package intents

import (
	"solward/analyzers/evm"
	"solward/models/intent"
)

// tamperings finds transfers that take the sender's balance from another contract.
func (t *token) tamperings() (found []Evidence) {
	for _, f := range t.flows {
		for _, move := range t.moves(f, sender) {
			if t.isDictated(f, move) {
				const cause = "Each transfer lets another contract set the sender's balance, so whoever controls that contract can "
				found = append(found,
					Evidence{Intent: intent.Blacklist, Strength: strong, Effect: &move.Event, Message: cause + "bar any account"},
					Evidence{Intent: intent.Mint, Strength: strong, Effect: &move.Event, Uncapped: true, Message: cause + "create any number of tokens"})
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
