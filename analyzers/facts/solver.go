package facts

import (
	"errors"
	"math"
	"slices"

	"solward/analyzers/evm"
)

// solverSteps bounds the work of one Solver. Real tokens need a few thousand steps, but anyone can write a hard puzzle into a transfer.
const solverSteps = 1_000_000

// ErrTooHard says that a Solver ran out of steps.
var ErrTooHard = errors.New("its conditions exceed the step budget of the analysis")

// A Formula is a condition over the values that one Solver has seen.
type Formula int32

// The formulas that never and always hold. Undecided is what any formula becomes once the steps are used up.
const (
	False Formula = iota
	True
	undecided
)

// Not returns the opposite formula.
func (s *Solver) Not(f Formula) Formula { return s.Choice(f, False, True) }

// A decision is a node of a reduced, ordered decision diagram: it asks about one value, and goes on with yes or no.
// Earlier values stand nearer the root, as in the code: the other way round, ways that part and meet blow the diagram up.
type decision struct {
	value   int32
	yes, no Formula
}

// A Solver answers which combinations of conditions can hold in one call. It knows no arithmetic, except that
// two values cannot each be less than the other.
type Solver struct {
	// Tested lists the values that the formulas so far depend on.
	Tested []*evm.Term

	// settled gives the truth of a value, where every call has the same.
	settled   func(*evm.Term) (holds, known bool)
	truths    map[*evm.Term]Formula
	less      map[[2]*evm.Term]Formula
	decisions []decision
	unique    map[decision]Formula
	choices   map[[3]Formula]Formula
}

// NewSolver returns a solver that takes some values as settled.
func NewSolver(settled func(*evm.Term) (holds, known bool)) *Solver {
	return &Solver{
		settled: settled, truths: map[*evm.Term]Formula{}, less: map[[2]*evm.Term]Formula{},
		decisions: make([]decision, undecided+1), unique: map[decision]Formula{}, choices: map[[3]Formula]Formula{},
	}
}

// IsExhausted reports whether the steps are used up, so that some question may have gone unanswered.
func (s *Solver) IsExhausted() bool { return len(s.choices) >= solverSteps }

// Possible reports whether the formulas are known to be able to hold together, and Impossible that they cannot.
func (s *Solver) Possible(formulas ...Formula) bool {
	all := s.And(formulas...)
	return all != False && all != undecided
}

// Impossible is not the opposite of Possible: both are false once the steps are used up.
func (s *Solver) Impossible(formulas ...Formula) bool { return s.And(formulas...) == False }

// And returns the formula that all hold.
func (s *Solver) And(formulas ...Formula) Formula {
	all := True
	for _, f := range formulas {
		all = s.Choice(f, all, False)
	}
	return all
}

// Or returns the formula that some hold.
func (s *Solver) Or(formulas ...Formula) Formula {
	some := False
	for _, f := range formulas {
		some = s.Choice(f, True, some)
	}
	return some
}

// Truth returns True or False.
func Truth(holds bool) Formula {
	if holds {
		return True
	}
	return False
}

// Choice returns the formula that is yes where the condition holds, and no elsewhere.
func (s *Solver) Choice(condition, yes, no Formula) Formula {
	switch {
	case condition == True || yes == no:
		return yes
	case condition == False:
		return no
	case yes == True && no == False:
		return condition
	}
	question := [3]Formula{condition, yes, no}
	if known, found := s.choices[question]; found {
		return known
	}
	if condition == undecided || yes == undecided || no == undecided || s.IsExhausted() {
		return undecided
	}
	top := max(s.decisions[condition].value, s.decisions[yes].value, s.decisions[no].value)
	var ifYes, ifNo [3]Formula
	for i, f := range question {
		if ifYes[i], ifNo[i] = f, f; s.decisions[f].value == top {
			ifYes[i], ifNo[i] = s.decisions[f].yes, s.decisions[f].no
		}
	}
	answer := s.decide(decision{top, s.Choice(ifYes[0], ifYes[1], ifYes[2]), s.Choice(ifNo[0], ifNo[1], ifNo[2])})
	s.choices[question] = answer
	return answer
}

func (s *Solver) decide(d decision) Formula {
	switch {
	case d.yes == undecided || d.no == undecided:
		return undecided
	case d.yes == d.no:
		return d.yes
	case s.unique[d] == False:
		s.unique[d], s.decisions = Formula(len(s.decisions)), append(s.decisions, d)
	}
	return s.unique[d]
}

// Holds returns the formula that a value is not zero.
func (s *Solver) Holds(value *evm.Term) Formula { return s.Literal(LiteralOf(value)) }

// Literal returns the formula that a literal is true.
func (s *Solver) Literal(l Literal) Formula {
	truth, known := s.truths[l.Value]
	if !known {
		truth = s.newTruth(l.Value)
		s.truths[l.Value] = truth
	}
	if l.Holds {
		return truth
	}
	return s.Not(truth)
}

func (s *Solver) newTruth(value *evm.Term) Formula {
	switch holds, known := s.settled(value); {
	case known:
		return Truth(holds)
	case value.Op == evm.Choice:
		return s.Choice(s.Holds(value.Detail), s.Holds(value.Args[0]), s.Holds(value.Args[1]))
	case value.IsLogical() && value.Op == evm.And:
		return s.And(s.Holds(value.Args[0]), s.Holds(value.Args[1]))
	case value.IsLogical():
		return s.Or(s.Holds(value.Args[0]), s.Holds(value.Args[1]))
	}
	s.Tested = append(s.Tested, value)
	truth := s.decide(decision{math.MaxInt32 - int32(len(s.Tested)), True, False})
	if value.Op == evm.Less {
		if reverse, known := s.less[[2]*evm.Term{value.Args[1], value.Args[0]}]; known {
			truth = s.And(truth, s.Not(reverse))
		}
		s.less[[2]*evm.Term{value.Args[0], value.Args[1]}] = truth
	}
	return truth
}

// Reaches returns the formula that a call which passes its checks gets to an event.
func (s *Solver) Reaches(event *evm.Event) Formula {
	return s.allOf(event.Conditions, func(condition *evm.Condition) bool { return condition.Branch == nil || IsDecision(condition) })
}

// Succeeds returns the formula that a call does not revert, the compiler's own checks aside.
func (s *Solver) Succeeds(entry *evm.Entry) Formula {
	succeeded := False
	for _, exit := range entry.Exits {
		succeeded = s.Or(succeeded, s.allOf(exit.Conditions, func(condition *evm.Condition) bool {
			return condition.Branch == nil || !condition.Branch.Generated
		}))
	}
	return succeeded
}

// allOf takes the conditions in the order in which a call meets them, which is then the order of their values.
func (s *Solver) allOf(conditions *evm.Condition, counts func(*evm.Condition) bool) Formula {
	all := True
	for _, condition := range slices.Backward(slices.Collect(conditions.All())) {
		if counts(condition) {
			all = s.And(all, s.Holds(condition.Term))
		}
	}
	return all
}
