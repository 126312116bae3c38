package proof

import (
	"math/rand/v2"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"

	"solward/analyzers/proof/sandbox"
)

const (
	hour = 60 * 60
	day  = 24 * hour
	// longestArray is the most items that an argument of variable length gets.
	longestArray = 8
)

// A generator makes up steps and scenarios.
type generator struct {
	*world
	random  *rand.Rand
	payable []*function
	// numbers holds those of the scenario at hand, since its amounts must often agree.
	numbers []uint256.Int
	// length is that of every array in the call at hand, for the same reason.
	length int
	// tame is true in a story that mostly uses one amount, lists of one item, and each sender's own address.
	tame bool
	// runaways holds the functions that some number has sent into an endless loop.
	runaways map[*function]bool
}

func newGenerator(w *world) *generator {
	payable := slices.DeleteFunc(slices.Clone(w.functions), func(f *function) bool { return !f.IsPayable() })
	return &generator{world: w, random: rand.New(rand.NewPCG(1, 1)), payable: payable, runaways: map[*function]bool{}}
}

func pick[T any](g *generator, options ...T) T { return options[g.random.IntN(len(options))] }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

// story returns a new scenario in the usual order of events: the deployer sets things up, a user brings funds,
// and the caller of the faulty function prepares and calls it.
func (g *generator) story() scenario {
	g.numbers, g.tame = []uint256.Int{*uint256.NewInt(ether)}, g.chance(40)
	defer func() { g.tame = false }()
	caller := pick(g, deployer, deployer, user, user)
	if len(g.policy.callers) > 0 {
		caller = pick(g, g.policy.callers...)
	} else if len(g.fixedAddresses) > 0 && g.chance(30) {
		caller = pick(g, g.fixedAddresses...)
	}
	var s scenario
	for g.chance(40) {
		s = append(s, g.step(deployer, pick(g, g.helpful...)))
	}
	if g.chance(75) {
		s = append(s, g.funding())
	}
	for percent := 70; g.chance(percent); percent = 35 {
		s = append(s, g.step(pick(g, caller, caller, caller, caller, user), pick(g, g.helpful...)))
	}
	if g.policy.needs != nil {
		s = append(s, g.step(pick(g, deployer, user, stranger), g.policy.needs))
	}
	key := g.step(caller, pick(g, g.ways...))
	key.key = true
	if g.policy.lures {
		key.lured = deployer
	}
	if len(g.policy.doors) == 0 {
		return append(s, key)
	}
	key.inner = g.inner(key.call)
	if s = append(s, key); key.inner.function != key.call.function && g.chance(75) {
		s = append(s, g.sequel(key))
	}
	return s
}

// funding returns a step in which the user brings Ether or tokens.
func (g *generator) funding() step {
	amount := pick(g, *inEther(10), *inEther(10), g.payment())
	switch tokens := g.usedStandIns(); {
	case len(g.payable) > 0 && g.chance(75):
		s := g.step(user, pick(g, g.payable...))
		// An argument may have to repeat the value.
		s = s.replacing(*uint256.NewInt(ether), amount)
		s.value = amount
		return s
	case g.policy.forcesEther && len(g.payable) == 0 && g.chance(70):
		return step{action: forceEther, from: user, to: target(), value: amount}
	case len(tokens) > 0 && g.chance(50):
		return step{from: user, to: pick(g, tokens...), call: helperCalls().transfer.with(wordOf(target()), amount)}
	}
	return g.step(user, pick(g, g.helpful...))
}

func (g *generator) inner(outer *call) *call {
	door := pick(g, g.policy.doors...)
	if door == outer.function && g.chance(80) {
		return outer
	}
	// What the attacker moves out of its own record must go to an account that can collect it.
	return g.call(attacker, door).mapWords(func(word *argument) {
		if word.kind.T == abi.AddressTy && g.chance(60) {
			word.set(wordOf(stranger))
		}
	})
}

// sequel returns a step in which an outsider collects what the key step has gained.
func (g *generator) sequel(key step) step {
	from := pick(g, stranger, stranger, stranger, attacker)
	if g.chance(70) {
		return step{from: from, to: target(), call: key.replacing(wordOf(attacker), wordOf(from)).call}
	}
	return g.step(from, pick(g, g.helpful...))
}

func (g *generator) step(from common.Address, f *function) step {
	s := step{from: from, to: target(), call: g.call(from, f)}
	if f.IsPayable() && g.chance(85) {
		s.value = g.payment()
	}
	if g.chance(10) {
		s.wait = g.wait()
	}
	return s
}

func (g *generator) wait() uint64 { return pick[uint64](g, hour, day, 8*day, 31*day, 366*day) }

func (g *generator) payment() uint256.Int {
	if amount := g.number(false); !amount.IsZero() && amount.Lt(inEther(startingEther/2)) {
		return amount
	}
	return *uint256.NewInt(ether)
}

func (g *generator) call(from common.Address, f *function) *call {
	g.length = pick(g, 1, 1, 1, 2, 2, 2, 2, 3, 0, longestArray)
	if g.tame {
		g.length = 1
	}
	arguments := make([]argument, len(f.Inputs))
	for i := range arguments {
		arguments[i] = g.argument(&f.Inputs[i].Type, from, f)
	}
	return newCall(f, arguments)
}

func (g *generator) argument(kind *abi.Type, from common.Address, f *function) argument {
	a := argument{kind: kind}
	switch kind.T {
	case abi.TupleTy:
		for _, member := range kind.TupleElems {
			a.items = append(a.items, g.argument(member, from, f))
		}
	case abi.SliceTy, abi.ArrayTy:
		length := kind.Size
		if kind.T == abi.SliceTy {
			length = g.length
		}
		for range length {
			a.items = append(a.items, g.argument(kind.Elem, from, f))
		}
	case abi.StringTy:
		a.data = []byte(pick(g, "a", "a", "b"))
	case abi.BytesTy:
		a.data = g.bytes(from)
	case abi.AddressTy:
		a.set(wordOf(g.address(from, f)))
	case abi.BoolTy:
		a.set(uint256.Int{bit(g.chance(65))})
	case abi.FixedBytesTy:
		a.set(pick(g, uint256.Int{3: 1 << 56}, uint256.Int{3: 1 << 56}, uint256.Int{3: 2 << 56}, uint256.Int{}, *new(uint256.Int).SetAllOne()))
	default:
		a.set(g.integer(kind, isOutsider(from), f))
	}
	return a
}

func (g *generator) bytes(from common.Address) []byte {
	if !isOutsider(from) || g.chance(60) {
		return pick(g, nil, nil, []byte{1})
	}
	thief, amount := wordOf(stranger), *uint256.NewInt(ether)
	return pick(g, helperCalls().transfer.with(thief, amount), helperCalls().transferFrom.with(wordOf(user), thief, amount)).input
}

func (g *generator) address(from common.Address, f *function) common.Address {
	switch {
	case f == g.constructor || f == g.initializer:
		return pick(g, deployer, g.standIns[g.random.IntN(argumentStandIns)])
	case g.tame && g.chance(70):
		return from
	case isOutsider(from):
		return pick(g, from, from, from, stranger, attacker, user, user, deployer, standInAt(0), standInAt(0))
	case g.policy.mayNameOutsiders(f) && g.chance(60):
		return pick(g, outsiders...)
	}
	return pick(g, from, user, user, standInAt(0), standInAt(0))
}

func (g *generator) integer(kind *abi.Type, wild bool, f *function) uint256.Int {
	const runawayBits = 7
	number := g.number(wild)
	if number.BitLen() > kind.Size && (!wild || number.BitLen() < 256) || g.runaways[f] && number.BitLen() > runawayBits && g.chance(95) {
		return uint256.Int{pick[uint64](g, 0, 1, 1, 2, 10)}
	}
	return number
}

// number returns an everyday number, or if wild is set, now and then an extreme one.
func (g *generator) number(wild bool) uint256.Int {
	switch {
	case g.tame && g.chance(90):
		return *uint256.NewInt(ether)
	case len(g.numbers) > 0 && g.chance(45):
		return pick(g, g.numbers...)
	case wild && g.chance(12):
		return pick(g, *new(uint256.Int).SetAllOne(), uint256.Int{3: 1 << 63})
	case len(g.constants) > 0 && g.chance(20):
		if constant := pick(g, g.constants...); wild || constant.BitLen() <= plausibleBits {
			return constant
		}
	}
	number := uint256.Int{pick[uint64](g, 0, 0, 1, 1, 1, 2, 10, 100, 1000, ether, ether, 2*ether, 10*ether, sandbox.StartTime+7*day)}
	g.numbers = append(g.numbers, number)
	return number
}
