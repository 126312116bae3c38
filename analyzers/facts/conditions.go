package facts

import (
	"slices"

	"solward/analyzers/evm"
)

// IsDecision reports whether a condition comes from an if statement or a loop, of whose ways both can succeed.
func IsDecision(condition *evm.Condition) bool {
	return condition.Branch != nil && condition.Branch.Required == nil && !condition.Branch.Generated
}

// EnclosingTests returns what the if statements around an event are certain of, innermost first.
func EnclosingTests(event *evm.Event) (literals []Literal) {
	for condition := range event.Conditions.All() {
		if IsDecision(condition) && !condition.Term.IsLogical() {
			literals = append(literals, LiteralOf(condition.Term))
		}
	}
	return literals
}

// GoesWith reports whether every successful call that makes an event happen also gets to another, before or after it.
// A loop is taken to run.
func GoesWith(event, other *evm.Event) bool {
	for condition := range other.Conditions.All() {
		if IsDecision(condition) && condition.Branch.Leaves == nil && !event.Conditions.Holds(condition.Term) {
			return false
		}
	}
	return true
}

// Requirements returns the conditions that the source demands on the way to an event, and in the checks that must follow
// it. None is an And. Of the compiler's own checks only those against an underflow count, since code relies on them.
func (c *Contract) Requirements(event *evm.Event) []*evm.Term {
	terms, known := c.requirements[event]
	if known {
		return terms
	}
	counts := func(branch *evm.Branch, term *evm.Term) bool {
		return branch == nil || !branch.Generated || isUnderflowCheck(term)
	}
	for condition := range event.Conditions.All() {
		if counts(condition.Branch, condition.Term) {
			terms = append(terms, condition.Term)
		}
	}
	for _, branch := range event.Entry.Branches {
		if branch.Required != nil && counts(branch, branch.Required) && event.Precedes(&branch.Event) && GoesWith(event, &branch.Event) {
			terms = append(terms, branch.Required.Conjuncts()...)
		}
	}
	c.requirements[event] = terms
	return terms
}

// Requires reports whether one of an event's Requirements is a literal that matches.
func (c *Contract) Requires(event *evm.Event, matches func(Literal) bool) bool {
	return slices.ContainsFunc(c.Requirements(event), func(term *evm.Term) bool { return !term.IsLogical() && matches(LiteralOf(term)) })
}

// Consults reports whether a literal that matches has any part in an event's Requirements, if only as one alternative.
func (c *Contract) Consults(event *evm.Event, matches func(Literal) bool) bool {
	for _, term := range c.Requirements(event) {
		for literal := range term.Literals() {
			if matches(LiteralOf(literal)) {
				return true
			}
		}
	}
	return false
}

// MustPass returns a test that is a barrier, if every successful call through an event passes one. Else it is nil.
func (c *Contract) MustPass(event *evm.Event, isBarrier func(test *evm.Term) bool) *evm.Term {
	return newGrader(func(test *evm.Term) Guard {
		if isBarrier(test) {
			return Guard{Access: Admin, Test: test}
		}
		return Guard{}
	}).ofEvent(event).Test
}

// A grader finds the strictest test that a call cannot avoid, given how strict each test is.
type grader struct {
	ofTest func(*evm.Term) Guard
	// weakest holds the easiest way through each condition, and strictest the hardest test in it.
	weakest   map[*evm.Term]Guard
	strictest map[*evm.Term]Access
}

func newGrader(ofTest func(*evm.Term) Guard) *grader {
	return &grader{ofTest, map[*evm.Term]Guard{}, map[*evm.Term]Access{}}
}

func stricter(a, b Guard) Guard {
	if b.Access > a.Access {
		return b
	}
	return a
}

func weaker(a, b Guard) Guard {
	if b.Access < a.Access {
		return b
	}
	return a
}

// either returns the guard of two alternatives. One that ends with the set-up does not weaken a real guard.
func either(a, b Guard) Guard {
	if a.isSetUp || b.isSetUp {
		if guard := stricter(a, b); guard.Access.IsPrivileged() {
			return guard
		}
	}
	guard := weaker(a, b)
	guard.isSetUp = a.isSetUp && b.isSetUp
	return guard
}

func (g *grader) ofCondition(t *evm.Term) Guard {
	guard, known := g.weakest[t]
	switch {
	case known:
		return guard
	case !t.IsLogical():
		guard = g.ofTest(t)
		g.strictest[t] = guard.Access
	default:
		x, y := g.ofCondition(t.Args[0]), g.ofCondition(t.Args[1])
		if guard = either(x, y); t.Op == evm.And {
			guard = stricter(x, y)
		}
		g.strictest[t] = max(g.strictest[t.Args[0]], g.strictest[t.Args[1]])
	}
	g.weakest[t] = guard
	return guard
}

// ofEvent counts a check wherever it stands: before the event, after it, or in every round of a loop.
func (g *grader) ofEvent(event *evm.Event) Guard {
	at := gradeAt{g, event, map[*evm.Term]Guard{}}
	guard := at.ofChain(event.Conditions)
	if guard.Access == Admin {
		return guard
	}
	after, exits := Guard{Access: Admin}, 0
	for _, exit := range event.Entry.Exits {
		if len(event.Entry.Exits) == 1 || &exit.Event == event || event.Precedes(&exit.Event) {
			after, exits = weaker(at.ofChain(exit.Conditions), after), exits+1
		}
	}
	if exits > 0 {
		guard = stricter(guard, after)
	}
	seen := map[*evm.Loop]bool{nil: true}
	for _, branch := range event.Entry.Branches {
		if loop := branch.Leaves; !seen[loop] && !branch.Generated {
			if seen[loop] = true; GoesWith(event, &branch.Event) {
				guard = stricter(guard, at.ofChain(loop.Repeats))
			}
		}
	}
	return guard
}

// A gradeAt grades conditions without the alternatives that the way to one event rules out.
type gradeAt struct {
	*grader
	event *evm.Event
	known map[*evm.Term]Guard
}

func (g gradeAt) ofChain(conditions *evm.Condition) (guard Guard) {
	for condition := range conditions.All() {
		guard = stricter(guard, g.of(condition.Term))
	}
	return guard
}

func (g gradeAt) of(t *evm.Term) Guard {
	guard := g.ofCondition(t)
	if guard.Access == g.strictest[t] {
		return guard
	}
	if known, found := g.known[t]; found {
		return known
	}
	// Inside a loop, what is known of this round says nothing of the others.
	isOfThisLoop := func(part *evm.Term) bool { return part.Op == evm.Carried && part.Loop.Contains(g.event.Loop) }
	isRuledOut := func(side *evm.Term) bool {
		return !HasPart(side, evm.FromLoop, isOfThisLoop) && g.event.Decide(side).Is(0)
	}
	switch x, y := t.Args[0], t.Args[1]; {
	case t.Op == evm.And:
		guard = stricter(g.of(x), g.of(y))
	case isRuledOut(x):
		guard = g.of(y)
	case isRuledOut(y):
		guard = g.of(x)
	default:
		guard = either(g.of(x), g.of(y))
	}
	g.known[t] = guard
	return guard
}

// testDepth is how far down in a test a record or an answer can lie and still decide it alone. What is deeper is part of a computation.
const testDepth = 8

// decidingParts returns the stored values, answers and loop variables near the top of a test, also those that only pick between others.
func (c *Contract) decidingParts(test *evm.Term) []*evm.Term {
	parts, known := c.deciding[test]
	if known {
		return parts
	}
	seen := map[*evm.Term]bool{}
	level := []*evm.Term{test}
	for range testDepth {
		var below []*evm.Term
		for _, t := range level {
			switch {
			case seen[t]:
			case t.Op == evm.Stored || t.Op == evm.Result || t.Op == evm.Success || t.Op == evm.Carried:
				parts = append(parts, t)
			case t.Op == evm.Choice:
				below = append(append(below, t.Detail), t.Args...)
			case t.Op < evm.Const && t.Op != evm.Hash || t.Op == evm.Element:
				below = append(below, t.Args...)
			}
			seen[t] = true
		}
		level = below
	}
	c.deciding[test] = parts
	return parts
}

// testedPlaces returns the storage among a test's deciding parts.
func (c *Contract) testedPlaces(test *evm.Term) (places []*evm.Place) {
	for _, part := range c.decidingParts(test) {
		if part.Op == evm.Stored {
			places = append(places, part.Place)
		}
	}
	return places
}

// failsAtZero reports whether a test fails while the parts that match are zero, as an account's record is until someone writes it.
func (c *Contract) failsAtZero(test *evm.Term, sources evm.Sources, isZero func(*evm.Term) bool) bool {
	if !slices.ContainsFunc(c.decidingParts(test), isZero) {
		return false
	}
	left := c.Substitute(sources, func(part *evm.Term) *evm.Term {
		if isZero(part) {
			return c.Number(0)
		}
		return nil
	}).Within(testDepth).In(test)
	// What remains says that some level or round is zero, which the contract's own values are not.
	rest := LiteralOf(left)
	return left.Is(0) || left != test && !rest.Holds && (rest.Value.Op == evm.Stored || rest.Value.Op == evm.Immutable) && test.From(sources) && !isZero(rest.Value)
}

// needsRecord reports whether a test fails while the places that match were never written.
func (c *Contract) needsRecord(test *evm.Term, matches func(*evm.Place) bool) bool {
	return c.failsAtZero(test, evm.FromStorage, func(part *evm.Term) bool { return part.Op == evm.Stored && matches(part.Place) })
}

// needsYes reports whether a test fails if a call answers with zero.
func (c *Contract) needsYes(test *evm.Term, call *evm.Call) bool {
	return c.failsAtZero(test, evm.FromCall, func(part *evm.Term) bool { return part.Op == evm.Result && part.Call == call })
}
