package quantum

import (
	"errors"
	"fmt"
	"math"

	"solward/models/classical"
)

// BasisPattern turns features between 0 and 1 into the index of a basis state, one qubit for each: 1 from one half up.
func BasisPattern(row []float64) (int, error) {
	if err := errors.Join(checkQubits(len(row), 1, MaxQubits), classical.CheckRow(row, len(row))); err != nil {
		return 0, err
	}
	pattern := 0
	for _, value := range row {
		pattern <<= 1
		if value >= 0.5 {
			pattern |= 1
		}
	}
	return pattern, nil
}

// Superpose prepares the equal superposition of distinct patterns on that many qubits, gate by gate.
// The state has two more qubits, the last ones, which the preparation borrows and returns to |00>.
func Superpose(patterns []int, qubits int) (State, error) {
	if err := checkQubits(qubits, 1, MaxQubits-2); err != nil {
		return nil, err
	}
	if err := checkPatterns(patterns, qubits); err != nil {
		return nil, err
	}
	// The ancilla "stored" is 0 only in the branch that generates the patterns still to come.
	const splitting, stored, ancillas = 0b10, 0b01, 2
	state := make(State, 1<<(qubits+ancillas))
	state[0] = 1
	register := len(state) - 1 - splitting - stored
	for done, pattern := range patterns {
		toggleGenerator := func() {
			for bit := range qubits {
				if pattern>>bit&1 == 1 {
					state.applyWhere(stored, 0, 1<<(bit+ancillas), pauliX)
				}
			}
		}
		toggleGenerator()
		state.applyWhere(stored, 0, splitting, pauliX)
		left := float64(len(patterns) - done)
		keep, split := complex(math.Sqrt((left-1)/left), 0), complex(1/math.Sqrt(left), 0)
		state.applyWhere(splitting, splitting, stored, matrix{keep, -split, split, keep})
		state.applyWhere(register, pattern<<ancillas, splitting, pauliX)
		toggleGenerator()
	}
	apply(state, stored, &pauliX)
	return state, nil
}

func checkPatterns(patterns []int, qubits int) error {
	if len(patterns) == 0 {
		return errors.New("there is no pattern to prepare")
	}
	seen := map[int]bool{}
	for _, pattern := range patterns {
		if pattern < 0 || pattern >= 1<<qubits {
			return fmt.Errorf("the pattern %b does not fit %d qubits", pattern, qubits)
		}
		if seen[pattern] {
			return fmt.Errorf("the pattern %b is given twice", pattern)
		}
		seen[pattern] = true
	}
	return nil
}

// SwapTest finds the fidelity of two states as quantum hardware would: an ancilla between two Hadamard gates
// controls their exchange, and ends as 0 with probability (1 + fidelity) / 2.
func SwapTest(first, second State) (float64, error) {
	if len(first) != len(second) {
		return 0, fmt.Errorf("cannot compare states of %d and %d amplitudes", len(first), len(second))
	}
	qubits := first.qubits()
	if err := checkQubits(2*qubits+1, 1, MaxQubits); err != nil {
		return 0, err
	}
	ancilla := len(first) * len(second)
	joint := make(State, 2*ancilla)
	for i := range ancilla {
		joint[i] = first[i>>qubits] * second[i%len(second)]
	}
	apply(joint, ancilla, &hadamard)
	for bit := range qubits {
		a, b := 1<<bit, 1<<(bit+qubits)
		joint.applyWhere(a, a, b, pauliX)
		joint.applyWhere(ancilla|b, ancilla|b, a, pauliX)
		joint.applyWhere(a, a, b, pauliX)
	}
	apply(joint, ancilla, &hadamard)
	zero := 0.0
	for _, amplitude := range joint[:ancilla] {
		zero += probability(amplitude)
	}
	return 2*zero - 1, nil
}
