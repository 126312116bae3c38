package facts

import (
	"slices"

	"solward/analyzers/evm"
)

// Inflows returns what a value is directly made of: its operands, its next value in a loop, or what a view was asked.
func Inflows(value *evm.Term) []*evm.Term {
	switch {
	case value.Op == evm.Carried && value.Detail != nil:
		return append(slices.Clip(value.Args), value.Detail)
	case value.Op == evm.Result && IsView(value.Call):
		return []*evm.Term{value.Call.Data}
	}
	return value.Args
}

// A Trace follows some values into those that are computed from them. It remembers its answers, so asking about all
// that an entry point does takes one pass over its terms.
type Trace struct {
	sources  evm.Sources
	isOrigin func(*evm.Term) bool
	origins  map[*evm.Term]*evm.Term
}

// NewTrace follows the values that match, all of which come from one of the sources.
func NewTrace(sources evm.Sources, isOrigin func(*evm.Term) bool) *Trace {
	// A view's answer and a loop's variable do not show the sources of what went into them.
	return &Trace{sources | evm.FromCall | evm.FromLoop, isOrigin, map[*evm.Term]*evm.Term{}}
}

// TraceOf follows one value.
func TraceOf(value *evm.Term) *Trace {
	value = value.Bare()
	return NewTrace(value.Sources, func(part *evm.Term) bool { return part == value || part.Op == evm.Input && isSameAtom(part, value) })
}

// TraceOfResults follows what the calls that match return.
func TraceOfResults(matches func(*evm.Call) bool) *Trace {
	return NewTrace(evm.FromCall, func(part *evm.Term) bool { return part.Op == evm.Result && matches(part.Call) })
}

// Origin returns one of the traced values that flows into a value, or nil.
func (t *Trace) Origin(value *evm.Term) *evm.Term {
	if !value.From(t.sources) {
		return nil
	}
	origin, known := t.origins[value]
	if known {
		return origin
	}
	t.origins[value] = nil
	if t.isOrigin(value) {
		origin = value
	}
	for _, inflow := range Inflows(value) {
		if origin == nil {
			origin = t.Origin(inflow)
		}
	}
	t.origins[value] = origin
	return origin
}

// Reaches reports whether a traced value flows into a value.
func (t *Trace) Reaches(value *evm.Term) bool { return t.Origin(value) != nil }

// A Use is a value that outlasts the call: it is stored, or sent to a function that changes state.
type Use struct {
	*evm.Event
	Value *evm.Term
	// One of Write and Call is set.
	Write *evm.Write
	Call  *evm.Call
}

// Uses returns those of an entry point, its calls first. Of a write that adds or subtracts, the value is the step.
func Uses(entry *evm.Entry) (uses []Use) {
	for _, call := range entry.Calls {
		if IsView(call) {
			continue
		}
		for _, value := range []*evm.Term{call.Value, call.Data} {
			if value.Op != evm.Const {
				uses = append(uses, Use{Event: &call.Event, Value: value, Call: call})
			}
		}
	}
	for _, write := range entry.Writes {
		value := StepOf(write)
		if value == nil {
			value = write.Value
		}
		uses = append(uses, Use{Event: &write.Event, Value: value, Write: write})
	}
	return uses
}

// Describe says what becomes of the value, as in "the call of `transfer`".
func (u Use) Describe() string {
	switch {
	case u.Write != nil:
		return Quote(u.Write.Name())
	case u.Value == u.Call.Value:
		return "the Ether that is sent"
	}
	return Sentence("the call of %s", u.Call)
}

// Comparisons returns the tests of order, signed or not, that an entry point's source spells out, apart from those for overflow.
func Comparisons(entry *evm.Entry) (found []Comparison) {
	seen := map[*evm.Term]bool{}
	for _, branch := range entry.Branches {
		if branch.Generated {
			continue
		}
		for literal := range branch.Condition.Literals() {
			test := LiteralOf(literal).Value
			if (test.Op == evm.Less || test.Op == evm.SignedLess) && !seen[test] && !IsOverflowCheck(test) {
				seen[test] = true
				found = append(found, Comparison{branch, test})
			}
		}
	}
	return found
}

// A Comparison is a test of the order of two values, and the first branch that depends on it.
type Comparison struct {
	*evm.Branch
	Test *evm.Term
}

// Against returns the other side, if a trace reaches just one. Else it is nil.
func (c Comparison) Against(trace *Trace) *evm.Term {
	switch left, right := trace.Reaches(c.Test.Args[0]), trace.Reaches(c.Test.Args[1]); {
	case left == right:
		return nil
	case left:
		return c.Test.Args[1]
	}
	return c.Test.Args[0]
}

// IsEnforced reports whether one outcome of the comparison can make the call fail.
func (c Comparison) IsEnforced() bool {
	return c.Required != nil || slices.ContainsFunc(c.Entry.Branches, func(branch *evm.Branch) bool {
		return branch.Required != nil && !branch.Generated && branch.Condition.Contains(c.Test)
	})
}

// HasLimitArgument reports whether the caller passes a number that serves only as a bound on some amount, as a minimum does.
func HasLimitArgument(entry *evm.Entry) bool {
	return slices.ContainsFunc(Comparisons(entry), func(each Comparison) bool {
		for i, side := range each.Test.Args {
			other := each.Test.Args[1-i]
			isAmount := other.From(evm.FromInput|evm.FromCallValue|evm.FromCall|evm.FromBalance|evm.FromStorage) || other.Op == evm.Element
			if !IsInput(side) || side.Bare().IsInputLength() || !isAmount || other.Op == evm.Carried && !other.From(evm.FromCall) {
				continue
			}
			if limit := TraceOf(side); !limit.Reaches(other) && !slices.ContainsFunc(Uses(entry), func(use Use) bool { return limit.Reaches(use.Value) }) {
				return true
			}
		}
		return false
	})
}

// Twins returns the calls that run the same instruction as a call, on another way to it.
func Twins(call *evm.Call) (twins []*evm.Call) {
	for _, entry := range call.Entry.Contract.Entries {
		for _, other := range entry.Calls {
			if other != call && other.SameInstruction(&call.Event) {
				twins = append(twins, other)
			}
		}
	}
	return twins
}
