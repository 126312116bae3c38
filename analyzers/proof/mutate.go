package proof

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"

	"solward/analyzers/proof/sandbox"
)

const (
	maxScenarioSteps = 10
	// maxWait is the longest that a scenario waits for a deadline.
	maxWait = 20 * 365 * day
)

// mutate returns a variation of a run's scenario.
func (g *generator) mutate(r *run) scenario {
	s := r.scenario
	g.numbers = g.numbers[:0]
	for i := range s {
		g.numbers = append(g.numbers, s[i].numbers()...)
	}
	if g.chance(45) {
		s = g.followHint(r)
		if g.chance(75) {
			return s
		}
	}
	for more := true; more; more = g.chance(40) {
		s = g.mutateOnce(s)
	}
	return s
}

func (g *generator) mutateOnce(s scenario) scenario {
	keyIndex, index := s.keyIndex(), g.random.IntN(len(s))
	key, before := s[keyIndex], g.random.IntN(keyIndex+1)
	switch choice := g.random.IntN(12); {
	case len(s) >= maxScenarioSteps && index != keyIndex, choice == 0 && index != keyIndex:
		return s.without(index)
	case choice <= 2:
		return s.inserting(before, g.step(pick(g, deployer, deployer, user, key.from, key.from, stranger), pick(g, g.helpful...)))
	case choice == 3:
		return s.inserting(before, g.funding())
	case choice == 4:
		again := s[g.random.IntN(keyIndex+1)]
		again.key, again.inner, again.lured = false, nil, common.Address{}
		if again.action == transact && g.chance(50) {
			again.from = pick(g, people...)
		}
		return s.inserting(pick(g, before, keyIndex), slices.Repeat(scenario{again}, pick(g, 1, 1, 1, 2, 4))...)
	case choice == 5:
		return s.editing(index, func(edited *step) { edited.wait = g.wait() })
	case choice == 6 && key.inner != nil:
		return s.editing(keyIndex, func(edited *step) { edited.inner = g.inner(key.call) })
	case choice == 7 && key.inner != nil:
		return s.inserting(len(s), g.sequel(key))
	case s[index].action != transact || s[index].to != target():
		return s
	case choice == 8:
		return s.editing(index, func(edited *step) { edited.from = pick(g, people...) })
	}
	return s.editing(index, g.vary)
}

// vary changes a step's value, one of its arguments or all of them.
func (g *generator) vary(s *step) {
	count := len(slices.Collect(words(s.call.arguments)))
	repeats := s.inner == s.call
	switch {
	case s.call.IsPayable() && g.chance(40):
		s.value = pick(g, g.payment(), g.payment(), uint256.Int{})
	case count == 0 || g.chance(30):
		s.call = g.call(s.from, s.call.function)
	default:
		chosen := g.random.IntN(count)
		s.call = s.call.mapWords(func(word *argument) {
			if chosen--; chosen == -1 {
				*word = g.argument(word.kind, s.from, s.call.function)
			}
		})
	}
	if repeats {
		s.inner = s.call
	}
}

// followHint changes what one side of a comparison came from, so that it equals or just passes the other side.
func (g *generator) followHint(r *run) scenario {
	const attempts = 12
	s := r.scenario
	for range attempts {
		index := pick(g, s.keyIndex(), g.random.IntN(len(s)))
		old, wanted, found := g.pickHint(r.outcomes[index].hints)
		if !found {
			continue
		}
		if changed, found := g.substitute(s, index, old, wanted); found {
			return changed
		}
	}
	return g.mutateOnce(s)
}

// pickHint prefers the last comparisons, for those decided how the step ended.
func (g *generator) pickHint(hints []hint) (old, wanted uint256.Int, found bool) {
	if len(hints) == 0 {
		return old, wanted, false
	}
	back := g.random.IntN(min(len(hints), pick(g, 1, 3, 8, maxHints)))
	chosen, side := hints[len(hints)-1-back], g.random.IntN(2)
	return chosen[side], chosen[1-side], true
}

// near returns the number or one of its neighbours.
func (g *generator) near(number uint256.Int) uint256.Int {
	switch g.random.IntN(6) {
	case 0:
		number.AddUint64(&number, 1)
	case 1:
		number.SubUint64(&number, 1)
	case 2:
		number.Lsh(&number, 1)
	}
	return number
}

func (g *generator) substitute(s scenario, index int, old, wanted uint256.Int) (scenario, bool) {
	account, isAddress := addressIn(&wanted)
	switch current := &s[index]; {
	case isAddress && current.isLure() && old == wordOf(current.lured) && g.canSend(account):
		return s.editing(index, func(edited *step) { edited.lured = account }), true
	case isAddress && old == wordOf(current.from) && g.canSend(account) && g.chance(70):
		return s.editing(index, func(edited *step) { edited.from = account }), true
	}
	if seconds, found := s.timeUntil(g.deployed.Time(), index, &old, &wanted); found {
		return s.editing(index, func(edited *step) { edited.wait += seconds }), true
	}
	if _, wasAddress := addressIn(&old); !wasAddress || !slices.Contains(people, common.Address(old.Bytes20())) && !g.isStandIn(account) {
		wanted = g.near(wanted)
	}
	changed := s.replacing(old, wanted)
	if only := pick(g, index, index, g.random.IntN(len(s))); g.chance(60) && changed[only] != s[only] {
		changed = s.editing(only, func(edited *step) { *edited = changed[only] })
	}
	return changed, !slices.Equal(changed, s)
}

// canSend reports whether an address can act in a scenario. The subject and its children only do what their code says.
func (g *generator) canSend(address common.Address) bool {
	return slices.Contains(people, address) || g.isStandIn(address)
}

// timeUntil returns how much later a step must come, if a comparison was between its time or block and a later one.
func (s scenario) timeUntil(start uint64, index int, old, wanted *uint256.Int) (uint64, bool) {
	now := start
	for _, earlier := range s[:index+1] {
		now += sandbox.BlockTime + earlier.wait
	}
	if !wanted.IsUint64() || !old.Lt(wanted) || wanted.Uint64()-old.Uint64() > maxWait {
		return 0, false
	}
	switch gap := wanted.Uint64() - old.Uint64(); old.Uint64() {
	case now:
		return roundUp(gap), true
	case now / sandbox.BlockTime:
		return roundUp(gap * sandbox.BlockTime), true
	}
	return 0, false
}

// roundUp returns a longer wait that is easy to read.
func roundUp(seconds uint64) uint64 {
	unit := uint64(hour)
	if seconds > 12*hour {
		unit = day
	}
	return (seconds/unit + 1) * unit
}
