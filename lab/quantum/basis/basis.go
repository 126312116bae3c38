// Package basis builds states and compares them gate by gate, as quantum hardware would.
package basis

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/cmplx"

	"solward/models/classical"
	"solward/models/quantum"
)

// Pattern turns features between 0 and 1 into the index of a basis state, one qubit for each: 1 from one half up.
func Pattern(row []float64) (int, error) {
	if err := errors.Join(quantum.CheckQubits(len(row), 1, quantum.MaxQubits), classical.CheckRow(row, len(row))); err != nil {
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
func Superpose(patterns []int, qubits int) (quantum.State, error) {
	if err := quantum.CheckQubits(qubits, 1, quantum.MaxQubits-2); err != nil {
		return nil, err
	}
	if err := checkPatterns(patterns, qubits); err != nil {
		return nil, err
	}
	// The ancilla "stored" is 0 only in the branch that generates the patterns still to come.
	const splitting, stored, ancillas = 0b10, 0b01, 2
	state := make(quantum.State, 1<<(qubits+ancillas))
	state[0] = 1
	register := len(state) - 1 - splitting - stored
	for done, pattern := range patterns {
		toggleGenerator := func() {
			for bit := range qubits {
				if pattern>>bit&1 == 1 {
					applyWhere(state, stored, 0, 1<<(bit+ancillas), pauliX)
				}
			}
		}
		toggleGenerator()
		applyWhere(state, stored, 0, splitting, pauliX)
		left := float64(len(patterns) - done)
		keep, split := complex(math.Sqrt((left-1)/left), 0), complex(1/math.Sqrt(left), 0)
		applyWhere(state, splitting, splitting, stored, matrix{keep, -split, split, keep})
		applyWhere(state, register, pattern<<ancillas, splitting, pauliX)
		toggleGenerator()
	}
	applyWhere(state, 0, 0, stored, pauliX)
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
func SwapTest(first, second quantum.State) (float64, error) {
	if len(first) != len(second) {
		return 0, fmt.Errorf("cannot compare states of %d and %d amplitudes", len(first), len(second))
	}
	qubits := bits.TrailingZeros(uint(len(first)))
	if err := quantum.CheckQubits(2*qubits+1, 1, quantum.MaxQubits); err != nil {
		return 0, err
	}
	ancilla := len(first) * len(second)
	joint := make(quantum.State, 2*ancilla)
	for i := range ancilla {
		joint[i] = first[i>>qubits] * second[i%len(second)]
	}
	applyWhere(joint, 0, 0, ancilla, hadamard)
	for bit := range qubits {
		a, b := 1<<bit, 1<<(bit+qubits)
		applyWhere(joint, a, a, b, pauliX)
		applyWhere(joint, ancilla|b, ancilla|b, a, pauliX)
		applyWhere(joint, a, a, b, pauliX)
	}
	applyWhere(joint, 0, 0, ancilla, hadamard)
	zero := 0.0
	for _, amplitude := range joint[:ancilla] {
		zero += real(amplitude * cmplx.Conj(amplitude))
	}
	return 2*zero - 1, nil
}

// A matrix is a one-qubit gate, row by row.
type matrix [4]complex128

var (
	hadamard = matrix{math.Sqrt2 / 2, math.Sqrt2 / 2, math.Sqrt2 / 2, -math.Sqrt2 / 2}
	pauliX   = matrix{0, 1, 1, 0}
)

// applyWhere applies a gate to a qubit in the basis states whose index, under the mask, equals the pattern.
func applyWhere(s quantum.State, mask, pattern, targetBit int, gate matrix) {
	for zero := range s {
		if one := zero | targetBit; zero != one && zero&mask == pattern {
			s[zero], s[one] = gate[0]*s[zero]+gate[1]*s[one], gate[2]*s[zero]+gate[3]*s[one]
		}
	}
}
