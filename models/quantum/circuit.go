// Package quantum simulates quantum circuits on the CPU with a state vector, and builds four classifiers on that:
// a quantum neural network, a variational classifier, a support vector machine and a random forest.
//
// Qubit 0 is the most significant bit of a state's index, as in PennyLane.
package quantum

import (
	"fmt"
	"math"
	"math/cmplx"
	"strconv"
	"strings"
)

// MaxQubits bounds a circuit. A state of that size takes 256 MiB, and a gradient needs three.
const MaxQubits = 24

// A Kind is a gate's name in OpenQASM.
type Kind string

// The gates that a circuit can hold.
const (
	H  Kind = "h"
	X  Kind = "x"
	RX Kind = "rx"
	RY Kind = "ry"
	RZ Kind = "rz"
	CX Kind = "cx"
)

func (k Kind) rotates() bool { return k == RX || k == RY || k == RZ }

// A Gate acts on its target. Only CX has a control.
type Gate struct {
	Kind            Kind
	Target, Control int
}

// A Circuit is a list of gates applied to |0...0>. Its angles are given when it runs: one for each rotation, in order.
type Circuit struct {
	Qubits int
	Gates  []Gate
}

// Add appends one-qubit gates on a qubit.
func (c *Circuit) Add(qubit int, kinds ...Kind) {
	for _, kind := range kinds {
		c.Gates = append(c.Gates, Gate{Kind: kind, Target: qubit})
	}
}

// AddCX appends a controlled NOT.
func (c *Circuit) AddCX(control, target int) {
	c.Gates = append(c.Gates, Gate{Kind: CX, Target: target, Control: control})
}

// AddEach appends the same one-qubit gates on every qubit.
func (c *Circuit) AddEach(kinds ...Kind) {
	for qubit := range c.Qubits {
		c.Add(qubit, kinds...)
	}
}

// AddRing appends a controlled NOT from each qubit to the one that many places on.
func (c *Circuit) AddRing(reach int) {
	for qubit := range c.Qubits {
		c.AddCX(qubit, (qubit+reach)%c.Qubits)
	}
}

// Rotations returns the number of angles that the circuit takes.
func (c *Circuit) Rotations() int {
	count := 0
	for _, gate := range c.Gates {
		if gate.Kind.rotates() {
			count++
		}
	}
	return count
}

// QASM returns the circuit with these angles as OpenQASM 2.0.
func (c *Circuit) QASM(angles []float64) string {
	lines := []string{"OPENQASM 2.0;", `include "qelib1.inc";`, fmt.Sprintf("qreg q[%d];", c.Qubits)}
	for _, gate := range c.Gates {
		switch {
		case gate.Kind == CX:
			lines = append(lines, fmt.Sprintf("cx q[%d],q[%d];", gate.Control, gate.Target))
		case gate.Kind.rotates():
			lines = append(lines, fmt.Sprintf("%s(%s) q[%d];", gate.Kind, strconv.FormatFloat(angles[0], 'f', -1, 64), gate.Target))
			angles = angles[1:]
		default:
			lines = append(lines, fmt.Sprintf("%s q[%d];", gate.Kind, gate.Target))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// CheckQubits refuses a number of qubits outside a range.
func CheckQubits(qubits, least, most int) error {
	if qubits < least || qubits > most {
		return fmt.Errorf("cannot simulate %d qubits: the number must be between %d and %d", qubits, least, most)
	}
	return nil
}

func (c *Circuit) check() error {
	if err := CheckQubits(c.Qubits, 1, MaxQubits); err != nil {
		return err
	}
	exists := func(qubit int) bool { return qubit >= 0 && qubit < c.Qubits }
	for i, gate := range c.Gates {
		switch {
		case !gate.Kind.rotates() && gate.Kind != H && gate.Kind != X && gate.Kind != CX:
			return fmt.Errorf("gate %d is the unknown %q", i, gate.Kind)
		case !exists(gate.Target) || !exists(gate.Control):
			return fmt.Errorf("gate %d acts on a qubit outside the register of %d", i, c.Qubits)
		case gate.Kind == CX && gate.Control == gate.Target:
			return fmt.Errorf("gate %d has qubit %d as both control and target", i, gate.Target)
		}
	}
	return nil
}

// A matrix is a one-qubit gate, row by row.
type matrix [4]complex128

var (
	identity = matrix{1, 0, 0, 1}
	hadamard = matrix{math.Sqrt2 / 2, math.Sqrt2 / 2, math.Sqrt2 / 2, -math.Sqrt2 / 2}
	pauliX   = matrix{0, 1, 1, 0}
	paulis   = [3]matrix{pauliX, {0, -1i, 1i, 0}, {1, 0, 0, -1}}
)

// then makes m the gate that applies m first and next after it.
func (m *matrix) then(next *matrix) {
	m[0], m[2] = next[0]*m[0]+next[1]*m[2], next[2]*m[0]+next[3]*m[2]
	m[1], m[3] = next[0]*m[1]+next[1]*m[3], next[2]*m[1]+next[3]*m[3]
}

func (m *matrix) invert() {
	*m = matrix{cmplx.Conj(m[0]), cmplx.Conj(m[2]), cmplx.Conj(m[1]), cmplx.Conj(m[3])}
}

// A Turn is an angle as its sine and cosine.
type Turn struct{ Sin, Cos float64 }

func turnOf(angle float64) Turn {
	sin, cos := math.Sincos(angle)
	return Turn{sin, cos}
}

func (t Turn) doubled() Turn { return Turn{2 * t.Sin * t.Cos, t.Cos*t.Cos - t.Sin*t.Sin} }

// rotate turns the point (a, b) from the first axis towards the second.
func (t Turn) rotate(a, b float64) (float64, float64) { return a*t.Cos - b*t.Sin, a*t.Sin + b*t.Cos }

func (t Turn) rotateBack(a, b float64) (float64, float64) {
	return a*t.Cos + b*t.Sin, b*t.Cos - a*t.Sin
}
