package trainers

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"solward/lab/learn"
	"solward/models/quantum"
)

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
func TrainQSVM(featureMap quantum.FeatureMap, data learn.Data, settings SVMTraining) (*quantum.QSVM, error) {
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
	var problem learn.SVMProblem
	var rows [][]float64
	for row, count := range counts {
		if count > 0 {
			rows = append(rows, data.Rows[row])
			problem.Signs = append(problem.Signs, signOf(data.Labels[row]))
			problem.Bounds = append(problem.Bounds, settings.C*count)
		}
	}
	var err error
	if problem.Kernel, err = Kernel(featureMap, rows); err != nil {
		return nil, err
	}
	var multipliers []float64
	if settings.Anneal {
		multipliers = annealSVM(problem, random)
	} else {
		multipliers = problem.Solve()
	}
	model := &quantum.QSVM{Map: featureMap, Bias: problem.Bias(multipliers)}
	for i, coefficient := range problem.Signed(multipliers) {
		if multipliers[i] > 1e-9 {
			model.Support = append(model.Support, rows[i])
			model.Coefficients = append(model.Coefficients, coefficient)
		}
	}
	return model, model.Prepare(data.Width())
}

// Kernel returns the fidelity between the states of every two rows.
func Kernel(f quantum.FeatureMap, rows [][]float64) (*mat.Dense, error) {
	if err := (learn.Data{Rows: rows, Labels: make([]bool, len(rows))}).Check(); err != nil {
		return nil, err
	}
	program, err := f.Compile(len(rows[0]))
	if err != nil {
		return nil, err
	}
	kernel := mat.NewDense(len(rows), len(rows), nil)
	states := make([]quantum.State, len(rows))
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
