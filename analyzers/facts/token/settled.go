package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// settledIn returns what is known of every transfer: it has two parties and an amount, and fixed values are as deployed.
func (t *Token) settledIn(f *Flow) func(*evm.Term) (holds, known bool) {
	return func(value *evm.Term) (holds, known bool) {
		if value.Op == evm.Input && f.party(value) != Nobody || value.Op != evm.Choice && isInTokens(f, value, 0) {
			return true, true
		}
		if value.Op == evm.Stored && len(value.Place.Keys) == 0 && t.isClosed {
			return lastingTruth(value.Place.Variable)
		}
		return !value.Is(0), value.Op == evm.Const
	}
}

// lastingTruth tells whether a variable starts other than zero, if no function can change that.
func lastingTruth(variable *evm.Variable) (holds, known bool) {
	for _, write := range variable.Writes {
		isAlways := write.Entry.Kind == evm.Constructor && len(facts.EnclosingTests(&write.Event)) == 0
		if write.Value.Op != evm.Const || !isAlways && write.Value.Is(0) == holds {
			return false, false
		}
		holds = !write.Value.Is(0)
	}
	return holds, true
}

// showsEveryWrite reports whether all writes to each variable are known. An abstract contract leaves some to its heirs,
// and assembly can overwrite several packed variables at once.
func showsEveryWrite(contract *evm.Contract) bool {
	if first := contract.Entries[0]; first.Kind != evm.Constructor || len(first.Exits) == 0 || contract.Definition == nil || contract.Definition.Abstract {
		return false
	}
	packed := map[*evm.Term]bool{}
	for _, variable := range contract.Variables {
		for _, read := range variable.Reads {
			packed[read.Address] = packed[read.Address] || read.Offset > 0 && len(read.Keys) == 0
		}
	}
	const wordBits = 256
	overwrites := func(write *evm.Write) bool { return write.Bits == wordBits && packed[write.Address] }
	return !slices.ContainsFunc(contract.Entries, func(entry *evm.Entry) bool {
		return entry.Err != nil || slices.ContainsFunc(entry.Calls, (*evm.Call).IsDelegate) || slices.ContainsFunc(entry.Writes, overwrites)
	})
}

// AreAlwaysZero reports whether each value is a product with a rate that nothing ever raises above zero.
func (t *Token) AreAlwaysZero(values []*evm.Term) bool {
	if !t.isClosed {
		return false
	}
	raised := facts.Variables{}
	for before := -1; before < len(raised); {
		before = len(raised)
		zero := zeros{t, raised, map[*evm.Term]bool{}}
		for _, variable := range t.Variables {
			if !raised[variable] && slices.ContainsFunc(variable.Writes, zero.raises) {
				raised[variable] = true
			}
		}
	}
	zero := zeros{t, raised, map[*evm.Term]bool{}}
	return !slices.ContainsFunc(values, func(value *evm.Term) bool { return !zero.is(value) })
}

// zeros works out which values are zero while all variables but the raised ones are.
type zeros struct {
	token  *Token
	raised facts.Variables
	known  map[*evm.Term]bool
}

func (z zeros) raises(write *evm.Write) bool {
	if z.is(write.Value) {
		return false
	}
	if write.Value.Bare().Op != evm.Input {
		return true
	}
	ceiling, _ := z.token.BoundsAt(&write.Event).Ceiling(write.Value)
	return ceiling > 0
}

func (z zeros) is(value *evm.Term) bool {
	value = value.Bare()
	isZero, met := z.known[value]
	switch {
	case met:
	case value.Op == evm.Stored:
		isZero = !z.raised[value.Place.Variable]
	case value.Op == evm.Mul:
		isZero = z.is(value.Args[0]) || z.is(value.Args[1])
	case value.Op == evm.Div || value.Op == evm.Sub:
		isZero = z.is(value.Args[0])
	case value.Op == evm.Add || value.Op == evm.Choice:
		isZero = z.is(value.Args[0]) && z.is(value.Args[1])
	default:
		isZero = value.Is(0)
	}
	z.known[value] = isZero
	return isZero
}
