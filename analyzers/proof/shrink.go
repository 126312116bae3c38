package proof

import (
	"iter"
	"slices"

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
		for i := range s {
			for j := i + 1; j < len(s); j++ {
				if !s[i].key && !s[j].key && !yield(s.without(j).without(i)) {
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

// addressSwaps returns pairs of an argument and a more natural one: a person for a stand-in, and an outsider's own address.
func addressSwaps(sender common.Address) [][2]common.Address {
	if isOutsider(sender) {
		return [][2]common.Address{{standInAt(0), sender}, {deployer, sender}, {user, sender}}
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
	if plainer, found := map[common.Address]common.Address{attacker: stranger, deployer: user}[current.from]; found {
		simpler = append(simpler, s.editing(index, func(edited *step) { edited.from = plainer }))
	}
	for _, swap := range addressSwaps(current.from) {
		if swapped := current.replacing(wordOf(swap[0]), wordOf(swap[1])); swapped != current {
			simpler = append(simpler, s.editing(index, func(edited *step) { *edited = swapped }))
		}
	}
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
