package proof

import (
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"
)

// An action is what a step does.
type action int

const (
	// transact sends the step's call.
	transact action = iota
	// forceEther sends the step's value by SELFDESTRUCT, which no contract can refuse.
	forceEther
	// refuse makes the step's recipient a contract that reverts every call.
	refuse
)

// A step is one transaction of a scenario.
type step struct {
	action   action
	from, to common.Address
	call     *call
	value    uint256.Int
	// wait is the number of seconds that pass before the step, besides one block.
	wait uint64
	// toppedUp gives the sender the step's value first.
	toppedUp bool

	// key marks the one step that must do the harm.
	key bool
	// inner is what the attacker calls when the step calls it back.
	inner *call
	// lured is the insider who starts the transaction by calling the attacker, if any.
	lured common.Address
}

func (s *step) isLure() bool { return s.lured != common.Address{} }

func (s *step) origin() common.Address {
	switch {
	case s.isLure():
		return s.lured
	case s.from == attacker:
		return stranger
	}
	return s.from
}

// A scenario is the transactions that follow the deployment.
type scenario []step

func (s scenario) keyIndex() int {
	return slices.IndexFunc(s, func(step step) bool { return step.key })
}

// inserting returns a copy with more steps at an index.
func (s scenario) inserting(index int, steps ...step) scenario {
	return slices.Concat(s[:index], steps, s[index:])
}

func (s scenario) without(index int) scenario { return slices.Concat(s[:index], s[index+1:]) }

// editing returns a copy with one step changed.
func (s scenario) editing(index int, edit func(*step)) scenario {
	edited := slices.Clone(s)
	edit(&edited[index])
	return edited
}

// replacing returns the step with one word put in the place of another, in its value and its arguments.
func (s step) replacing(old, replacement uint256.Int) step {
	if s.value == old && (s.call == nil || s.call.IsPayable()) {
		s.value = replacement
	}
	if s.call == nil {
		return s
	}
	replace := func(word *argument) {
		if word.word == old {
			word.set(replacement)
		}
	}
	s.call = s.call.mapWords(replace)
	if s.inner != nil {
		s.inner = s.inner.mapWords(replace)
	}
	return s
}

// replacing returns a copy with one word put in the place of another throughout.
func (s scenario) replacing(old, replacement uint256.Int) scenario {
	replaced := make(scenario, len(s))
	for i := range s {
		replaced[i] = s[i].replacing(old, replacement)
	}
	return replaced
}

// numbers returns the value and the integer arguments of a step.
func (s *step) numbers() []uint256.Int {
	var numbers []uint256.Int
	if !s.value.IsZero() {
		numbers = append(numbers, s.value)
	}
	for _, c := range []*call{s.call, s.inner} {
		if c == nil {
			continue
		}
		for word := range words(c.arguments) {
			if word.kind.T == abi.UintTy || word.kind.T == abi.IntTy {
				numbers = append(numbers, word.word)
			}
		}
	}
	return numbers
}

// A policy says which scenarios count for a goal, and what they should hold.
type policy struct {
	// callers may send the key step. If there are none, anyone may.
	callers []common.Address
	// trust says how far insiders may go in naming an outsider.
	trust trust
	// doors are the functions to re-enter. With them, steps may follow the key step.
	doors []*function
	// needs is a function that must be called before the key step, or nil.
	needs *function
	// lures has an insider start the key step's transaction, and forcesEther allows that action
	// on a contract with no payable function.
	lures, forcesEther bool
	// watch, if set, sees each instruction of the key step's own frame.
	watch watcher
}

type trust int

const (
	// distrust keeps a proof from resting on a right that an insider gave away.
	distrust trust = iota
	// paying lets insiders credit an outsider, and no more.
	paying
	unlimited
)

// plausibleBits bounds the numbers that insiders choose: a trillion tokens of 18 decimals need 100 bits.
const plausibleBits = 100

// allows reports whether a step is one that its sender could be expected to make.
func (p *policy) allows(s *step) bool {
	if s.key && len(p.callers) > 0 && !slices.Contains(p.callers, s.from) || isOutsider(s.lured) {
		return false
	}
	if s.call == nil || isOutsider(s.from) {
		return true
	}
	mayName := p.mayNameOutsiders(s.call.function)
	for word := range words(s.call.arguments) {
		if !mayName && isOutsider(word.word.Bytes20()) || word.kind.T == abi.UintTy && word.word.BitLen() > plausibleBits {
			return false
		}
	}
	return true
}

func (p *policy) mayNameOutsiders(f *function) bool {
	return p.trust == unlimited || p.trust == paying && f.credits
}
