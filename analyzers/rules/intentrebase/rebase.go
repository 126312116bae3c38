package intentrebase

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

func (t detector) findRebases() (found []rule.Candidate) {
	if slices.ContainsFunc(t.Shown, t.DriftsWithTime) {
		shown := &t.Entry(standards.BalanceOfSelector).Exits[0].Event
		found = append(found, rule.Candidate{Kind: "drift", Strength: rule.Arguable, Event: shown, Message: "Every balance grows or shrinks as time passes"})
	}
	for _, write := range t.ScaleWrites() {
		switch {
		case t.FollowsAmount(write) || t.movesWithABalance(write) || t.RunsOnce(&write.Event) != "":
		case t.FlowOf(write.Entry) != nil:
			message := facts.Sentence("A transfer can change %s by a formula, which rescales every balance", write)
			found = append(found, rule.Candidate{Kind: "formula", Strength: rule.Arguable, Event: &write.Event, Message: message})
		default:
			message := t.Power(&write.Event, "rescale every balance by changing `%s`", write.Name())
			found = append(found, rule.Candidate{Kind: "decree", Strength: rule.Textbook, Event: &write.Event, Message: message})
		}
	}
	return found
}

// movesWithABalance recognises minting, burning and donating, which change a total by what they add to or take from one account.
func (t detector) movesWithABalance(write *evm.Write) bool {
	if write.Value.From(evm.FromClock) {
		return false
	}
	movesBalance := len(facts.Alongside(&write.Event, func(other *evm.Write) bool { return t.Balances[other.Variable] })) > 0
	return movesBalance && (facts.TrendOf(write) != facts.Replaced || t.FlowOf(write.Entry) == nil && t.EntryAccess(write.Entry) != facts.Admin) && !isProportional(write)
}

// isProportional reports whether a write changes a total by a fraction of itself.
func isProportional(write *evm.Write) bool {
	added, subtracted := write.Change()
	if added == nil {
		added = subtracted
	}
	return added != nil && !added.From(evm.FromInput) && added.Bare().Op == evm.Div && added.Bare().Args[1].Op == evm.Const && added.Reads(write.Variable)
}
