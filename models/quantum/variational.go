package quantum

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"solward/models/classical"
)

// An Ansatz is the shape of a variational circuit.
type Ansatz struct {
	// Reuploads selects the QNN, each of whose layers encodes the input, applies RZ and RY, and a CNOT ring.
	// Otherwise it is the VQC, which encodes the input once before strongly entangling layers.
	Reuploads      bool
	Qubits, Layers int
}

// Circuit returns the gates, and the indices of the angles that encode the input.
func (a Ansatz) Circuit() (circuit Circuit, encoders []int) {
	circuit.Qubits = a.Qubits
	for layer := range a.Layers {
		if a.Reuploads || layer == 0 {
			first := circuit.Rotations()
			for qubit := range a.Qubits {
				encoders = append(encoders, first+qubit)
			}
			circuit.AddEach(RY)
		}
		if a.Reuploads {
			circuit.AddEach(RZ, RY)
			circuit.AddRing(1)
		} else {
			circuit.AddEach(RZ, RY, RZ)
			circuit.AddRing(1 + layer%(a.Qubits-1))
		}
	}
	return circuit, encoders
}

// Check refuses a shape that cannot be simulated.
func (a Ansatz) Check() error {
	const maxLayers = 100
	if a.Layers < 1 || a.Layers > maxLayers {
		return fmt.Errorf("a circuit has 1 to %d layers, not %d", maxLayers, a.Layers)
	}
	return CheckQubits(a.Qubits, 2, MaxQubits)
}

// Variational is a trained QNN or VQC. Its margin is <Z0>, so the probability is (1 + margin) / 2.
type Variational struct {
	Ansatz Ansatz
	// Offsets holds each rotation's angle when every feature is one half.
	Offsets []float64
	// Encoding holds, for each encoding rotation in turn, the angle that a unit of each feature adds.
	Encoding []float64

	program  *Program
	encoders []int
}

// Prepare implements Classifier.
func (v *Variational) Prepare(width int) error {
	if err := v.Ansatz.Check(); err != nil {
		return err
	}
	circuit, encoders := v.Ansatz.Circuit()
	program, err := Compile(circuit)
	v.program, v.encoders = program, encoders
	if misfit := errors.Join(classical.CheckRow(v.Offsets, circuit.Rotations()), classical.CheckRow(v.Encoding, len(encoders)*width)); misfit != nil {
		return fmt.Errorf("the circuit's weights do not fit %d features: %w", width, misfit)
	}
	return err
}

// Angles returns the circuit's angles for an input.
func (v *Variational) Angles(row []float64) []float64 {
	angles, centred := slices.Clone(v.Offsets), slices.Clone(row)
	floats.AddConst(-0.5, centred)
	for slot, angle := range v.encoders {
		angles[angle] += floats.Dot(v.Encoding[slot*len(centred):][:len(centred)], centred)
	}
	return angles
}

// Program returns the compiled circuit of a prepared model.
func (v *Variational) Program() *Program { return v.program }

// Decide implements Classifier.
func (v *Variational) Decide(row []float64) float64 { return v.program.Expectation(v.Angles(row)) }

// Noisy implements Classifier.
func (v *Variational) Noisy(noise Noise) func(row []float64) float64 {
	return func(row []float64) float64 { return v.program.NoisyExpectation(v.Angles(row), noise) }
}
