package quantum

import (
	"errors"
	"fmt"
	"math/cmplx"
	"sync"

	"gonum.org/v1/gonum/cmplxs"

	"solward/models/classical"
)

// A FeatureMap prepares a state from an input: twice over, Hadamard gates, RZ by the scaled features, and a CNOT
// ring. Without the Hadamards RZ would leave |0> as it is, and without the repeat the ring would cancel in the kernel.
type FeatureMap struct {
	// Features says which feature each qubit encodes, and Scales the angle for a unit of it.
	Features []int
	Scales   []float64
}

const (
	mapRepeats = 2
	// maxMapQubits bounds the observable of a QSVM, which has 4^qubits entries.
	maxMapQubits = 10
)

// Circuit returns the map's gates.
func (f FeatureMap) Circuit() Circuit {
	circuit := Circuit{Qubits: len(f.Features)}
	for range mapRepeats {
		circuit.AddEach(H, RZ)
		circuit.AddRing(1)
	}
	return circuit
}

// Angles returns the circuit's angles for an input.
func (f FeatureMap) Angles(row []float64) []float64 {
	angles := make([]float64, 0, mapRepeats*len(f.Features))
	for range mapRepeats {
		for qubit, feature := range f.Features {
			angles = append(angles, f.Scales[qubit]*row[feature])
		}
	}
	return angles
}

// Compile checks the map against the number of features, and returns its program.
func (f FeatureMap) Compile(width int) (*Program, error) {
	if err := errors.Join(CheckQubits(len(f.Features), 2, maxMapQubits), classical.CheckRow(f.Scales, len(f.Features))); err != nil {
		return nil, err
	}
	for _, feature := range f.Features {
		if feature < 0 || feature >= width {
			return nil, fmt.Errorf("the feature map reads feature %d of %d", feature, width)
		}
	}
	return Compile(f.Circuit())
}

// A QSVM is a support vector machine on the fidelity kernel.
type QSVM struct {
	Map          FeatureMap
	Support      [][]float64
	Coefficients []float64
	Bias         float64

	program   *Program
	noiseless func() func(row []float64) float64
}

// Prepare implements Classifier.
func (q *QSVM) Prepare(width int) error {
	program, err := q.Map.Compile(width)
	if err != nil {
		return err
	}
	err = classical.CheckRow(append([]float64{q.Bias}, q.Coefficients...), 1+len(q.Support))
	for i := 0; i < len(q.Support) && err == nil; i++ {
		err = classical.CheckRow(q.Support[i], width)
	}
	if err != nil {
		return fmt.Errorf("the support vectors do not fit %d features: %w", width, err)
	}
	q.program = program
	q.noiseless = sync.OnceValue(func() func([]float64) float64 { return q.Noisy(Noise{}) })
	return nil
}

// Decide implements Classifier.
func (q *QSVM) Decide(row []float64) float64 { return q.noiseless()(row) }

// Noisy implements Classifier. The noise strikes both states of each fidelity.
//
// The sum of coefficient times |<support|input>|² is the expectation of one observable, so a decision costs the
// same however many support vectors there are.
func (q *QSVM) Noisy(noise Noise) func(row []float64) float64 {
	size := 1 << q.program.qubits
	columns := make([]State, size)
	for i := range columns {
		columns[i] = make(State, size)
	}
	for i, support := range q.Support {
		q.program.mixture(q.Map.Angles(support), noise, func(state State, share float64) {
			for j, column := range columns {
				cmplxs.AddScaled(column, complex(share*q.Coefficients[i], 0)*cmplx.Conj(state[j]), state)
			}
		})
	}
	return func(row []float64) float64 {
		margin := q.Bias
		q.program.mixture(q.Map.Angles(row), noise, func(state State, share float64) {
			for j, column := range columns {
				margin += share * real(cmplxs.Dot(state, column)*state[j])
			}
		})
		return margin
	}
}
