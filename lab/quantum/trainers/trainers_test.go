package trainers

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"solward/lab/learn"
	"solward/lab/quantum/basis"
	"solward/models/quantum"

	"gonum.org/v1/gonum/floats"
)

// cornerData labels a corner of the cube, which no single threshold or plane separates.
func cornerData(rows int, seed uint64) learn.Data {
	random := rand.New(rand.NewPCG(seed, 0))
	var data learn.Data
	for range rows {
		row := []float64{random.Float64(), random.Float64(), random.Float64(), random.Float64()}
		data.Add(row, row[0] > 0.3 && row[2] < 0.7, 1)
	}
	return data
}

func accuracy(decide func([]float64) float64, data learn.Data) float64 {
	right := 0.0
	for i, row := range data.Rows {
		if decide(row) > 0 == data.Labels[i] {
			right++
		}
	}
	return right / float64(len(data.Rows))
}

func cornerMap() quantum.FeatureMap {
	return quantum.FeatureMap{Features: []int{0, 1, 2}, Scales: []float64{2, 0.5, 2}}
}

func TestEveryModelLearnsACorner(t *testing.T) {
	train, held := cornerData(1000, 1), cornerData(500, 2)
	dense := Training{Epochs: 20, Steps: 16, Batch: 32, LearningRate: 0.1, Decay: 0.9, Dense: true}
	plain := dense
	plain.Dense = false
	for name, model := range map[string]quantum.Classifier{
		"qnn":           must(TrainVariational(QNN(4), train, dense)),
		"plain qnn":     must(TrainVariational(QNN(4), train, plain)),
		"vqc":           must(TrainVariational(VQC(), train, dense)),
		"qsvm":          must(TrainQSVM(cornerMap(), train, SVMTraining{C: 0.8, Draws: 400})),
		"annealed qsvm": must(TrainQSVM(cornerMap(), train, SVMTraining{C: 0.8, Draws: 200, Anneal: true})),
		"qrf":           must(TrainForest(train, 1)),
	} {
		got := accuracy(model.Decide, held)
		t.Log(name, got)
		if got < 0.85 {
			t.Errorf("%s: accuracy = %v", name, got)
		}
		if got, want := model.Noisy(quantum.Noise{})(held.Rows[0]), model.Decide(held.Rows[0]); got != want {
			t.Errorf("%s: without noise the margin is %v, want %v", name, got, want)
		}
		if model.Prepare(2) == nil {
			t.Errorf("%s accepts another number of features", name)
		}
	}
}

func TestQSVMMarginIsTheKernelSum(t *testing.T) {
	model := must(TrainQSVM(cornerMap(), cornerData(100, 4), SVMTraining{C: 0.8, Draws: 100}))
	kernel := must(Kernel(model.Map, model.Support))
	for i, row := range model.Support {
		if got, want := model.Decide(row), model.Bias+floats.Dot(model.Coefficients, kernel.RawRowView(i)); math.Abs(got-want) > tolerance {
			t.Fatalf("margin = %v, want %v", got, want)
		}
	}
}

func TestAnnealingComesNearTheExactSolver(t *testing.T) {
	data := cornerData(80, 5)
	problem := learn.SVMProblem{Kernel: must(Kernel(cornerMap(), data.Rows))}
	for _, label := range data.Labels {
		problem.Signs, problem.Bounds = append(problem.Signs, signOf(label)), append(problem.Bounds, 0.8)
	}
	exact, annealed := problem.Energy(problem.Solve()), problem.Energy(annealSVM(problem, rand.New(rand.NewPCG(1, 0))))
	if math.Abs(annealed/exact-1) > 0.05 {
		t.Errorf("annealing reaches the energy %v, the solver %v", annealed, exact)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	spoilt := cornerData(3, 1)
	spoilt.Rows[2][1] = math.NaN()
	for _, test := range []struct {
		want string
		err  error
	}{
		{"cannot simulate 64 qubits", errorOf(TrainVariational(QNN(64), cornerData(3, 1), Training{}))},
		{"row 2: feature 1 is NaN", errorOf(TrainVariational(VQC(), spoilt, Training{}))},
		{"row 2: feature 1 is NaN", errorOf(TrainQSVM(cornerMap(), spoilt, SVMTraining{}))},
		{"row 2: feature 1 is NaN", errorOf(TrainForest(spoilt, 0))},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got %v, want an error about %q", test.err, test.want)
		}
	}
}

const tolerance = 1e-9

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestKernelEqualsTheSwapTest(t *testing.T) {
	featureMap, rows := cornerMap(), cornerData(6, 3).Rows
	kernel, program := must(Kernel(featureMap, rows)), must(quantum.Compile(featureMap.Circuit()))
	for i, first := range rows {
		for j, second := range rows {
			swapped := must(basis.SwapTest(program.State(featureMap.Angles(first)), program.State(featureMap.Angles(second))))
			if math.Abs(swapped-kernel.At(i, j)) > tolerance {
				t.Errorf("rows %d and %d: the SWAP test gives %v, the kernel %v", i, j, swapped, kernel.At(i, j))
			}
		}
	}
}
