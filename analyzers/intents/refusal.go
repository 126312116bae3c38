package intents

import (
	"slices"

	"github.com/go-air/gini/z"

	"solward/analyzers/evm"
)

// A refusal is one way in which a transfer reverts or moves nothing.
type refusal struct {
	*flow
	check *evm.Event
	// own is what the check tests, and context what the if statements around it test, innermost first.
	own, context []test
	// cause is the test that the refusal is about.
	cause test
	// isVague is set if one of those if statements holds only for a while, or has alternatives, none of which is understood.
	isVague bool
	// onlySales is set if buying is free of this refusal.
	onlySales bool
}

func (r refusal) has(wanted kind, side party) bool {
	return slices.ContainsFunc(slices.Concat(r.own, r.context), func(each test) bool { return each.kind == wanted && each.party == side })
}

// happens returns the formula that a transfer is refused in this way.
func (r refusal) happens() z.Lit {
	formula := r.reaches(r.check)
	for _, each := range r.own {
		formula = r.And(formula, r.literal(each.literal))
	}
	return formula
}

// isConditional reports whether the refusal also depends on something that was not understood, such as a launch period.
func (r refusal) isConditional() bool {
	return r.isVague || slices.ContainsFunc(slices.Concat(r.own, r.context), func(each test) bool {
		return each.literal != r.cause.literal && each.isOccasional()
	})
}

func (t *token) hasVagueContext(r refusal) bool {
	// A check that holds until a transfer first marks the recipient guards a launch.
	if slices.ContainsFunc(r.context, func(each test) bool {
		return each.kind == unlisted && each.party == recipient && t.marking(each.variable) != nil
	}) {
		return true
	}
	isClear := func(way []literal) bool { return !slices.ContainsFunc(t.classifyAll(r.flow, way), test.isOccasional) }
	for condition := range r.check.Conditions.All() {
		if isChoice(condition) && condition.Term.IsLogical() && !slices.ContainsFunc(waysTo(true, condition.Term), isClear) {
			return true
		}
	}
	return false
}

func (t *token) refusals() (all []refusal) {
	for _, f := range t.flows {
		for _, branch := range f.Branches {
			if branch.Required != nil {
				all = append(all, t.refusalsAt(f, branch.Required, branch)...)
			}
		}
		for _, condition := range sharedBranches(t.moves(f, recipient)) {
			all = append(all, t.refusalsAt(f, condition.Term, condition.Branch)...)
		}
	}
	return all
}

// refusalsAt returns the ways in which a condition can fail that have a cause.
func (t *token) refusalsAt(f *flow, required *evm.Term, branch *evm.Branch) (found []refusal) {
	for _, way := range waysTo(false, required) {
		r := refusal{flow: f, check: &branch.Event, own: t.classifyAll(f, way)}
		isTelling := slices.ContainsFunc(r.own, func(each test) bool { return each.kind == obstacle })
		if branch.Generated && !isTelling || slices.ContainsFunc(r.own, func(each test) bool { return each.kind == routine }) {
			continue
		}
		r.context = t.classifyAll(f, enclosingTests(r.check))
		if r.cause = t.causeOf(r); r.cause.kind != unknown && !f.impossible(r.happens()) {
			r.onlySales, r.isVague = t.hitsOnlySales(r), t.hasVagueContext(r)
			found = append(found, r)
		}
	}
	return found
}

// causeOf picks the check's most telling test, and of equal ones the last.
// A check that only lets some accounts through takes its cause from the if around it.
func (t *token) causeOf(r refusal) (cause test) {
	for _, each := range r.own {
		if each.kind >= cause.kind {
			cause = each
		}
	}
	isObscure := slices.ContainsFunc(r.own, func(each test) bool { return each.kind == unknown })
	switch {
	case cause.kind == switched && cause.isIncidental() && !slices.ContainsFunc(r.own, func(each test) bool { return each.party != nobody }):
		return test{}
	case cause.kind == switched && isObscure && cause.isNumberInUse():
		return test{}
	case cause.kind >= obstacle:
		return cause
	case isObscure || slices.ContainsFunc(r.own, func(each test) bool { return each.kind == neutral && each.variable != nil }):
		// The check is about something else, such as a reentrancy lock.
		return test{}
	}
	for condition := range r.check.Conditions.All() {
		if !isChoice(condition) {
			continue
		}
		for alternative := range condition.Term.Literals() {
			if found := t.classify(r.flow, literalOf(alternative)); found.kind == switched || found.kind == listed && !condition.Term.IsLogical() {
				return found
			}
		}
	}
	return cause
}
