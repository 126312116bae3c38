package summary

import (
	"math/bits"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// A Way is a set of a function's checks, by their index, that together let a caller through.
type Way uint8

// maxChecks is the width of a Way. Further checks count as the last.
const maxChecks = 8

// An Effect is a write or a call, with the ways to make it happen. Anyone can if the only one is empty.
type Effect struct {
	Name string
	Ways []Way
}

// Ways returns the least sets of checks that let a caller have any of the function's effects.
func (f *Function) Ways() (ways []Way) {
	for _, effect := range f.Effects {
		ways = append(ways, effect.Ways...)
	}
	return least(ways)
}

// WaysOf returns the ways to one of the function's effects.
func (f *Function) WaysOf(name string) []Way {
	if i := slices.IndexFunc(f.Effects, func(effect Effect) bool { return effect.Name == name }); i >= 0 {
		return f.Effects[i].Ways
	}
	return f.Ways()
}

// WaysTo returns the ways to one of the function's calls.
func (f *Function) WaysTo(call *Call) []Way { return f.WaysOf(callEffect(call.Name)) }

// WriteEffect names the effect of writing a variable.
func WriteEffect(variable string) string { return "write " + facts.Quote(variable) }

func callEffect(callee string) string { return "call " + facts.Quote(callee) }

// ChecksOf returns the checks of a way.
func (f *Function) ChecksOf(way Way) (checks []Check) {
	for index, check := range f.Checks {
		if way&(1<<index) != 0 {
			checks = append(checks, check)
		}
	}
	return checks
}

// least drops the ways that hold another.
func least(ways []Way) (kept []Way) {
	for _, way := range slices.Sorted(slices.Values(ways)) {
		if !slices.ContainsFunc(kept, func(other Way) bool { return other&way == other }) {
			kept = append(kept, way)
		}
	}
	return kept
}

// A Lock keeps a function from being entered while it runs.
type Lock struct {
	Name  string
	Route []Frame `json:",omitzero"`
}

func (s *Summariser) lockOf(entry *evm.Entry) *Lock {
	taken := s.takingOfLock(entry)
	if taken == nil {
		return nil
	}
	return &Lock{taken.Name(), routeTo(&taken.Event)}
}

// takingOfLock returns the write after which a second call could not get as far, until the first undoes it. It may be nil.
func (s *Summariser) takingOfLock(entry *evm.Entry) *evm.Write {
	taken, known := s.locks[entry]
	if known {
		return taken
	}
	seen := facts.Variables{}
	for _, write := range entry.Writes {
		if !seen[write.Variable] && s.IsLock(entry, write.Variable) && s.Gate(&write.Event) == nil && s.shutsOut(write) {
			taken = write
			break
		}
		seen[write.Variable] = true
	}
	s.locks[entry] = taken
	return taken
}

// shutsOut leaves out a flag such as that of a token's own swap, which only skips a part of the function.
func (s *Summariser) shutsOut(write *evm.Write) bool {
	state := s.StateAt(&write.Event, nil)
	return slices.ContainsFunc(write.Entry.Branches, func(branch *evm.Branch) bool {
		return branch.Required != nil && branch.Required.Reads(write.Variable) && branch.Precedes(&write.Event) && state.Refutes(branch.Required)
	})
}

// addGuards adds an entry point's checks of its caller, and which of them each effect needs.
func (s *Summariser) addGuards(f *Function, entry *evm.Entry) {
	var effects []Effect
	finder := newCheckFinder(s, entry)
	events, names := s.effectsOf(entry)
	known := map[*evm.Condition][]Way{}
	for i, event := range events {
		at := slices.IndexFunc(effects, func(effect Effect) bool { return effect.Name == names[i] })
		if at < 0 {
			at, effects = len(effects), append(effects, Effect{Name: names[i]})
		}
		if slices.Contains(effects[at].Ways, 0) {
			continue
		}
		if known[event.Conditions] == nil {
			known[event.Conditions] = finder.waysTo(event)
		}
		effects[at].Ways = least(slices.Concat(effects[at].Ways, known[event.Conditions]))
	}
	f.Checks, f.Effects, f.Amounts = finder.used(effects), effects, distinct(finder.amounts)
	if f.SeesChecks = finder.seesAny(); len(f.Checks) == 0 {
		f.Switched = finder.switched()
	}
}

// effectsOf names what an entry point changes. If that is nothing, it is to succeed.
func (s *Summariser) effectsOf(entry *evm.Entry) (events []*evm.Event, names []string) {
	for _, write := range s.LastingWrites(entry) {
		events, names = append(events, &write.Event), append(names, WriteEffect(write.Name()))
	}
	for _, call := range entry.Calls {
		if !facts.IsView(call) {
			events, names = append(events, &call.Event), append(names, callEffect(call.Name()))
		}
	}
	changesNothing := len(events) == 0
	for _, exit := range entry.Exits {
		if exit.Op == vm.SELFDESTRUCT {
			events, names = append(events, &exit.Event), append(names, "destroy the contract")
		} else if changesNothing {
			events, names = append(events, &exit.Event), append(names, "run it")
		}
	}
	return events, names
}

// waysTo tries sets of checks, the smallest first.
func (f *checkFinder) waysTo(event *evm.Event) (ways []Way) {
	passes := func(met Way) bool {
		return f.MustPass(event, func(test *evm.Term) bool { return f.wayOf(test)&^met != 0 }) == nil
	}
	if !f.hasAny || passes(0) {
		return []Way{0}
	}
	// The search stops at the first barrier, so this one is to meet the checks behind it.
	passes(^Way(0))
	var required, optional Way
	for index := range f.checks {
		if check := Way(1) << index; passes(^check) {
			optional |= check
		} else {
			required |= check
		}
	}
	for size := 0; size <= bits.OnesCount8(uint8(optional)); size++ {
		for subset := optional; ; subset = (subset - 1) & optional {
			way := required | subset
			if bits.OnesCount8(uint8(subset)) == size && !slices.ContainsFunc(ways, func(other Way) bool { return other&way == other }) && passes(way) {
				ways = append(ways, way)
			}
			if subset == 0 {
				break
			}
		}
	}
	return ways
}

// used returns the checks that some effect needs, and renumbers the ways to match.
func (f *checkFinder) used(effects []Effect) (checks []Check) {
	var all Way
	for _, effect := range effects {
		for _, way := range effect.Ways {
			all |= way
		}
	}
	for index, check := range f.checks {
		if all&(1<<index) != 0 {
			checks = append(checks, f.describe(check))
		}
	}
	for _, effect := range effects {
		for at, way := range effect.Ways {
			effect.Ways[at] = 0
			for index := range maxChecks {
				if bit := Way(1) << index; way&bit != 0 {
					effect.Ways[at] |= 1 << bits.OnesCount8(uint8(all&(bit-1)))
				}
			}
		}
	}
	return checks
}
