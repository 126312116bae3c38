package quantum

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"solward/models/classical"
)

// The size of the quantum random forest.
const (
	ForestTrees = 220
	TreeQubits  = 20
	TreeDepth   = 9
)

// A Forest is a quantum random forest. Its margin is the share of votes for, less the share against.
type Forest struct {
	Trees []Tree
}

// A Tree is a shallow circuit that votes by the sign of Z on qubit 0, the decision qubit.
//
// Each other qubit encodes a feature by RY. At each level the decision qubit turns by RY and is then the target
// of a CNOT from one of them. A last RY sets the axis of the measurement.
type Tree struct {
	// Features says which feature each of the qubits from 1 on encodes.
	Features []uint8
	// Controls holds the qubit that each level reads. None is read twice.
	Controls []uint8
	// Angles holds, for each level, the decision qubit's turn and an offset to the control's encoding; then the last turn.
	Angles []float64

	turns []turn
}

// Circuit returns the whole circuit and its angles for an input.
func (t *Tree) Circuit(row []float64) (circuit Circuit, angles []float64) {
	circuit.Qubits = TreeQubits
	for i, feature := range t.Features {
		circuit.Add(i+1, RY)
		angles = append(angles, math.Pi*row[feature])
	}
	for level, control := range t.Controls {
		angles[control-1] += t.Angles[2*level+1]
		circuit.Add(0, RY)
		circuit.AddCX(int(control), 0)
		angles = append(angles, t.Angles[2*level])
	}
	circuit.Add(0, RY)
	return circuit, append(angles, t.Angles[len(t.Angles)-1])
}

// A bloch is the state of one qubit that only RY and CNOT have touched: its expectations of Z and X.
type bloch struct{ z, x float64 }

// decisionQubit simulates only the light cone of qubit 0. Each control is used once and never again, so it can be
// traced out on the spot: all that a CNOT leaves is the target's Z times the control's Z. That is exact, also under
// noise, which scales a qubit by shrink. If trace is given, it receives the state before each CNOT.
func (t *Tree) decisionQubit(encoded []turn, shrink float64, trace []bloch) bloch {
	z, x := 1.0, 0.0
	for level := range t.Controls {
		z, x = t.turns[2*level].rotate(shrink*z, shrink*x)
		if trace != nil {
			trace[level] = bloch{z, x}
		}
		z *= shrink * t.control(level, encoded).z
	}
	z, x = t.turns[len(t.turns)-1].rotate(shrink*z, shrink*x)
	return bloch{z, x}
}

func (t *Tree) control(level int, encoded []turn) bloch {
	feature := encoded[t.Features[t.Controls[level]-1]]
	z, x := t.turns[2*level+1].rotate(feature.cos, feature.sin)
	return bloch{z, x}
}

func (t *Tree) setTurns() {
	t.turns = slices.Grow(t.turns[:0], len(t.Angles))
	for _, angle := range t.Angles {
		t.turns = append(t.turns, turnOf(angle))
	}
}

func (t *Tree) wellFormed(width int) bool {
	if len(t.Features) != TreeQubits-1 || int(slices.Max(t.Features)) >= width {
		return false
	}
	var read [TreeQubits]bool
	for _, control := range t.Controls {
		if control == 0 || control >= TreeQubits || read[control] {
			return false
		}
		read[control] = true
	}
	return classical.CheckRow(t.Angles, 2*len(t.Controls)+1) == nil
}

func encodeAngles(row []float64) []turn {
	encoded := make([]turn, len(row))
	for feature, value := range row {
		encoded[feature] = turnOf(math.Pi * value)
	}
	return encoded
}

// Prepare implements Classifier.
func (f *Forest) Prepare(width int) error {
	if len(f.Trees) == 0 {
		return errors.New("the forest has no trees")
	}
	for i := range f.Trees {
		if !f.Trees[i].wellFormed(width) {
			return fmt.Errorf("tree %d is no circuit over %d features", i, width)
		}
		f.Trees[i].setTurns()
	}
	return nil
}

// Decide implements Classifier.
func (f *Forest) Decide(row []float64) float64 { return f.vote(row, 1) }

// Noisy implements Classifier. It is exact, and draws no trajectories.
func (f *Forest) Noisy(noise Noise) func(row []float64) float64 {
	return func(row []float64) float64 { return f.vote(row, noise.shrink()) }
}

func (f *Forest) vote(row []float64, shrink float64) float64 {
	encoded, votes := encodeAngles(row), 0.0
	for i := range f.Trees {
		votes += math.Copysign(1, f.Trees[i].decisionQubit(encoded, shrink, nil).z)
	}
	return votes / float64(len(f.Trees))
}
