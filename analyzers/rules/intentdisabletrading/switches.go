package intentdisabletrading

import (
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

func (t detector) findSwitches() (found []rule.Candidate) {
	for _, r := range t.Refusals {
		if r.Cause.Kind == token.Switched && !t.StopsOnlySales(r) {
			found = append(found, t.tradingSwitch(r))
		}
	}
	return found
}

func (t detector) tradingSwitch(r token.Refusal) rule.Candidate {
	found, name := rule.Candidate{Kind: "switch", Strength: rule.Textbook, Event: r.Check}, r.Cause.Variable.Name()
	if closer := t.Closer(r.Cause); closer != nil {
		found.Cause = &closer.Event
		found.Message = t.Power(found.Cause, "stop trading at any time by setting `%s`", closer.Name())
		return found
	}
	found.Kind, found.Strength = "launch", rule.Likely
	found.Cause = &t.Setters(r.Cause.Variable)[0].Event
	found.Message = t.Power(found.Cause, "keep trading closed until it sets `%s`", name) + ", and cannot close it again"
	return found
}
