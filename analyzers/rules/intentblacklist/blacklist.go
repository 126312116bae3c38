package intentblacklist

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

func (t detector) findBlacklists() (found []rule.Candidate) {
	for _, r := range t.Refusals {
		switch r.Cause.Kind {
		case token.Listed:
			found = append(found, t.barringList(r))
		case token.Unlisted:
			if setters := t.Setters(r.Cause.Variable); len(setters) > 0 && !r.IsConditional() {
				setter := &setters[0].Event
				message := t.Power(setter, "bar any account from transfers by leaving it out of `%s`", r.Cause.Variable.Name())
				found = append(found, rule.Candidate{Kind: "allowlist", Strength: rule.Arguable, Event: r.Check, Cause: setter, Message: message})
			}
		case token.Delegated:
			found = append(found, decidedOutside(r.Check))
		}
	}
	for _, move := range t.Dictated() {
		message := "Each transfer lets another contract set the sender's balance, so whoever controls that contract can bar any account"
		found = append(found, rule.Candidate{Kind: "outside", Strength: rule.Likely, Event: &move.Event, Message: message})
	}
	return slices.Concat(found, t.gatekeepers(), t.penalties())
}

func (t detector) penalties() (found []rule.Candidate) {
	for _, ledger := range t.Ledgers() {
		for _, penalty := range ledger.Penalties() {
			setter := &t.Setters(penalty.Record)[0].Event
			message := t.Power(setter, "make any account's transfers fail or lose its tokens by entering it in `%s`", penalty.Record.Name())
			found = append(found, rule.Candidate{Kind: "penalty", Strength: rule.Likely, Event: &penalty.Move.Event, Cause: setter, Message: message})
		}
	}
	return found
}

func (t detector) barringList(r token.Refusal) rule.Candidate {
	found, name := rule.Candidate{Kind: "list", Strength: rule.Textbook, Event: r.Check}, r.Cause.Variable.Name()
	if !slices.Contains(r.Own, r.Cause) {
		found.Strength = rule.Arguable
	}
	for _, write := range t.Setters(r.Cause.Variable) {
		if !write.Value.Is(0) {
			found.Cause = &write.Event
			found.Message = t.Power(found.Cause, "bar any account from transfers by entering it in `%s`", name)
			return found
		}
	}
	if marking := t.Marking(r.Cause.Variable); marking != nil {
		found.Cause, found.Message = &marking.Event, fmt.Sprintf("A transfer can enter an account in `%s`, which bars it from later transfers", name)
		found.Strength = rule.Arguable
		return found
	}
	found.Strength, found.Message = rule.Doubtful, fmt.Sprintf("The accounts in `%s` are barred from transfers", name)
	return found
}

// gatekeepers finds the calls that tell another contract of a transfer, and let that contract revert it.
func (t detector) gatekeepers() (found []rule.Candidate) {
	for _, f := range t.Flows {
		for _, call := range f.Calls {
			if (!call.ResultUsed || t.AsksAbout(f, call, token.Recipient)) && t.AsksAbout(f, call, token.Sender) && t.describesTransfer(f, call) && facts.MustSucceed(call) {
				found = append(found, decidedOutside(&call.Event))
			}
		}
	}
	return found
}

func decidedOutside(check *evm.Event) rule.Candidate {
	return rule.Candidate{Kind: "outside", Strength: rule.Arguable, Event: check, Message: "Another contract decides which accounts may transfer"}
}

// describesTransfer tells a hook from bookkeeping about one account.
func (t detector) describesTransfer(f *token.Flow, call *evm.Call) bool {
	return call.IsStatic() || call.Selector == standards.TransferFromSelector || t.AsksAbout(f, call, token.Recipient) && slices.ContainsFunc(facts.Words(call), f.HasAmount)
}
