package proof

import (
	"iter"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"
)

// simpleNumbers are what a proof should use if it can, the best first.
var simpleNumbers = []uint256.Int{{ether}, {1}, {2 * ether}, {10 * ether}, {0}, {2}}

// simplifications yields variations that are shorter or easier to read.
func simplifications(s scenario) iter.Seq[scenario] {
	return func(yield func(scenario) bool) {
		for i := range s {
			if !s[i].key && !yield(s.without(i)) {
				return
			}
		}
		// An earlier call of the faulty function may already do the harm.
		key := s[s.keyIndex()]
		for i, earlier := range s[:s.keyIndex()] {
			sameFunction := earlier.call != nil && earlier.call.function == key.call.function
			if sameFunction && key.inner == nil && !key.isLure() && !yield(s[:i+1].editing(i, func(edited *step) { edited.key = true })) {
				return
			}
		}
		for i := range s {
			for j := i + 1; j < len(s); j++ {
				if s[i].key || s[j].key {
					continue
				}
				// Two steps may cancel out, or one may only hand over what the key step's sender could get itself.
				direct := s.editing(i, func(edited *step) { edited.from = key.from })
				if !yield(s.without(j).without(i)) || !yield(direct.without(j)) {
					return
				}
			}
		}
		for i := range s {
			for _, simpler := range s.simplifyStep(i) {
				if !yield(simpler) {
					return
				}
			}
		}
	}
}

// plainerSender returns an account with no more rights or means than the given one.
func plainerSender(sender common.Address) common.Address {
	if isOutsider(sender) {
		return stranger
	}
	return user
}

// recast gives all of one account's steps to another.
func (s scenario) recast(old, replacement common.Address) scenario {
	recast := s.replacing(wordOf(old), wordOf(replacement))
	for i := range recast {
		if recast[i].from == old {
			recast[i].from = replacement
		}
	}
	return recast
}

// addressSwaps returns pairs of an argument and a more natural one: a person for a stand-in, and an outsider's own address.
func addressSwaps(sender common.Address) [][2]common.Address {
	switch sender {
	case stranger:
		return [][2]common.Address{{standInAt(0), stranger}, {deployer, stranger}, {user, stranger}, {attacker, stranger}}
	case attacker:
		return [][2]common.Address{{standInAt(0), attacker}, {deployer, attacker}, {user, attacker}}
	}
	return [][2]common.Address{{standInAt(0), user}, {standInAt(0), stranger}}
}

func (s scenario) simplifyStep(index int) []scenario {
	var simpler []scenario
	current := s[index]
	if current.wait > 0 {
		simpler = append(simpler, s.editing(index, func(edited *step) { edited.wait = 0 }))
	}
	if !current.value.IsZero() {
		simpler = append(simpler, s.editing(index, func(edited *step) { edited.value.Clear() }))
	}
	if plainer := plainerSender(current.from); plainer != current.from {
		simpler = append(simpler, s.recast(current.from, plainer), s.editing(index, func(edited *step) { edited.from = plainer }))
	}
	if current.call == nil {
		return append(simpler, s.simplifyNumbers(index)...)
	}
	for i, a := range current.call.arguments {
		if a.kind.T == abi.BytesTy && len(a.data) > 0 {
			arguments := cloneArguments(current.call.arguments)
			arguments[i].data = nil
			simpler = append(simpler, s.editing(index, func(edited *step) { edited.call = newCall(current.call.function, arguments) }))
		}
	}
	for _, swap := range addressSwaps(current.from) {
		if swapped := current.replacing(wordOf(swap[0]), wordOf(swap[1])); swapped != current {
			simpler = append(simpler, s.editing(index, func(edited *step) { *edited = swapped }))
		}
	}
	return append(simpler, s.simplifyNumbers(index)...)
}

func (s scenario) simplifyNumbers(index int) []scenario {
	var simpler []scenario
	current := s[index]
	for _, number := range current.numbers() {
		for _, simple := range simpleNumbers {
			if simple == number || number.IsZero() {
				break
			}
			// A narrow type cuts a number, and then it is no simpler.
			alone := current.replacing(number, simple)
			if slices.Contains(alone.numbers(), simple) && !slices.Contains(alone.numbers(), number) {
				simpler = append(simpler, s.replacing(number, simple), s.editing(index, func(edited *step) { *edited = alone }))
			}
		}
	}
	return simpler
}
