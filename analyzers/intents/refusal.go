package intents

import (
	"slices"

	"solward/analyzers/evm"
)

// maxWays bounds the ways in which one condition is taken to fail. Real checks have a handful.
const maxWays = 32

// A literal says that a value is not zero, or that it is.
type literal struct {
	value *evm.Term
	holds bool
}

func literalOf(condition *evm.Term) literal {
	value, holds := condition.Tested()
	// Newer compilers compare with zero by subtracting from it.
	if value.Op == evm.Sub && value.Args[0].Is(0) {
		value = value.Args[1]
	}
	return literal{value.Bare(), holds}
}

// waysToFail returns the negation of a condition as alternatives, each a list of literals that hold together.
func waysToFail(condition *evm.Term) [][]literal {
	budget := 8 * maxWays
	var expand func(*evm.Term) [][]literal
	expand = func(part *evm.Term) (ways [][]literal) {
		if budget--; !part.IsLogical() || budget < 0 {
			passing := literalOf(part)
			return [][]literal{{{passing.value, !passing.holds}}}
		}
		left, right := expand(part.Args[0]), expand(part.Args[1])
		if part.Op == evm.And {
			ways = slices.Concat(left, right)
		} else {
			for _, first := range left {
				for _, second := range right {
					if !slices.ContainsFunc(second, func(l literal) bool { return slices.Contains(first, literal{l.value, !l.holds}) }) {
						ways = append(ways, slices.Concat(first, second))
					}
				}
			}
		}
		return ways[:min(len(ways), maxWays)]
	}
	return expand(condition)
}

// A refusal is one way in which a transfer reverts or moves nothing.
type refusal struct {
	*flow
	check *evm.Event
	// own is what the check tests, and context what the if statements around it test, innermost first.
	own, context []test
	// cause is the test that the refusal is about.
	cause test
}

func (r refusal) has(wanted kind, side party) bool {
	return slices.ContainsFunc(slices.Concat(r.own, r.context), func(each test) bool { return each.kind == wanted && each.party == side })
}

// hitsOnlySales reports whether the refusal needs the recipient to be a market.
// A list of recipients that only decides whether some other test applies is a list of markets.
func (r refusal) hitsOnlySales() bool {
	return r.has(market, recipient) || r.cause.kind > listed && r.has(listed, recipient)
}

// singlesOutSales reports whether the refusal's cause holds back sales and nothing else.
func (r refusal) singlesOutSales(all []refusal) bool {
	return r.hitsOnlySales() && !slices.ContainsFunc(all, func(other refusal) bool {
		return other.cause.kind == r.cause.kind && other.cause.variable == r.cause.variable && other.cause.limit == r.cause.limit && !other.hitsOnlySales()
	})
}

func (t *token) refusals() (all []refusal) {
	for _, f := range t.flows {
		tests := map[literal]test{}
		classify := func(literals []literal) (found []test) {
			for _, each := range literals {
				if _, known := tests[each]; !known {
					tests[each] = t.classify(f, each)
				}
				found = append(found, tests[each])
			}
			return found
		}
		add := func(condition *evm.Term, check *evm.Event) {
			for _, way := range waysToFail(condition) {
				r := refusal{flow: f, check: check, own: classify(way)}
				if slices.ContainsFunc(r.own, func(each test) bool { return each.kind == routine }) {
					continue
				}
				r.context = classify(enclosingTests(check))
				if r.cause = causeOf(r); r.cause.kind != unknown {
					all = append(all, r)
				}
			}
		}
		for _, branch := range f.Branches {
			if branch.Required != nil && !branch.Generated {
				add(branch.Required, &branch.Event)
			}
		}
		for _, condition := range sharedBranches(t.moves(f, recipient)) {
			add(condition.Term, &condition.Branch.Event)
		}
	}
	return all
}

func isChoice(condition *evm.Condition) bool {
	return condition.Branch != nil && condition.Branch.Required == nil && !condition.Branch.Generated
}

func enclosingTests(event *evm.Event) (literals []literal) {
	for condition := range event.Conditions.All() {
		if isChoice(condition) && !condition.Term.IsLogical() {
			literals = append(literals, literalOf(condition.Term))
		}
	}
	return literals
}

// sharedBranches returns the if statements that all of the writes depend on.
func sharedBranches(writes []*evm.Write) (shared []*evm.Condition) {
	if len(writes) == 0 {
		return nil
	}
	for condition := range writes[0].Conditions.All() {
		if isChoice(condition) && !slices.ContainsFunc(writes, func(write *evm.Write) bool { return !write.Conditions.Holds(condition.Term) }) {
			shared = append(shared, condition)
		}
	}
	return shared
}

// causeOf picks the check's most telling test. A check that only lets some accounts through takes its cause from the if around it.
func causeOf(r refusal) test {
	cause := slices.MaxFunc(r.own, func(a, b test) int { return int(a.kind - b.kind) })
	switch {
	case cause.kind == switched && cause.isIncidental() && !slices.ContainsFunc(r.own, func(each test) bool { return each.party != nobody }):
		return test{}
	case cause.kind >= switched:
		return cause
	case slices.ContainsFunc(r.own, func(each test) bool { return each.kind == unknown || each.kind == neutral && each.variable != nil }):
		// The check is about something else, such as a reentrancy lock.
		return test{}
	}
	for _, each := range r.context {
		if each.kind == switched || each.kind == listed {
			return each
		}
	}
	return cause
}
