package quantum

import (
	"errors"
	"fmt"
	"math/cmplx"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/mat"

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

func (f FeatureMap) compile(width int) (*Program, error) {
	if err := errors.Join(checkQubits(len(f.Features), 2, maxMapQubits), classical.CheckRow(f.Scales, len(f.Features))); err != nil {
		return nil, err
	}
	for _, feature := range f.Features {
		if feature < 0 || feature >= width {
			return nil, fmt.Errorf("the feature map reads feature %d of %d", feature, width)
		}
	}
	return Compile(f.Circuit())
}

// Kernel returns the fidelity between the states of every two rows.
func (f FeatureMap) Kernel(rows [][]float64) (*mat.Dense, error) {
	if err := (classical.Data{Rows: rows, Labels: make([]bool, len(rows))}).Check(); err != nil {
		return nil, err
	}
	program, err := f.compile(len(rows[0]))
	if err != nil {
		return nil, err
	}
	kernel := mat.NewDense(len(rows), len(rows), nil)
	states := make([]State, len(rows))
	for i, row := range rows {
		states[i] = program.State(f.Angles(row))
		for j, earlier := range states[:i+1] {
			fidelity := earlier.Fidelity(states[i])
			kernel.Set(i, j, fidelity)
			kernel.Set(j, i, fidelity)
		}
	}
	return kernel, nil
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

// SVMTraining holds the settings of TrainQSVM.
type SVMTraining struct {
	C float64
	// Draws is the number of rows drawn, by weight and with replacement. The kernel grows with its square.
	Draws int
	// Anneal solves the problem in its QUBO form by simulated annealing, and not by the exact classical solver.
	Anneal bool
	Seed   uint64
}

// TrainQSVM fits a QSVM.
func TrainQSVM(featureMap FeatureMap, data classical.Data, settings SVMTraining) (*QSVM, error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	if settings.C <= 0 || settings.Draws < 2 {
		return nil, fmt.Errorf("cannot train with C = %v on %d rows", settings.C, settings.Draws)
	}
	random := rand.New(rand.NewPCG(settings.Seed, 0))
	counts := make([]float64, len(data.Rows))
	for _, row := range newSampler(data, random).fill(make([]int, settings.Draws)) {
		counts[row]++
	}
	var problem classical.SVMProblem
	var rows [][]float64
	for row, count := range counts {
		if count > 0 {
			rows = append(rows, data.Rows[row])
			problem.Signs = append(problem.Signs, signOf(data.Labels[row]))
			problem.Bounds = append(problem.Bounds, settings.C*count)
		}
	}
	var err error
	if problem.Kernel, err = featureMap.Kernel(rows); err != nil {
		return nil, err
	}
	var multipliers []float64
	if settings.Anneal {
		multipliers = annealSVM(problem, random)
	} else {
		multipliers = problem.Solve()
	}
	model := &QSVM{Map: featureMap, Bias: problem.Bias(multipliers)}
	for i, coefficient := range problem.Signed(multipliers) {
		if multipliers[i] > 1e-9 {
			model.Support = append(model.Support, rows[i])
			model.Coefficients = append(model.Coefficients, coefficient)
		}
	}
	return model, model.Prepare(data.Width())
}

// Prepare implements Classifier.
func (q *QSVM) Prepare(width int) error {
	program, err := q.Map.compile(width)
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
