package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// Closer returns a setter that can make a test true, or nil if they all make it false.
func (t *Token) Closer(cause Test) *evm.Write {
	for _, write := range t.SettersOf(cause.Value) {
		isPlainFlag := cause.Value.Op == evm.Stored
		switch {
		case t.RunsOnce(&write.Event) != "" && !write.Value.Reads(write.Variable):
		case write.Value.Op == evm.Const && isPlainFlag && write.Value.Is(0) == cause.Holds:
		case write.Value.From(evm.FromClock) && !write.Value.From(evm.FromInput) && (!cause.Value.From(evm.FromClock) || !cause.Value.From(evm.FromStorage)):
		default:
			return write
		}
	}
	return nil
}

// StopsOnlySales reports whether a refusal's cause is a switch that someone can close for sales alone.
func (t *Token) StopsOnlySales(r Refusal) bool {
	return r.Cause.Kind == Switched && t.SinglesOutSales(r) && !r.IsConditional() && t.Closer(r.Cause) != nil
}

// IsDust reports whether a limit is too small for any real trade.
func IsDust(limit *evm.Term) bool {
	const dust = 1000
	number, isFixed := facts.FixedNumber(limit)
	return isFixed && number <= dust
}

// Pool returns the variable that names the market of a refused sale, or nil.
func (r Refusal) Pool() *evm.Variable {
	for _, each := range slices.Concat(r.Own, r.Context) {
		if each.Kind == Market && each.Party == Recipient {
			return each.Variable
		}
	}
	return nil
}

// A Refusal is one way in which a transfer reverts or moves nothing.
type Refusal struct {
	*Flow
	Check *evm.Event
	// Own is what the check tests, and context what the if statements around it test, innermost first.
	Own, Context []Test
	// Cause is the test that the refusal is about.
	Cause Test
	// isVague is set if one of those if statements holds only for a while, or has alternatives, none of which is understood.
	isVague bool
	// onlySales is set if buying is free of this refusal.
	onlySales bool
}

func (r Refusal) Has(wanted Kind, side Party) bool {
	return slices.ContainsFunc(slices.Concat(r.Own, r.Context), func(each Test) bool { return each.Kind == wanted && each.Party == side })
}

// happens returns the formula that a transfer is refused in this way.
func (r Refusal) happens() facts.Formula {
	formula := r.Reaches(r.Check)
	for _, each := range r.Own {
		formula = r.And(formula, r.Literal(each.Literal))
	}
	return formula
}

// IsConditional reports whether the refusal also depends on something that was not understood, such as a launch period.
func (r Refusal) IsConditional() bool {
	return r.isVague || slices.ContainsFunc(slices.Concat(r.Own, r.Context), func(each Test) bool {
		return each.Literal != r.Cause.Literal && each.isOccasional()
	})
}

func (t *Token) hasVagueContext(r Refusal) bool {
	// A check that holds until a transfer first marks the recipient guards a launch.
	if slices.ContainsFunc(r.Context, func(each Test) bool {
		return each.Kind == Unlisted && each.Party == Recipient && t.Marking(each.Variable) != nil
	}) {
		return true
	}
	isClear := func(way []facts.Literal) bool {
		return !slices.ContainsFunc(t.classifyAll(r.Flow, way), Test.isOccasional)
	}
	for condition := range r.Check.Conditions.All() {
		if facts.IsDecision(condition) && condition.Term.IsLogical() && !slices.ContainsFunc(facts.WaysTo(true, condition.Term), isClear) {
			return true
		}
	}
	return false
}

func (t *Token) refusals() (all []Refusal) {
	for _, f := range t.Flows {
		for _, branch := range f.Branches {
			if branch.Required != nil {
				all = append(all, t.refusalsAt(f, branch.Required, branch)...)
			}
		}
		for _, condition := range sharedBranches(t.moves(f, Recipient)) {
			all = append(all, t.refusalsAt(f, condition.Term, condition.Branch)...)
		}
	}
	return all
}

// refusalsAt returns the ways in which a condition can fail that have a cause.
func (t *Token) refusalsAt(f *Flow, required *evm.Term, branch *evm.Branch) (found []Refusal) {
	for _, way := range facts.WaysTo(false, required) {
		r := Refusal{Flow: f, Check: &branch.Event, Own: t.classifyAll(f, way)}
		isTelling := slices.ContainsFunc(r.Own, func(each Test) bool { return each.Kind == Obstacle })
		if branch.Generated && !isTelling || slices.ContainsFunc(r.Own, func(each Test) bool { return each.Kind == Routine }) {
			continue
		}
		r.Context = t.classifyAll(f, facts.EnclosingTests(r.Check))
		if r.Cause = t.causeOf(r); r.Cause.Kind != Unknown && !f.Impossible(r.happens()) {
			r.onlySales, r.isVague = t.hitsOnlySales(r), t.hasVagueContext(r)
			found = append(found, r)
		}
	}
	return found
}

// causeOf picks the check's most telling test, and of equal ones the last.
// A check that only lets some accounts through takes its cause from the if around it.
func (t *Token) causeOf(r Refusal) (cause Test) {
	for _, each := range r.Own {
		if each.Kind >= cause.Kind {
			cause = each
		}
	}
	isObscure := slices.ContainsFunc(r.Own, func(each Test) bool { return each.Kind == Unknown })
	switch {
	case cause.Kind == Switched && cause.isIncidental() && !slices.ContainsFunc(r.Own, func(each Test) bool { return each.Party != Nobody }):
		return Test{}
	case cause.Kind == Switched && isObscure && cause.isNumberInUse():
		return Test{}
	case cause.Kind >= Obstacle:
		return cause
	case isObscure || slices.ContainsFunc(r.Own, func(each Test) bool { return each.Kind == Neutral && each.Variable != nil }):
		// The check is about something else, such as a reentrancy lock.
		return Test{}
	}
	for condition := range r.Check.Conditions.All() {
		if !facts.IsDecision(condition) {
			continue
		}
		for alternative := range condition.Term.Literals() {
			if found := t.Classify(r.Flow, facts.LiteralOf(alternative)); found.Kind == Switched || found.Kind == Listed && !condition.Term.IsLogical() {
				return found
			}
		}
	}
	return cause
}

// sharedBranches returns the if statements that all of the writes depend on.
func sharedBranches(writes []*evm.Write) (shared []*evm.Condition) {
	if len(writes) == 0 {
		return nil
	}
	for condition := range writes[0].Conditions.All() {
		if facts.IsDecision(condition) && !slices.ContainsFunc(writes, func(write *evm.Write) bool { return !write.Conditions.Holds(condition.Term) }) {
			shared = append(shared, condition)
		}
	}
	return shared
}
