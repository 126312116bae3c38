package intents

import (
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"

	"solward/analyzers/evm"
)

// solvingTime bounds the questions about one entry point. Real tokens need about a millisecond,
// but anyone can write a hard puzzle into a transfer.
const solvingTime = 2 * time.Second

// paths answers which combinations of conditions can hold in one call. It knows no arithmetic,
// except that two values cannot each be less than the other.
type paths struct {
	*logic.C
	// settled gives the truth of a value, where every call has the same.
	settled func(*evm.Term) (holds, known bool)
	// tested lists the values that the formulas so far depend on.
	tested []*evm.Term
	truths map[*evm.Term]z.Lit
	less   map[ordering]z.Lit

	solver  *gini.Gini
	encoded []int8
	spent   time.Duration
}

func newPaths(settled func(*evm.Term) (holds, known bool)) *paths {
	return &paths{C: logic.NewC(), settled: settled, truths: map[*evm.Term]z.Lit{}, less: map[ordering]z.Lit{}}
}

// holds returns the formula that a value is not zero.
func (p *paths) holds(value *evm.Term) z.Lit { return p.literal(literalOf(value)) }

func (p *paths) literal(l literal) z.Lit {
	truth, known := p.truths[l.value]
	if !known {
		truth = p.newTruth(l.value)
		p.truths[l.value] = truth
	}
	if l.holds {
		return truth
	}
	return truth.Not()
}

func (p *paths) newTruth(value *evm.Term) z.Lit {
	switch holds, known := p.settled(value); {
	case known:
		return p.constant(holds)
	case value.Op == evm.Choice:
		return p.Choice(p.holds(value.Detail), p.holds(value.Args[0]), p.holds(value.Args[1]))
	case value.IsLogical() && value.Op == evm.And:
		return p.And(p.holds(value.Args[0]), p.holds(value.Args[1]))
	case value.IsLogical():
		return p.Or(p.holds(value.Args[0]), p.holds(value.Args[1]))
	}
	p.tested = append(p.tested, value)
	truth := p.Lit()
	if value.Op == evm.Less {
		if reverse, known := p.less[ordering{value.Args[1], value.Args[0]}]; known {
			truth = p.And(truth, reverse.Not())
		}
		p.less[ordering{value.Args[0], value.Args[1]}] = truth
	}
	return truth
}

func (p *paths) constant(holds bool) z.Lit {
	if holds {
		return p.T
	}
	return p.F
}

// reaches returns the formula that a call which passes its checks gets to an event.
func (p *paths) reaches(event *evm.Event) z.Lit {
	reached := p.T
	for condition := range event.Conditions.All() {
		if condition.Branch == nil || isChoice(condition) {
			reached = p.And(reached, p.holds(condition.Term))
		}
	}
	return reached
}

// succeeds returns the formula that a call does not revert, the compiler's own checks aside.
func (p *paths) succeeds(entry *evm.Entry) z.Lit {
	succeeded := p.F
	for _, exit := range entry.Exits {
		passed := p.T
		for condition := range exit.Conditions.All() {
			if condition.Branch == nil || !condition.Branch.Generated {
				passed = p.And(passed, p.holds(condition.Term))
			}
		}
		succeeded = p.Or(succeeded, passed)
	}
	return succeeded
}

// possible reports whether the formulas are known to be able to hold together, and impossible that they cannot.
// Both are false once the time is used up.
func (p *paths) possible(formulas ...z.Lit) bool   { return p.solve(p.Ands(formulas...)) > 0 }
func (p *paths) impossible(formulas ...z.Lit) bool { return p.solve(p.Ands(formulas...)) < 0 }

func (p *paths) solve(formula z.Lit) int {
	switch formula {
	case p.T:
		return 1
	case p.F:
		return -1
	}
	if p.solver == nil {
		p.solver = gini.NewVc(2*p.Len(), 6*p.Len())
	}
	p.encoded, _ = p.CnfSince(p.solver, p.encoded, formula)
	defer func(start time.Time) { p.spent += time.Since(start) }(time.Now())
	p.solver.Assume(formula)
	return p.solver.Try(solvingTime - p.spent)
}
