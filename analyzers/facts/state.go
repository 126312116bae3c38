package facts

import (
	"slices"

	"solward/analyzers/evm"
)

// A StateAt evaluates terms as a new call into the contract would see them at some event of an earlier call.
type StateAt struct {
	*evm.Substitution
	contract *Contract
	event    *evm.Event
	// aim, if set, is the only thing that the new call has in common with the earlier one.
	aim       *evm.Place
	forgotten []*evm.Variable
}

// StateAt starts from the storage as it is at the event. Without an aim, both calls have the same caller and arguments.
// With one, the new call may pass other arguments than its keys and, if it has no keys, come from another account.
func (c *Contract) StateAt(event *evm.Event, aim *evm.Place) *StateAt {
	s := &StateAt{contract: c, event: event, aim: aim}
	s.Substitution = c.Substitute(evm.FromStorage, s.written)
	return s
}

// Forget ignores the earlier call's writes to a variable.
func (s *StateAt) Forget(variable *evm.Variable) {
	s.forgotten = append(s.forgotten, variable)
	s.Substitution = s.contract.Substitute(evm.FromStorage, s.written)
}

func (s *StateAt) written(t *evm.Term) *evm.Term {
	if t.Op != evm.Stored {
		return nil
	}
	if t.Detail != nil || slices.Contains(s.forgotten, t.Place.Variable) || slices.ContainsFunc(t.Place.Keys, s.differs) {
		return t
	}
	if value := s.event.Holding(t.Place); value != t {
		return s.resolve(value, maxResolveDepth)
	}
	return t
}

// differs reports whether the new call can use another value for a key than the earlier call did.
func (s *StateAt) differs(key *evm.Term) bool {
	switch {
	case s.In(key) != key:
		return true
	case s.aim == nil || slices.ContainsFunc(s.aim.Keys, func(kept *evm.Term) bool { return kept.Contains(key.Bare()) }):
		return false
	}
	return key.From(evm.FromInput) || key.From(evm.FromCaller) && len(s.aim.Keys) == 0
}

// maxResolveDepth is enough for a flag that is toggled and a counter that is bumped, with their masks.
const maxResolveDepth = 4

// resolve simplifies a value that the earlier call wrote by what that call's conditions imply.
func (s *StateAt) resolve(t *evm.Term, depth int) *evm.Term {
	if t.Op == evm.Const || depth == 0 {
		return t
	}
	switch truth := s.event.Decide(t); {
	case truth.Is(0), truth.Is(1) && t.Bits == 1:
		return truth
	case t.Op == evm.Choice:
		if taken := s.event.Decide(t.Detail); taken.Is(1) {
			return s.resolve(t.Args[0], depth)
		} else if taken.Is(0) {
			return s.resolve(t.Args[1], depth)
		}
	case (t.Op == evm.Add || t.Op == evm.And) && t.Args[1].Op == evm.Const:
		return s.contract.Apply(t.Op, s.resolve(t.Args[0], depth-1), t.Args[1])
	case t.Op == evm.Stored:
		for condition := range s.event.Conditions.All() {
			if test := condition.Term; test.Op == evm.Equal && test.Args[0] == t && test.Args[1].Op == evm.Const {
				return test.Args[1]
			}
		}
	}
	return t
}

// Refutes reports whether the earlier call's writes make a condition false.
func (s *StateAt) Refutes(condition *evm.Term) bool {
	value := s.In(condition)
	return value != condition && value.Is(0)
}

// Obstacle returns the condition that the earlier call's writes keep a new call from meeting on its way to an event, or nil.
func (s *StateAt) Obstacle(event *evm.Event) *evm.Term {
	for condition := range event.Conditions.All() {
		if s.Refutes(condition.Term) {
			return condition.Term
		}
	}
	return nil
}
