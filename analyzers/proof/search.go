package proof

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"solward/analyzers/facts"
	"solward/analyzers/proof/sandbox"
)

const (
	// searchSteps is the usual budget of one search, in instructions. Each try is charged tryOverhead for making it up.
	searchSteps = 16_000_000
	tryOverhead = 600
	// rounds is how many deployments share the budget, if the constructor leaves a choice.
	rounds = 4
)

// A searcher looks for a scenario that meets a goal.
type searcher struct {
	*generator
	goal          goal
	budget, tries int
	// everReached is true once some run has reached the fault.
	everReached bool
}

func (t *Task) search(ctx context.Context, link Linker) (*Proof, error) {
	w, err := newWorld(ctx, t.subject, t.goal.policy(), link)
	if err != nil {
		return nil, err
	}
	s := &searcher{generator: newGenerator(w), goal: t.goal, budget: t.Budget}
	count := 1
	if len(s.constructor.Inputs) > 0 || s.initializer != nil && len(s.initializer.Inputs) > 0 {
		count = rounds
	}
	for round := range count {
		if err := s.findDeployment(ctx, round); err != nil && round == 0 {
			return nil, err
		} else if err != nil {
			break
		}
		found, err := s.explore(ctx, s.budget*(round+1)/count, s.budget/count/4)
		if err != nil {
			return nil, err
		}
		if found != nil {
			return s.conclude(ctx, found)
		}
	}
	if !s.everReached {
		return nil, fmt.Errorf("none of %d call sequences got through %s by way of this statement", s.tries, facts.Quote(s.faulty.RawName))
	}
	return nil, fmt.Errorf("none of %d call sequences showed the harm", s.tries)
}

func (s *searcher) spent() int { return s.chain.Steps + s.tries*tryOverhead }

// explore returns a scenario that meets the goal, or nil when the budget is spent or nothing new
// has turned up for as many steps as patience allows.
func (s *searcher) explore(ctx context.Context, budget, patience int) (scenario, error) {
	const warmUp = 8
	clear(s.tracer.seen[:])
	var corpus []*run
	for progressed := s.spent(); s.spent() < min(budget, progressed+patience); {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.tries++
		var next scenario
		if len(corpus) == 0 || s.tries < warmUp || s.chance(25) {
			next = s.story()
		} else {
			next = s.mutate(s.promising(corpus))
		}
		known := s.tracer.discoveries
		r := s.attempt(next)
		if r == nil {
			continue
		}
		s.noteProgress(r)
		if s.noteRunaways(r) {
			continue
		}
		if s.tracer.discoveries > known {
			corpus, progressed = append(corpus, r), s.spent()
		}
		if r.reached() && s.goal.judge(s.world, r) != nil {
			return next, nil
		}
	}
	return nil, nil
}

// attempt plays a scenario, unless the policy forbids it.
func (s *searcher) attempt(next scenario) *run {
	for i := range next {
		if !s.policy.allows(&next[i]) {
			return nil
		}
	}
	return s.play(next)
}

// rank says how close a run came.
func (r *run) rank() int {
	rank := bit(r.key.Err == nil) + 2*bit(len(r.key.hits) > 0) + bit(r.reached()) + 2*bit(r.key.wrap != nil)
	if r.reached() {
		rank += bit(r.key.hits[0].paid) + bit(len(r.key.changes) > 0) + bit(r.reentered())
	}
	return int(rank)
}

func (r *run) reentered() bool {
	return slices.ContainsFunc(r.key.hits, func(h hit) bool { return h.reentered })
}

// noteProgress adds the features of a run that its coverage does not show.
func (s *searcher) noteProgress(r *run) {
	s.everReached = s.everReached || r.reached()
	gain := s.etherOf(outsiders...).Cmp(inEther(2 * startingEther))
	s.tracer.context = 0
	s.tracer.note(uint64(r.rank()), uint64(min(len(r.key.hits), 3)), bit(s.chain.Balance(target()).IsZero()), uint64(gain+1))
}

// noteRunaways reports whether a step hit the step limit. Its function is only given small numbers from then on.
func (s *searcher) noteRunaways(r *run) (found bool) {
	for i := range r.outcomes {
		if errors.Is(r.outcomes[i].Err, sandbox.ErrStopped) {
			s.runaways[r.scenario[i].call.function], found = true, true
		}
	}
	return found
}

// promising returns the better of some runs, and of equal ones the newer.
func (s *searcher) promising(corpus []*run) *run {
	best := s.random.IntN(len(corpus))
	for range s.random.IntN(4) {
		other := s.random.IntN(len(corpus))
		if lead := corpus[other].rank() - corpus[best].rank(); lead > 0 || lead == 0 && other > best {
			best = other
		}
	}
	return corpus[best]
}

// conclude shrinks a scenario until no single simplification keeps the harm, and writes its proof.
func (s *searcher) conclude(ctx context.Context, found scenario) (*Proof, error) {
	judge := func(next scenario) conclusion {
		if r := s.attempt(next); r != nil && r.reached() {
			return s.goal.judge(s.world, r)
		}
		return nil
	}
	const maxSimplifications = 100
	for count, shrunk := 0, true; shrunk && count < maxSimplifications; count++ {
		shrunk = false
		for simpler := range simplifications(found) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if shrunk = judge(simpler) != nil; shrunk {
				found = simpler
				break
			}
		}
	}
	// The proof names only the stand-ins that this scenario calls.
	clear(s.touched)
	s.redeploy()
	s.outsidersName = s.nameOutsiders(found)
	return judge(found)(ctx)
}
