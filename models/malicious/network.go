package malicious

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"
)

// A Level says how often an opcode occurs in a contract.
type Level uint8

// The levels, and their number.
const (
	Absent Level = iota
	Few
	Many
	Levels
)

// A Variable is an opcode whose level the networks model.
type Variable struct {
	Opcode byte
	// Median is the largest count that is Few: the median over the contracts that have the opcode.
	Median int
}

// A Node is a variable of one network.
type Node struct {
	// Parents indexes the variables on which this one depends.
	Parents []int
	// Table holds the probability of each level for each combination of the parents' levels.
	Table [][Levels]float64
}

// A Network is a Bayesian network with one node per variable.
type Network []Node

// Networks models the opcodes of ordinary code, of all malicious code, and of each kind.
type Networks struct {
	Version             int
	Variables           []Variable
	Ordinary, Malicious Network
	ByKind              [Kinds]Network
}

// Counts returns how often each opcode occurs.
func (c Code) Counts() (counts [256]int) {
	for _, op := range c.Opcodes {
		counts[op]++
	}
	return counts
}

// Observe returns the level of each variable.
func (n *Networks) Observe(code Code) []Level {
	counts, observed := code.Counts(), make([]Level, len(n.Variables))
	for index, variable := range n.Variables {
		if count := counts[variable.Opcode]; count > variable.Median {
			observed[index] = Many
		} else if count > 0 {
			observed[index] = Few
		}
	}
	return observed
}

// Combination numbers the levels of the parents.
func Combination(parents []int, observed []Level) (row int) {
	for _, parent := range parents {
		row = row*int(Levels) + int(observed[parent])
	}
	return row
}

// Probability returns that of a variable's observed level, given those of its parents.
func (n Network) Probability(variable int, observed []Level) float64 {
	return n[variable].Table[Combination(n[variable].Parents, observed)][observed[variable]]
}

// A Dependency is one opcode's part in the odds of a kind against ordinary code.
type Dependency struct {
	// Text gives the opcode's count, and those of the opcodes on which it depends in the kind's network.
	Text string
	// Ratio is how many times likelier the kind's network finds that count than the ordinary one does.
	Ratio float64
}

// Explain returns every variable's dependency, from the one most typical of the kind to the one least typical.
func (n *Networks) Explain(code Code, kind Kind) []Dependency {
	counts, observed, network := code.Counts(), n.Observe(code), n.ByKind[kind]
	describe := func(variable int) string {
		op := n.Variables[variable].Opcode
		if counts[op] == 0 {
			return "no " + vm.OpCode(op).String()
		}
		return fmt.Sprintf("%d %s", counts[op], vm.OpCode(op))
	}
	dependencies := make([]Dependency, len(network))
	for variable, node := range network {
		var parents []string
		for _, parent := range node.Parents {
			parents = append(parents, describe(parent))
		}
		text := describe(variable)
		if len(parents) > 0 {
			text += ", given " + strings.Join(parents, " and ")
		}
		dependencies[variable] = Dependency{text, network.Probability(variable, observed) / n.Ordinary.Probability(variable, observed)}
	}
	slices.SortStableFunc(dependencies, func(a, b Dependency) int { return cmp.Compare(b.Ratio, a.Ratio) })
	return dependencies
}
