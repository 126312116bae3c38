package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// A Rate is a variable by which a transfer multiplies the amount.
type Rate struct {
	// Factor is the whole multiplier, which may add up several variables. Scale divides the product, and may be nil.
	Factor, Scale *evm.Term
	// Variable is nil for a rate that another contract gives.
	Variable *evm.Variable
	Move     *evm.Write
	// IsSecond is set for a multiplier or a weight, which applies on top of another rate.
	IsSecond bool
}

// isRate reports whether a variable decides how much of a transfer arrives.
func (t *Token) isRate(variable *evm.Variable) bool {
	return slices.ContainsFunc(t.Rates(t.Flows[0]), func(each Rate) bool {
		return each.Variable != nil && slices.Contains(t.Sources(each.Variable), variable)
	})
}

func (t *Token) Rates(f *Flow) (rates []Rate) {
	type visit struct{ value, scale *evm.Term }
	seen := map[visit]bool{}
	var walk func(value, scale *evm.Term, move *evm.Write)
	walk = func(value, scale *evm.Term, move *evm.Write) {
		if !f.HasAmount(value) || seen[visit{value, scale}] {
			return
		}
		seen[visit{value, scale}] = true
		if value.Op == evm.Div {
			if scale = value.Args[1]; f.HasAmount(scale) || t.scales.ReadBy(scale) {
				// This converts between a reflecting token's units, and its divisor holds no fee.
				walk(value.Args[0], nil, move)
				return
			}
		}
		for _, arg := range value.Args {
			switch {
			case t.scales.ReadBy(arg) && value.Op == evm.Mul && !isInTokens(f, arg, 0) && !f.HasAmount(arg):
			case f.HasAmount(arg):
				walk(arg, scale, move)
			case value.Op == evm.Mul || value.Op == evm.Div:
				if value.Op == evm.Mul && isOutsideSetting(arg) && scale != nil && !t.scales.ReadBy(arg) && !slices.ContainsFunc(t.Shown, isOutsideSetting) {
					rates = append(rates, Rate{arg, scale, nil, move, false})
				}
				isSecond := arg.From(evm.FromStorage) && !t.scales.ReadBy(value) && scalesAFee(f, value)
				for place := range arg.Places() {
					rates = append(rates, Rate{arg, scale, place.Variable, move, isSecond})
				}
			}
		}
	}
	for _, move := range slices.Concat(t.moves(f, Recipient), t.moves(f, Sender)) {
		walk(move.Value, nil, move)
	}
	return slices.DeleteFunc(rates, func(each Rate) bool {
		return t.scales[each.Variable] || t.Supply[each.Variable] || t.Balances[each.Variable]
	})
}

// Sources returns a variable and all those that a transfer copies into it, as when it picks the rate for a sale.
func (t *Token) Sources(variable *evm.Variable) []*evm.Variable {
	all := []*evm.Variable{variable}
	for next := 0; next < len(all); next++ {
		for _, write := range all[next].Writes {
			if f := t.FlowOf(write.Entry); f == nil || f.HasAmount(write.Value) {
				continue
			}
			for place := range write.Value.Places() {
				if !slices.Contains(all, place.Variable) && !t.Supply[place.Variable] && !t.scales[place.Variable] {
					all = append(all, place.Variable)
				}
			}
		}
	}
	return all
}

// SetsScale reports whether a setter's call also changes the divisor.
func (r Rate) SetsScale(setter *evm.Write) bool {
	return slices.ContainsFunc(setter.Entry.Writes, func(write *evm.Write) bool { return r.Scale.Reads(write.Variable) })
}

// scalesAFee reports whether a product multiplies a part of the amount, or two rates with each other.
func scalesAFee(f *Flow, product *evm.Term) bool {
	for part := range product.Parts(evm.FromInput | evm.FromStorage) {
		isRates := part.Op == evm.Mul && !f.HasAmount(part) && part.Args[1].Op != evm.Const
		if isRates || part != product && part.Op == evm.Mul && f.HasAmount(part) && slices.ContainsFunc(part.Args, func(arg *evm.Term) bool { return arg.Bare().Op == evm.Input }) {
			return true
		}
	}
	return false
}

// FractionOf returns the constant that a value multiplies a whole by.
func FractionOf(value *evm.Term, isWhole func(*evm.Term) bool) (float64, bool) {
	value = value.Bare()
	if value.Op != evm.Div && value.Op != evm.Mul {
		return 1, isWhole(value)
	}
	number, isFixed := facts.FixedNumber(value.Args[1])
	fraction, found := FractionOf(value.Args[0], isWhole)
	if value.Op == evm.Div {
		number = 1 / number
	}
	return fraction * number, isFixed && found
}
