package intents

import (
	"math"
	"slices"
	"strconv"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// A rate is a variable by which a transfer multiplies the amount.
type rate struct {
	// factor is the whole multiplier, which may add up several variables. Scale divides the product, and may be nil.
	factor, scale *evm.Term
	// variable is nil for a rate that another contract gives.
	variable *evm.Variable
	move     *evm.Write
	// isSecond is set for a multiplier or a weight, which applies on top of another rate.
	isSecond bool
}

// fees finds the rates that someone can change and that decide how much of a transfer arrives.
func (t *token) fees() (found []Evidence) {
	seen := variables{}
	for _, f := range t.flows {
		for _, each := range t.rates(f) {
			if each.variable == nil {
				found = append(found, Evidence{Intent: intent.Fee, Strength: likely, Effect: &callsBehind(each.factor)[0].Event, Message: "Another contract sets the transfer fee"})
				continue
			}
			for _, source := range t.sources(each.variable) {
				if !seen[source] {
					seen[source] = true
					found = append(found, t.feeSetters(each, source)...)
				}
			}
		}
	}
	return found
}

// isRate reports whether a variable decides how much of a transfer arrives.
func (t *token) isRate(variable *evm.Variable) bool {
	return slices.ContainsFunc(t.rates(t.flows[0]), func(each rate) bool {
		return each.variable != nil && slices.Contains(t.sources(each.variable), variable)
	})
}

func (t *token) rates(f *flow) (rates []rate) {
	type visit struct{ value, scale *evm.Term }
	seen := map[visit]bool{}
	var walk func(value, scale *evm.Term, move *evm.Write)
	walk = func(value, scale *evm.Term, move *evm.Write) {
		if !f.hasAmount(value) || seen[visit{value, scale}] {
			return
		}
		seen[visit{value, scale}] = true
		if value.Op == evm.Div {
			if scale = value.Args[1]; f.hasAmount(scale) || t.scales.readBy(scale) {
				// This converts between a reflecting token's units, and its divisor holds no fee.
				walk(value.Args[0], nil, move)
				return
			}
		}
		for _, arg := range value.Args {
			switch {
			case t.scales.readBy(arg) && value.Op == evm.Mul && !isInTokens(f, arg, 0) && !f.hasAmount(arg):
			case f.hasAmount(arg):
				walk(arg, scale, move)
			case value.Op == evm.Mul || value.Op == evm.Div:
				if value.Op == evm.Mul && isOutsideSetting(arg) && scale != nil && !t.scales.readBy(arg) && !slices.ContainsFunc(t.shown, isOutsideSetting) {
					rates = append(rates, rate{arg, scale, nil, move, false})
				}
				isSecond := arg.From(evm.FromStorage) && !t.scales.readBy(value) && scalesAFee(f, value)
				for place := range arg.Places() {
					rates = append(rates, rate{arg, scale, place.Variable, move, isSecond})
				}
			}
		}
	}
	for _, move := range slices.Concat(t.moves(f, recipient), t.moves(f, sender)) {
		walk(move.Value, nil, move)
	}
	return slices.DeleteFunc(rates, func(each rate) bool {
		return t.scales[each.variable] || t.supply[each.variable] || t.balances[each.variable]
	})
}

// sources returns a variable and all those that a transfer copies into it, as when it picks the rate for a sale.
func (t *token) sources(variable *evm.Variable) []*evm.Variable {
	all := []*evm.Variable{variable}
	for next := 0; next < len(all); next++ {
		for _, write := range all[next].Writes {
			if f := t.flowOf(write.Entry); f == nil || f.hasAmount(write.Value) {
				continue
			}
			for place := range write.Value.Places() {
				if !slices.Contains(all, place.Variable) && !t.supply[place.Variable] && !t.scales[place.Variable] {
					all = append(all, place.Variable)
				}
			}
		}
	}
	return all
}

func (t *token) feeSetters(fee rate, source *evm.Variable) (found []Evidence) {
	if fee.factor != fee.scale && fee.scale.Reads(source) {
		// A rate that is worked out from its own divisor stays the same share.
		return nil
	}
	for _, setter := range t.setters(source) {
		if setter.Value.From(evm.FromClock) || setter.Value.Is(0) || setter.Value.From(evm.FromInput) && isInitializing(setter) {
			continue
		}
		evidence := Evidence{Intent: intent.Fee, Strength: firm, Effect: lastRead(fee.variable, fee.move), Setter: &setter.Event}
		name := source.Name()
		switch share, bounded := fee.highestShare(setter); {
		case !setter.Value.From(evm.FromInput):
			evidence.Strength = likely
			evidence.Message = power(evidence.Setter, "switch the transfer fee `%s` to a preset rate", name)
		case fee.factor == fee.scale:
			evidence.Strength = likely
			evidence.Message = power(evidence.Setter, "change the transfer fee by setting its divisor `%s`", name)
		case share == 0:
			continue
		case share < 1:
			evidence.Message = power(evidence.Setter, "set the transfer fee `%s` to at most %s%%", name, strconv.FormatFloat(100*share, 'g', 3, 64))
		case bounded && (math.IsInf(share, 1) || fee.isSecond), fee.isSecond && fee.setsScale(setter):
			evidence.Message = power(evidence.Setter, "change the transfer fee `%s` up to a limit", name)
		default:
			evidence.Uncapped = true
			evidence.Message = power(evidence.Setter, "raise the transfer fee to 100%% by setting `%s`", name)
		}
		found = append(found, evidence)
	}
	return found
}

// highestShare returns the most of the amount that a setter's rate can take, which is infinite if it is not known.
// Bounded is true if a check limits the rate.
func (r rate) highestShare(setter *evm.Write) (share float64, bounded bool) {
	checked := orderingsAround(&setter.Event)
	ceiling, bounded := ceilingOf(setter.Value, checked, 0)
	if atUse, capped := ceilingOf(r.factor, orderingsAround(&r.move.Event), 0); capped && !math.IsInf(atUse, 1) && r.factor != r.scale {
		ceiling, bounded = min(ceiling, atUse), true
	}
	if ceiling == 0 {
		return 0, true
	}
	if r.scale == nil {
		return math.Inf(1), bounded
	}
	scale, isFixed := fixedValue(r.scale)
	isDivisor := func(value *evm.Term) bool {
		return !isFixed && value == r.scale.Bare() || slices.ContainsFunc(setter.Entry.Writes, func(write *evm.Write) bool {
			return write.Value.Bare() == value && value.Op == evm.Input && r.move.Value.Reads(write.Variable)
		})
	}
	for _, order := range checked {
		fraction, isRelative := fractionOf(order.high, isDivisor)
		if isRelative && isSummand(setter.Value.Bare(), order.low, 0) && (fraction < 1 || !isFixed) {
			return fraction, true
		}
	}
	if isFixed {
		return ceiling / scale, bounded
	}
	return math.Inf(1), bounded
}

// setsScale reports whether a setter's call also changes the divisor.
func (r rate) setsScale(setter *evm.Write) bool {
	return slices.ContainsFunc(setter.Entry.Writes, func(write *evm.Write) bool { return r.scale.Reads(write.Variable) })
}

// scalesAFee reports whether a product multiplies a part of the amount, or two rates with each other.
func scalesAFee(f *flow, product *evm.Term) bool {
	for part := range product.Parts(evm.FromInput | evm.FromStorage) {
		isRates := part.Op == evm.Mul && !f.hasAmount(part) && part.Args[1].Op != evm.Const
		if isRates || part != product && part.Op == evm.Mul && f.hasAmount(part) && slices.ContainsFunc(part.Args, func(arg *evm.Term) bool { return arg.Bare().Op == evm.Input }) {
			return true
		}
	}
	return false
}

// lastRead returns where a variable is last read before a write, or else the write itself.
func lastRead(variable *evm.Variable, write *evm.Write) *evm.Event {
	for _, read := range slices.Backward(write.Entry.Reads) {
		if read.Variable == variable && read.Precedes(&write.Event) {
			return &read.Event
		}
	}
	return &write.Event
}
