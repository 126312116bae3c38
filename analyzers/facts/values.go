package facts

import (
	"cmp"
	"slices"

	"solward/analyzers/evm"
	"solward/solc"
)

// The widths by which a variable shows what it holds.
const (
	FlagBits    = 8
	AddressBits = 160
	WordBits    = 256
)

// IsSender reports whether the value is the caller or the transaction's origin, perhaps as a forwarder relays it.
func IsSender(t *evm.Term) bool {
	if !t.From(evm.FromCaller | evm.FromOrigin) {
		return false
	}
	switch t = t.Bare(); t.Op {
	case evm.Choice:
		return IsSender(t.Args[0]) || IsSender(t.Args[1])
	case evm.Shl, evm.Shr:
		return IsSender(t.Args[1])
	case evm.And:
		return t.Args[1].Op == evm.Const && t.Args[1].Bits >= AddressBits && IsSender(t.Args[0])
	}
	return t.Op == evm.Caller || t.Op == evm.Origin || t.Op == evm.Input
}

// ComparedWithSender returns the two sides of an equality in which one side is the sender and the other is not.
func ComparedWithSender(t *evm.Term) (sender, other *evm.Term, ok bool) {
	if t.Op != evm.Equal || IsSender(t.Args[0]) == IsSender(t.Args[1]) {
		return nil, nil, false
	}
	if IsSender(t.Args[0]) {
		return t.Args[0], t.Args[1], true
	}
	return t.Args[1], t.Args[0], true
}

// IsInput reports whether a value is one of the call's arguments, unchanged.
func IsInput(value *evm.Term) bool { return value.From(evm.FromInput) && value.Bare().Op == evm.Input }

// IsThis reports whether a value is the contract's own address.
func IsThis(value *evm.Term) bool { return value != nil && value.Bare().Op == evm.This }

// StepOf returns what a write adds or subtracts, or nil if it overwrites.
func StepOf(write *evm.Write) *evm.Term {
	added, subtracted := write.Change()
	return cmp.Or(added, subtracted)
}

// A Trend says how a write changes a number.
type Trend int

// The trends. Replaced is a value that is not made by adding to or subtracting from the old one.
const (
	Replaced Trend = iota
	Unchanged
	Raised
	Lowered
)

// TrendOf follows sums and differences down to the old value. What is both raised and lowered counts as lowered.
func TrendOf(write *evm.Write) Trend {
	const deepest = 6
	var running []*evm.Term
	var follow func(value *evm.Term, depth int) Trend
	follow = func(value *evm.Term, depth int) Trend {
		value = value.Bare()
		if value == write.Previous.Bare() || value.Op == evm.Stored && value.Place.Same(write.Place) {
			return Unchanged
		}
		if value.Op == evm.Carried && value.Detail != nil && follow(value.Args[0], deepest) == Unchanged {
			// A loop keeps the number in a local variable.
			if slices.Contains(running, value) {
				return Unchanged
			}
			running = append(running, value)
			return follow(value.Detail, depth)
		}
		if depth == deepest || value.Op != evm.Add && value.Op != evm.Sub && value.Op != evm.Choice {
			return Replaced
		}
		inner := follow(value.Args[0], depth+1)
		if value.Op != evm.Sub {
			inner = max(inner, follow(value.Args[1], depth+1))
		}
		switch {
		case inner == Replaced || value.Op == evm.Choice:
			return inner
		case value.Op == evm.Sub:
			return Lowered
		}
		return max(inner, Raised)
	}
	if write.Value.Is(0) {
		return Lowered
	}
	return follow(write.Value, 0)
}

// FixedValue returns the constant that a term always is, itself or as a variable that only the constructor sets. Else it is nil.
func FixedValue(value *evm.Term) *evm.Term {
	if value = value.Bare(); value.Op == evm.Stored && len(value.Place.Keys) == 0 {
		writes := value.Place.Writes
		if len(writes) == 0 || writes[len(writes)-1].Entry.Kind != evm.Constructor {
			return nil
		}
		value = writes[len(writes)-1].Value
	}
	if value.Op != evm.Const {
		return nil
	}
	return value
}

// FixedNumber is FixedValue as a float.
func FixedNumber(value *evm.Term) (number float64, isFixed bool) {
	if fixed := FixedValue(value); fixed != nil {
		return fixed.Value.Float64(), true
	}
	return 0, false
}

// Variables is a set of them.
type Variables map[*evm.Variable]bool

// VariablesIn returns those that flow into a value.
func VariablesIn(value *evm.Term) Variables {
	found := Variables{}
	for place := range value.Places() {
		found[place.Variable] = true
	}
	return found
}

// ReadBy reports whether any of the variables flows into a value.
func (set Variables) ReadBy(value *evm.Term) bool {
	return HasPlace(value, func(place *evm.Place) bool { return set[place.Variable] })
}

// PlacesIn returns the storage that flows into the values.
func PlacesIn(values ...*evm.Term) (places []*evm.Place) {
	for _, value := range values {
		places = slices.AppendSeq(places, value.Places())
	}
	return places
}

// HasPlace reports whether some storage that flows into a value matches.
func HasPlace(value *evm.Term, matches func(*evm.Place) bool) bool {
	return value.From(evm.FromStorage) && slices.ContainsFunc(PlacesIn(value), matches)
}

// HasPart reports whether some part of a value that comes from the sources matches.
func HasPart(value *evm.Term, sources evm.Sources, matches func(*evm.Term) bool) bool {
	for part := range value.Parts(sources) {
		if matches(part) {
			return true
		}
	}
	return false
}

// HasKey reports whether a place lies under a key that is Alike a value.
func HasKey(place *evm.Place, value *evm.Term) bool {
	return slices.ContainsFunc(place.Keys, func(key *evm.Term) bool { return IsSameValue(key, value) })
}

// IsSameValue reports whether two terms are one value, whatever was done to clean it up or to carry it through memory.
func IsSameValue(x, y *evm.Term) bool {
	return x != nil && y != nil && (x.Bare() == y.Bare() || x.Alike(y) || x.Bare().Alike(y.Bare()) || IsSender(x) && IsSender(y))
}

// IsSummand reports whether a value is the total, or one of the terms that add up to it.
func IsSummand(value, total *evm.Term) bool {
	const deepest = 12
	var within func(total *evm.Term, depth int) bool
	within = func(total *evm.Term, depth int) bool {
		if total = total.Bare(); total == value {
			return true
		}
		isSum := total.Op == evm.Add || total.Op == evm.Mul && total.Args[1].Op == evm.Const
		return isSum && depth < deepest && (within(total.Args[0], depth+1) || within(total.Args[1], depth+1))
	}
	return within(total, 0)
}

// Returned returns all that an entry point can return. The entry point may be nil.
func Returned(entry *evm.Entry) (values []*evm.Term) {
	if entry != nil {
		for _, exit := range entry.Exits {
			values = append(values, exit.Values...)
		}
	}
	return values
}

// Outcomes returns what an entry point returns, stores and sends as Ether.
func Outcomes(entry *evm.Entry) []*evm.Term {
	values := Returned(entry)
	for _, write := range entry.Writes {
		values = append(values, write.Value)
	}
	for _, call := range entry.Calls {
		values = append(values, call.Value)
	}
	return values
}

// StoredBy returns the first write of an entry point that a value flows into, or nil.
func StoredBy(entry *evm.Entry, value *evm.Term) *evm.Write {
	return first(entry.Writes, func(write *evm.Write) bool { return write.Value.Contains(value) })
}

// SentBy returns the first call of an entry point whose value or arguments a value flows into, or nil.
func SentBy(entry *evm.Entry, value *evm.Term) *evm.Call {
	return first(entry.Calls, func(call *evm.Call) bool {
		return !call.IsStatic() && (call.Value.Contains(value) || call.Data.Contains(value))
	})
}

// TestedBy returns the first branch in an entry point's source that a value flows into, or nil.
func TestedBy(entry *evm.Entry, value *evm.Term) *evm.Branch {
	return first(entry.Branches, func(branch *evm.Branch) bool { return !branch.Generated && branch.Condition.Contains(value) })
}

// Alongside returns the writes that can happen in the same call as an event.
func Alongside(event *evm.Event, keep func(*evm.Write) bool) (writes []*evm.Write) {
	for _, other := range event.Entry.Writes {
		if keep(other) && !other.Conditions.Contradicts(event.Conditions) {
			writes = append(writes, other)
		}
	}
	return writes
}

// Atoms returns what a value is computed from: arguments, the Ether sent, stored values and the answers of calls.
// An answer brings along what its call was told.
func (c *Contract) Atoms(value *evm.Term) []*evm.Term {
	atoms, known := c.atoms[value]
	if known || value == nil {
		return atoms
	}
	seen := map[*evm.Term]bool{}
	for work := []*evm.Term{value}; len(work) > 0; work = work[1:] {
		for part := range work[0].Parts(evm.FromInput | evm.FromCallValue | evm.FromStorage | evm.FromCall | evm.FromParameter | evm.FromLoop) {
			switch {
			case seen[part]:
			case part.Op == evm.Result:
				atoms, work = append(atoms, part), append(work, part.Call.Data, part.Call.Value)
			case part.Op == evm.Carried && part.Detail != nil:
				work = append(work, part.Detail)
			case part.Op == evm.Input && part.From(evm.FromInput), part.Op == evm.CallValue, part.Op == evm.Stored, part.Op == evm.Parameter:
				atoms = append(atoms, part)
			}
			seen[part] = true
		}
	}
	c.atoms[value] = atoms
	return atoms
}

// AreRelated reports whether two amounts are computed from some of the same things. A shared setting, such as a rate
// or the address of a token, does not count.
func (c *Contract) AreRelated(x, y *evm.Term) bool {
	others := c.Atoms(y)
	return x != nil && x == y || slices.ContainsFunc(c.Atoms(x), func(atom *evm.Term) bool {
		isSetting := atom.Op == evm.Stored && len(atom.Place.Keys) == 0
		return !isSetting && slices.ContainsFunc(others, func(other *evm.Term) bool { return isSameAtom(atom, other) })
	})
}

func isSameAtom(x, y *evm.Term) bool {
	if x == y || x.Op != y.Op {
		return x == y
	}
	return x.Alike(y) || x.Op == evm.Input && (x.From(evm.FromLoop) || y.From(evm.FromLoop)) && ArgumentOf(x) == ArgumentOf(y)
}

// ArgumentOf returns the word in the head of calldata that an Input is, or that points to the array or struct that holds it.
func ArgumentOf(input *evm.Term) *evm.Term {
	for part := range input.Detail.Parts(evm.FromInput) {
		if part.Op == evm.Input {
			return ArgumentOf(part)
		}
	}
	return input
}

// NamesCaller reports whether a piece of syntax is msg.sender.
func NamesCaller(node *solc.Node) bool {
	return node.Kind == "MemberAccess" && node.Name == "sender" && node.Child("expression").Type == "msg"
}
