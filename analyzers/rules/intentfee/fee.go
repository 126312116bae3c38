package intentfee

import (
	"math"
	"slices"
	"strconv"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

// fees finds the rates that someone can change and that decide how much of a transfer arrives.
func (t detector) fees() (found []rule.Candidate) {
	seen := facts.Variables{}
	for _, f := range t.Flows {
		for _, each := range t.Rates(f) {
			if each.Variable == nil {
				found = append(found, rule.Candidate{Kind: "outside", Strength: rule.Arguable, Event: &facts.CallsBehind(each.Factor)[0].Event, Message: "Another contract sets the transfer fee"})
				continue
			}
			for _, source := range t.Sources(each.Variable) {
				if !seen[source] {
					seen[source] = true
					found = append(found, t.feeSetters(each, source)...)
				}
			}
		}
	}
	return found
}

func (t detector) feeSetters(fee token.Rate, source *evm.Variable) (found []rule.Candidate) {
	if fee.Factor != fee.Scale && fee.Scale.Reads(source) {
		// A rate that is worked out from its own divisor stays the same share.
		return nil
	}
	for _, setter := range t.Setters(source) {
		if setter.Value.From(evm.FromClock) || setter.Value.Is(0) || setter.Value.From(evm.FromInput) && t.RunsOnce(&setter.Event) != "" {
			continue
		}
		candidate := rule.Candidate{Kind: "capped", Strength: rule.Textbook, Event: lastRead(fee.Variable, fee.Move), Cause: &setter.Event}
		name := source.Name()
		switch share, bounded := t.highestShare(fee, setter); {
		case !setter.Value.From(evm.FromInput):
			candidate.Strength = rule.Arguable
			candidate.Message = t.Power(candidate.Cause, "switch the transfer fee `%s` to a preset rate", name)
		case fee.Factor == fee.Scale:
			candidate.Strength = rule.Arguable
			candidate.Message = t.Power(candidate.Cause, "change the transfer fee by setting its divisor `%s`", name)
		case share == 0:
			continue
		case share < 1:
			candidate.Message = t.Power(candidate.Cause, "set the transfer fee `%s` to at most %s%%", name, strconv.FormatFloat(100*share, 'g', 3, 64))
		case bounded && (math.IsInf(share, 1) || fee.IsSecond), fee.IsSecond && fee.SetsScale(setter):
			candidate.Message = t.Power(candidate.Cause, "change the transfer fee `%s` up to a limit", name)
		default:
			candidate.Kind, candidate.Severity = "uncapped", diag.Warning
			candidate.Message = t.Power(candidate.Cause, "raise the transfer fee to 100%% by setting `%s`", name)
		}
		found = append(found, candidate)
	}
	return found
}

// highestShare returns the most of the amount that a setter's rate can take, which is infinite if it is not known.
// Bounded is true if a check limits the rate.
func (t detector) highestShare(r token.Rate, setter *evm.Write) (share float64, bounded bool) {
	checked := t.BoundsAt(&setter.Event).Orderings
	ceiling, bounded := t.BoundsAt(&setter.Event).Ceiling(setter.Value)
	if atUse, capped := t.BoundsAt(&r.Move.Event).Ceiling(r.Factor); capped && !math.IsInf(atUse, 1) && r.Factor != r.Scale {
		ceiling, bounded = min(ceiling, atUse), true
	}
	if ceiling == 0 {
		return 0, true
	}
	if r.Scale == nil {
		return math.Inf(1), bounded
	}
	scale, isFixed := facts.FixedNumber(r.Scale)
	isDivisor := func(value *evm.Term) bool {
		return !isFixed && value == r.Scale.Bare() || slices.ContainsFunc(setter.Entry.Writes, func(write *evm.Write) bool {
			return write.Value.Bare() == value && value.Op == evm.Input && r.Move.Value.Reads(write.Variable)
		})
	}
	for _, order := range checked {
		fraction, isRelative := token.FractionOf(order.High, isDivisor)
		if isRelative && facts.IsSummand(setter.Value.Bare(), order.Low) && (fraction < 1 || !isFixed) {
			return fraction, true
		}
	}
	if isFixed {
		return ceiling / scale, bounded
	}
	return math.Inf(1), bounded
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
