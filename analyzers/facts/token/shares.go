package token

import (
	"slices"

	"solward/analyzers/evm"
)

// ScaleWrites returns the writes of transactions to the totals that balances are shares of.
func (t *Token) ScaleWrites() (writes []*evm.Write) {
	if !slices.ContainsFunc(t.Shown, t.DriftsWithTime) && !slices.ContainsFunc(t.Shown, t.IsScaled) {
		return nil
	}
	for _, variable := range t.Variables {
		for _, write := range variable.Writes {
			if t.scales[variable] && write.Entry.Kind == evm.External {
				writes = append(writes, write)
			}
		}
	}
	return writes
}

// FollowsAmount reports whether a write is a transfer's, and is sized by what that moves.
func (t *Token) FollowsAmount(write *evm.Write) bool {
	f := t.FlowOf(write.Entry)
	return f != nil && f.HasAmount(write.Value) && !write.Value.From(evm.FromClock)
}

// IsScaled reports whether a value multiplies or divides a balance by something that all holders share.
func (t *Token) IsScaled(value *evm.Term) bool {
	for part := range value.Parts(evm.FromStorage) {
		if (part.Op == evm.Mul || part.Op == evm.Div) && t.Balances.ReadBy(part) && t.scales.ReadBy(part) {
			return true
		}
	}
	return false
}

// DriftsWithTime reports whether a value multiplies a balance by the time.
func (t *Token) DriftsWithTime(value *evm.Term) bool {
	for part := range value.Parts(evm.FromClock) {
		if part.Op == evm.Mul && t.Balances.ReadBy(part) {
			return true
		}
	}
	return false
}

// ReadsScale reports whether a value is made of the totals by which balanceOf scales every balance.
func (t *Token) ReadsScale(value *evm.Term) bool { return t.scales.ReadBy(value) }
