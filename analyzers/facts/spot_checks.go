package facts

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// Checked returns why the prices cannot be far off, if the entry point holds them against one that no trade moves.
func (s *Spot) Checked() Reason {
	if s.checked == nil {
		s.checked = new(s.findCheck())
	}
	return *s.checked
}

func (s *Spot) findCheck() Reason {
	if average := first(s.entry.Calls, func(call *evm.Call) bool { return Does(call, standards.AveragePrice) }); average != nil {
		return Because("the pool's average is read too, in %s", average)
	}
	references := TraceOfResults(func(call *evm.Call) bool { return IsReference(call) || AsksUnknown(call) && !s.HasReading(call.Data) })
	// What the caller's amount is worth may be held against a cap, which is no price.
	stated := NewTrace(evm.FromInput|evm.FromCallValue, func(part *evm.Term) bool { return part.Op == evm.Input || part.Op == evm.CallValue })
	for _, each := range Comparisons(s.entry) {
		if !s.IsIn(each.Test) || s.ReadsPosition(each.Test) {
			continue
		}
		for _, contrast := range contrastsIn(each.Test) {
			for i, price := range contrast.Args {
				other := contrast.Args[1-i]
				if !s.IsIn(price) || s.IsIn(other) || stated.Reaches(price) && !stated.Reaches(other) {
					continue
				}
				if reference := references.Origin(other); reference != nil {
					return Because("the price is compared with the answer of %s", reference.Call)
				}
				// A bare cap leaves room below it. A stored price comes with a margin, or in a distance.
				isCap := contrast == each.Test && other.Bare().Op == evm.Stored
				if places := PlacesIn(other); len(places) > 0 && !isCap && !IsQuotient(contrast) && each.IsEnforced() {
					return Because("the price must stay near %s", places[0])
				}
			}
		}
	}
	return ""
}

// contrastsIn returns a comparison, and the differences and the ratios that it compares.
func contrastsIn(test *evm.Term) []*evm.Term {
	contrasts := []*evm.Term{test}
	for _, side := range test.Args {
		if ratio := Plain(side); IsQuotient(ratio) {
			contrasts = append(contrasts, ratio)
		}
		for _, factor := range Factors(side) {
			if factor.Op == evm.Sub {
				contrasts = append(contrasts, factor.Term)
			}
		}
	}
	return contrasts
}

// ReadsPosition reports whether a value depends on what some account has put in or owes, here or in another contract.
func (s *Spot) ReadsPosition(value *evm.Term) bool {
	return HasPlace(value, func(place *evm.Place) bool { return len(place.Keys) > 0 && s.contract.IsOpen(place.Variable) }) ||
		slices.ContainsFunc(CallsBehind(value), func(call *evm.Call) bool {
			return Does(call, standards.Holdings) && !slices.Contains(s.readings, call) && Argument(call, standards.Account).From(evm.FromCaller|evm.FromInput)
		})
}
