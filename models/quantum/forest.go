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

	turns []Turn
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

// A Bloch is the state of one qubit that only RY and CNOT have touched: its expectations of Z and X.
type Bloch struct{ Z, X float64 }

// DecisionQubit simulates only the light cone of qubit 0. Each control is used once and never again, so it can be
// traced out on the spot: all that a CNOT leaves is the target's Z times the control's Z. That is exact, also under
// noise, which scales a qubit by shrink. If trace is given, it receives the state before each CNOT.
func (t *Tree) DecisionQubit(encoded []Turn, shrink float64, trace []Bloch) Bloch {
	z, x := 1.0, 0.0
	for level := range t.Controls {
		z, x = t.turns[2*level].rotate(shrink*z, shrink*x)
		if trace != nil {
			trace[level] = Bloch{z, x}
		}
		z *= shrink * t.control(level, encoded).Z
	}
	z, x = t.turns[len(t.turns)-1].rotate(shrink*z, shrink*x)
	return Bloch{z, x}
}

func (t *Tree) control(level int, encoded []Turn) Bloch {
	feature := encoded[t.Features[t.Controls[level]-1]]
	z, x := t.turns[2*level+1].rotate(feature.Cos, feature.Sin)
	return Bloch{z, x}
}

// SetTurns makes the tree ready for use after a change to its Angles.
func (t *Tree) SetTurns() {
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

// EncodeAngles returns the turn that encodes each feature.
func EncodeAngles(row []float64) []Turn {
	encoded := make([]Turn, len(row))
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
		f.Trees[i].SetTurns()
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
	encoded, votes := EncodeAngles(row), 0.0
	for i := range f.Trees {
		votes += math.Copysign(1, f.Trees[i].DecisionQubit(encoded, shrink, nil).Z)
	}
	return votes / float64(len(f.Trees))
}

// AddGradient adds the derivative of half the squared error by each angle.
func (t *Tree) AddGradient(gradient []float64, encoded []Turn, target float64) {
	var trace [TreeDepth]Bloch
	final := t.DecisionQubit(encoded, 1, trace[:])
	last := len(t.Angles) - 1
	gradient[last] -= (final.Z - target) * final.X
	// byZ and byX are the derivatives by the decision qubit's state, carried backwards.
	byZ, byX := t.turns[last].rotateBack(final.Z-target, 0)
	for level := len(t.Controls) - 1; level >= 0; level-- {
		before, control := trace[level], t.control(level, encoded)
		gradient[2*level+1] -= byZ * before.Z * control.X
		byZ *= control.Z
		gradient[2*level] += byX*before.Z - byZ*before.X
		byZ, byX = t.turns[2*level].rotateBack(byZ, byX)
	}
}
