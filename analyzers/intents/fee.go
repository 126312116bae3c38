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
					rates = append(rates, rate{arg, scale, nil, move})
				}
				for place := range arg.Places() {
					rates = append(rates, rate{arg, scale, place.Variable, move})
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
	for _, setter := range t.setters(source) {
		if setter.Value.From(evm.FromClock) || setter.Value.Is(0) {
			continue
		}
		evidence := Evidence{Intent: intent.Fee, Strength: firm, Effect: lastRead(fee.variable, fee.move), Setter: &setter.Event}
		name := source.Name()
		ceiling, bounded := ceilingOf(setter.Value, orderingsAround(&setter.Event), 0)
		if atUse, capped := ceilingOf(fee.factor, orderingsAround(&fee.move.Event), 0); capped && !math.IsInf(atUse, 1) && fee.factor != fee.scale {
			ceiling, bounded = min(ceiling, atUse), true
		}
		scale, scaled := 0.0, false
		if fee.scale != nil && fee.scale != fee.factor {
			scale, scaled = fixedValue(fee.scale)
		}
		switch share := ceiling / scale; {
		case !setter.Value.From(evm.FromInput):
			evidence.Strength = likely
			evidence.Message = power(evidence.Setter, "switch the transfer fee `%s` to a preset rate", name)
		case fee.factor == fee.scale:
			evidence.Strength = likely
			evidence.Message = power(evidence.Setter, "change the transfer fee by setting its divisor `%s`", name)
		case ceiling == 0:
			continue
		case scaled && share < 1:
			evidence.Message = power(evidence.Setter, "set the transfer fee `%s` to at most %s%%", name, strconv.FormatFloat(100*share, 'g', 3, 64))
		case bounded && (!scaled || math.IsInf(ceiling, 1)):
			evidence.Message = power(evidence.Setter, "change the transfer fee `%s` up to a limit", name)
		default:
			evidence.Uncapped = true
			evidence.Message = power(evidence.Setter, "raise the transfer fee `%s` to 100%%", name)
		}
		found = append(found, evidence)
	}
	return found
}

// ceilingOf returns the most that a rate can be. Bounded is true if a check limits it, even one whose number is not known.
func ceilingOf(value *evm.Term, checked []ordering, depth int) (ceiling float64, bounded bool) {
	const deepest = 8
	ceiling = math.Inf(1)
	if value.Bits <= 16 {
		ceiling = math.Exp2(float64(value.Bits)) - 1
	}
	if number, ok := fixedValue(value); ok {
		return number, true
	}
	value = value.Bare()
	for _, order := range checked {
		if !isSummand(value, order.low, 0) || order.high.From(evm.FromInput) || order.high.Contains(value) || isTypeLimit(order.high) {
			continue
		}
		bounded = true
		if number, ok := fixedValue(order.high); ok {
			ceiling = min(ceiling, number)
		}
	}
	if bounded || depth == deepest {
		return ceiling, bounded
	}
	switch value.Op {
	case evm.Stored:
		// A sibling in a sum of rates is judged by its own setter.
		return ceiling, depth > 0
	case evm.Add, evm.Mul, evm.Choice:
		left, leftBounded := ceilingOf(value.Args[0], checked, depth+1)
		right, rightBounded := ceilingOf(value.Args[1], checked, depth+1)
		combined := map[evm.Op]float64{evm.Add: left + right, evm.Mul: left * right, evm.Choice: max(left, right)}[value.Op]
		return min(ceiling, combined), leftBounded && rightBounded || isMinimum(value)
	}
	return ceiling, false
}

// isMinimum matches a choice between the two sides of a comparison, as in "x > limit ? limit : x".
func isMinimum(value *evm.Term) bool {
	if value.Op != evm.Choice {
		return false
	}
	order, ok := literalOf(value.Detail).ordering()
	return ok && order.low == value.Args[0].Bare() && order.high == value.Args[1].Bare()
}

// isSummand reports whether a value is the total, or one of the terms that add up to it.
func isSummand(value, total *evm.Term, depth int) bool {
	const deepest = 12
	if total = total.Bare(); total == value {
		return true
	}
	isSum := total.Op == evm.Add || total.Op == evm.Mul && total.Args[1].Op == evm.Const
	return isSum && depth < deepest && (isSummand(value, total.Args[0], depth+1) || isSummand(value, total.Args[1], depth+1))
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
