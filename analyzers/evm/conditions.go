package evm

import "iter"

// A Condition is something that holds at a point of the code, linked to those that held before it.
type Condition struct {
	Term *Term
	// Branch is the jump that established the condition. It is nil where paths with different conditions met.
	Branch *Branch

	previous *Condition
	depth    int
	// implied marks an operand of the And before it.
	implied bool
}

// All yields the condition and the earlier ones, newest first. None of them is an And: its operands stand for it.
func (c *Condition) All() iter.Seq[*Condition] {
	return func(yield func(*Condition) bool) {
		for link := c; link != nil; link = link.previous {
			if !link.isConjunction() && !yield(link) {
				return
			}
		}
	}
}

func (c *Condition) isConjunction() bool { return c.Term.Op == And && c.Term.IsLogical() }

// Holds reports whether the term is one of the conditions.
func (c *Condition) Holds(term *Term) bool {
	for ; c != nil && term.assumed; c = c.previous {
		if c.Term == term {
			return true
		}
	}
	return false
}

// Contradicts reports whether the two sets of conditions cannot hold on one path.
func (c *Condition) Contradicts(other *Condition) bool {
	for shared := sharedCondition(c, other); c != shared; c = c.previous {
		if c.Term.negation != nil && !c.Term.From(FromLoop) && other.Holds(c.Term.negation) {
			return true
		}
	}
	return false
}

func (c *Condition) length() int {
	if c == nil {
		return 0
	}
	return c.depth
}

// maxImplied bounds how many operands of one And are listed, since merged paths can make huge ones.
const maxImplied = 32

// with adds a condition.
func (c *Condition) with(term *Term, branch *Branch) *Condition {
	if term.Op == Const {
		return c
	}
	term.assumed = true
	c = &Condition{Term: term, Branch: branch, previous: c, depth: c.length() + 1}
	if !c.isConjunction() {
		return c
	}
	limit := c.depth + maxImplied
	for work := append([]*Term(nil), term.Args...); len(work) > 0 && c.depth < limit; work = work[1:] {
		work[0].assumed = true
		c = &Condition{Term: work[0], Branch: branch, previous: c, depth: c.depth + 1, implied: true}
		if c.isConjunction() {
			work = append(work, c.Term.Args...)
		}
	}
	return c
}

func sharedCondition(a, b *Condition) *Condition {
	for a != b {
		if a.length() >= b.length() {
			a = a.previous
		} else {
			b = b.previous
		}
	}
	return a
}

// decide returns the constant that a condition is known to have, or else the condition itself.
func (b *builder) decide(term *Term, known *Condition, depth int) *Term {
	if term.Op == Const {
		return term
	}
	negation := b.not(term)
	for c := known; c != nil && (term.assumed || negation.assumed); c = c.previous {
		switch c.Term {
		case term:
			return b.one
		case negation:
			return b.zero
		}
	}
	if depth > 0 && term.IsLogical() {
		if folded := b.binary(term.Op, b.decide(term.Args[0], known, depth-1), b.decide(term.Args[1], known, depth-1)); folded.Op == Const {
			return folded
		}
	}
	return term
}

// divergence describes what a path learnt after shared: its first condition, and the And of the later ones.
// The compiler's own checks are left out, so that merged conditions stay small, unless they say who the caller is.
func (b *builder) divergence(c, shared *Condition) (first, rest *Term) {
	first, rest = b.one, b.one
	for ; c != shared; c = c.previous {
		switch {
		case c.previous == shared:
			first = c.Term
		case !c.implied && (c.Branch == nil || !c.Branch.Generated || c.Term.readsCallersShare()):
			rest = b.and(c.Term, rest)
		}
	}
	return first, rest
}

// readsCallersShare reports whether a record of the caller under some other key, such as an allowance, flows into the term.
func (t *Term) readsCallersShare() bool {
	for place := range t.Places() {
		if len(place.Keys) > 1 && place.KeyedBy(FromCaller) {
			return true
		}
	}
	return false
}

// join returns what holds where two paths meet, and the condition that tells the first path from the second.
func (b *builder) join(x, y *Condition) (joined *Condition, tookFirst *Term) {
	shared := sharedCondition(x, y)
	xFirst, xRest := b.divergence(x, shared)
	yFirst, yRest := b.divergence(y, shared)
	if xFirst == b.not(yFirst) {
		return shared.with(b.logicalChoice(xFirst, xRest, yRest), nil), xFirst
	}
	xAll, yAll := b.and(xFirst, xRest), b.and(yFirst, yRest)
	if xAll == b.one || yAll == b.one {
		return shared, b.fresh(Unknown, 0, 1)
	}
	return shared.with(b.or(xAll, yAll), nil), xAll
}
