package proof

import (
	"fmt"
	"slices"
	"strings"

	"solward/analyzers/facts"

	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"
)

// A gauge is a number that shows the harm, and that both a proof and a Foundry test can read.
type gauge struct {
	read func() *uint256.Int
	// describe returns the gauge's name and its expression in the test.
	describe func() (name, expression string)
	format   func(*uint256.Int) string
}

func (g gauge) value(before, after *uint256.Int) Value {
	name, _ := g.describe()
	return Value{Name: name, Before: g.format(before), After: g.format(after)}
}

func (w *world) etherOf(accounts ...common.Address) *uint256.Int {
	total := new(uint256.Int)
	for _, account := range accounts {
		total.Add(total, w.chain.Balance(account))
	}
	return total
}

// nameOutsiders returns those of the stranger and its contract that act in a scenario. Their holdings count together.
func (w *world) nameOutsiders(s scenario) string {
	var names []string
	for _, outsider := range []common.Address{attacker, stranger} {
		if slices.ContainsFunc(s, func(step step) bool { return step.from == outsider }) {
			names = append(names, w.nameOf(outsider))
		}
	}
	return strings.Join(names, " and ")
}

func sumOver(accounts []common.Address, term func(common.Address) string) string {
	terms := make([]string, len(accounts))
	for i, account := range accounts {
		terms[i] = term(account)
	}
	return strings.Join(terms, " + ")
}

func (w *world) etherGauge(owner string, accounts ...common.Address) gauge {
	return gauge{
		read: func() *uint256.Int { return w.etherOf(accounts...) },
		describe: func() (string, string) {
			return "Ether of " + owner, sumOver(accounts, func(a common.Address) string { return w.addressLiteral(a) + ".balance" })
		},
		format: formatEther,
	}
}

// recordGauge sums what a getter returns for the outsiders.
func (w *world) recordGauge(contract common.Address, getter *function) gauge {
	calls := []*call{getter.with(wordOf(stranger)), getter.with(wordOf(attacker))}
	return gauge{
		read: func() *uint256.Int {
			return new(uint256.Int).Add(w.query(contract, calls[0]), w.query(contract, calls[1]))
		},
		describe: func() (string, string) {
			name := facts.Quote(getter.RawName) + " of " + w.outsidersName
			if contract != target() {
				name = "balance of " + w.outsidersName + " in " + w.nameOf(contract)
			}
			return name, sumOver(outsiders, func(a common.Address) string { return w.queryLiteral(contract, getter.with(wordOf(a))) })
		},
		format: formatNumber,
	}
}

// fundGauges returns the outsiders' Ether, and their balance of each token in play.
func (w *world) fundGauges() []gauge {
	gauges := []gauge{w.etherGauge(w.outsidersName, outsiders...)}
	for _, token := range w.usedStandIns() {
		gauges = append(gauges, w.recordGauge(token, helperCalls().balanceOf))
	}
	return gauges
}

func (w *world) storageGauge(slot common.Hash, part field) gauge {
	return gauge{
		read: func() *uint256.Int {
			word, _ := w.chain.Storage(target(), slot)
			value := part.cut(word)
			return &value
		},
		describe: func() (string, string) {
			literal := new(uint256.Int).SetBytes32(slot[:]).Hex()
			return facts.Quote(w.nameSlot(slot, part)), fmt.Sprintf("stored(%s, %d, %d)", numberLiteral(literal), part.offset, part.bits)
		},
		format: func(value *uint256.Int) string { return w.formatWord(value, part.bits) },
	}
}

// nameSlot puts the keys into a variable's name, as in "users[stranger].amount".
func (w *world) nameSlot(slot common.Hash, part field) string {
	root, members, hasMembers := strings.Cut(part.name, ".")
	for _, key := range w.chain.Keys(slot) {
		root += "[" + w.formatWord(new(uint256.Int).SetBytes32(key[:]), 256) + "]"
	}
	if hasMembers {
		return root + "." + members
	}
	return root
}

// readings returns what each gauge shows after a scenario.
func (w *world) readings(gauges []gauge, s scenario) []*uint256.Int {
	w.play(s)
	return readAll(gauges)
}

func readAll(gauges []gauge) []*uint256.Int {
	values := make([]*uint256.Int, len(gauges))
	for i, g := range gauges {
		values[i] = g.read()
	}
	return values
}

// anyLess reports whether some reading is below its counterpart.
func anyLess(readings, others []*uint256.Int) bool {
	return !slices.EqualFunc(readings, others, func(reading, other *uint256.Int) bool { return !reading.Lt(other) })
}
