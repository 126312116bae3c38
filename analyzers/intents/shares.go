package intents

import (
	"fmt"
	"slices"
	"sync"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// movingBalances finds balances that are shares of a total which moves: with each transfer, or by decree.
func (t *token) movingBalances() (found []Evidence) {
	drifts := slices.ContainsFunc(t.shown, t.driftsWithTime)
	if !drifts && !slices.ContainsFunc(t.shown, t.isScaled) {
		return nil
	}
	if drifts {
		shown := &t.Entry(evm.SelectorBalanceOf).Exits[0].Event
		found = append(found, Evidence{Intent: intent.Rebase, Strength: likely, Effect: shown, Message: "Every balance grows or shrinks as time passes"})
	}
	for _, variable := range t.Variables {
		if !t.scales[variable] {
			continue
		}
		isIdle := sync.OnceValue(func() bool { return t.neverMoves(variable) })
		for _, write := range variable.Writes {
			if write.Entry.Kind != evm.External {
				continue
			}
			f := t.flowOf(write.Entry)
			switch {
			case f != nil && f.hasAmount(write.Value) && !write.Value.From(evm.FromClock):
				if !t.supply[variable] && !isIdle() {
					message := fmt.Sprintf("Each transfer changes `%s`, which shares a cut of it among all holders in proportion to their balance", variable.Name())
					found = append(found, Evidence{Intent: intent.Reflection, Strength: firm, Effect: &write.Event, Message: message})
				}
			case t.movesWithABalance(write) || isInitializing(write):
			case f != nil:
				message := fmt.Sprintf("A transfer can change `%s` by a formula, which rescales every balance", variable.Name())
				found = append(found, Evidence{Intent: intent.Rebase, Strength: likely, Effect: &write.Event, Message: message})
			default:
				message := power(&write.Event, "rescale every balance by changing `%s`", variable.Name())
				found = append(found, Evidence{Intent: intent.Rebase, Strength: firm, Effect: &write.Event, Message: message})
			}
		}
	}
	return found
}

// neverMoves reports whether all that transfers take from a total is a fee whose rate is always zero.
func (t *token) neverMoves(total *evm.Variable) bool {
	var cuts []*evm.Term
	for _, write := range total.Writes {
		if _, cut := write.Change(); write.Entry == t.flows[0].Entry {
			cuts = append(cuts, cut)
		}
	}
	return len(cuts) > 0 && !slices.Contains(cuts, nil) && t.areAlwaysZero(cuts)
}

// isScaled reports whether a value multiplies or divides a balance by something that all holders share.
func (t *token) isScaled(value *evm.Term) bool {
	for part := range value.Parts(evm.FromStorage) {
		if (part.Op == evm.Mul || part.Op == evm.Div) && t.balances.readBy(part) && t.scales.readBy(part) {
			return true
		}
	}
	return false
}

// driftsWithTime reports whether a value multiplies a balance by the time.
func (t *token) driftsWithTime(value *evm.Term) bool {
	for part := range value.Parts(evm.FromClock) {
		if part.Op == evm.Mul && t.balances.readBy(part) {
			return true
		}
	}
	return false
}

// movesWithABalance recognises minting, burning and donating, which change a total by what they add to or take from one account.
func (t *token) movesWithABalance(write *evm.Write) bool {
	if write.Value.From(evm.FromClock) {
		return false
	}
	movesBalance := len(alongside(&write.Event, func(other *evm.Write) bool { return t.balances[other.Variable] })) > 0
	return movesBalance && (trendOf(write) != replaced || t.flowOf(write.Entry) == nil && write.Entry.Access() != evm.Admin) && !isProportional(write)
}

// isProportional reports whether a write changes a total by a fraction of itself.
func isProportional(write *evm.Write) bool {
	added, subtracted := write.Change()
	if added == nil {
		added = subtracted
	}
	return added != nil && !added.From(evm.FromInput) && added.Bare().Op == evm.Div && added.Bare().Args[1].Op == evm.Const && added.Reads(write.Variable)
}
