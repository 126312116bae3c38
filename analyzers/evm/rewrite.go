package evm

import (
	"slices"

	"github.com/holiman/uint256"
)

// Constant returns the term for a number.
func (c *Contract) Constant(value *uint256.Int) *Term { return c.builder.constant(value) }

// Number returns the term for a small number.
func (c *Contract) Number(value int) *Term { return c.builder.number(value) }

// Atom returns the term for an opcode that takes no operand, such as Caller.
func (c *Contract) Atom(op Op) *Term { return c.builder.atom(op) }

// Not returns the condition that a value is zero.
func (c *Contract) Not(value *Term) *Term { return c.builder.unary(IsZero, value) }

// Apply returns the result of an opcode that takes two operands, simplified.
func (c *Contract) Apply(op Op, x, y *Term) *Term { return c.builder.binary(op, x, y) }

// Decide returns 1 or 0 if the conditions at an event say that a value is other than zero, or zero. Else it returns that question.
func (e *Event) Decide(value *Term) *Term {
	b := e.Entry.Contract.builder
	return b.decide(b.truthy(value), e.Conditions, decisionDepth)
}

// Holding returns what a place holds at the event, going by the entry point's own writes alone.
func (e *Event) Holding(place *Place) *Term {
	b := e.Entry.Contract.builder
	return b.field(b.load(e.storage, slotQuery{address: place.Address, transient: place.Transient, exact: true}), place.Offset, place.Bits)
}

// A Substitution puts some values in the place of others, and simplifies what is computed from them.
type Substitution struct {
	builder *builder
	sources Sources
	replace func(*Term) *Term
	known   map[*Term]*Term
	// depth is how much further down it looks.
	depth int
}

// Substitute returns a substitution that looks at the terms from the sources. For each, replace gives another, or nil
// to look at its operands.
func (c *Contract) Substitute(sources Sources, replace func(*Term) *Term) *Substitution {
	return &Substitution{c.builder, sources, replace, map[*Term]*Term{}, Computed}
}

// Within makes the substitution leave alone what lies deeper in a term.
func (s *Substitution) Within(depth int) *Substitution {
	s.depth = depth
	return s
}

// In returns the term after the substitution.
func (s *Substitution) In(t *Term) *Term {
	if !t.From(s.sources) && t.Op != Choice || s.depth == 0 {
		return t
	}
	if s.known[t] == nil {
		s.depth--
		s.known[t] = s.rebuild(t)
		s.depth++
	}
	return s.known[t]
}

func (s *Substitution) rebuild(t *Term) *Term {
	b := s.builder
	switch other := s.replace(t); {
	case other != nil:
		return other
	case t.Op == Choice:
		return b.choice(b.truthy(s.In(t.Detail)), s.In(t.Args[0]), s.In(t.Args[1]))
	case t.Op == Element && s.In(t.Args[0]).Op == Const:
		return s.In(t.Args[0])
	case t.Op < Const && t.Op != Hash && len(t.Args) == 1:
		return b.unary(t.Op, s.In(t.Args[0]))
	case t.Op < Const && t.Op != Hash && len(t.Args) == 2:
		return b.binary(t.Op, s.In(t.Args[0]), s.In(t.Args[1]))
	}
	return t
}

// maxLikenessSteps bounds the comparison of two terms.
const maxLikenessSteps = 200

// Alike reports whether two terms are computed in the same way, so that the source means the same value by them.
// It ignores clean-up masks, calls between two reads of a place, and which of two loops runs over an array.
func (t *Term) Alike(other *Term) bool {
	steps := maxLikenessSteps
	var alike func(x, y *Term) bool
	alike = func(x, y *Term) bool {
		if x == y || x == nil || y == nil {
			return x == y
		}
		x, y = x.unmasked(), y.unmasked()
		switch steps--; {
		case x == y:
			return true
		case x.Op != y.Op || steps < 0:
			return false
		case x.Op == Stored:
			return x.Place.Variable == y.Place.Variable && slices.EqualFunc(x.Place.Keys, y.Place.Keys, alike)
		case x.Op == Carried:
			return !x.Loop.Contains(y.Loop) && !y.Loop.Contains(x.Loop) && alike(x.Args[0], y.Args[0])
		case x.Op == Result:
			return x.Index == y.Index && x.Call.IsStatic() && alike(x.Call.Target, y.Call.Target) && alike(x.Call.Data, y.Call.Data)
		}
		return (len(x.Args) > 0 || x.Op == Input) && x.Size == y.Size && alike(x.Detail, y.Detail) && slices.EqualFunc(x.Args, y.Args, alike)
	}
	return alike(t, other)
}

// unmasked is like Bare, but keeps an Element, whose address tells it from its neighbours.
func (t *Term) unmasked() *Term {
	for t.Op == And && t.Args[1].isLowMask() && t.Args[1].Bits%8 == 0 {
		t = t.Args[0]
	}
	return t
}

// Pieces returns the values that a Hash or a Mix is made of, in order. For any other term that is the term itself.
func (t *Term) Pieces() []*Term {
	if t.Op != Hash && t.Op != Mix || len(t.Args) == 0 {
		return []*Term{t}
	}
	pieces := t.Args[:1:1]
	if t.Args[0].Op == Mix {
		pieces = t.Args[0].Pieces()
	}
	return append(pieces, t.Args[1:]...)
}
