package quantum

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"solward/models/classical"
)

// cornerData labels a corner of the cube, which no single threshold or plane separates.
func cornerData(rows int, seed uint64) classical.Data {
	random := rand.New(rand.NewPCG(seed, 0))
	var data classical.Data
	for range rows {
		row := []float64{random.Float64(), random.Float64(), random.Float64(), random.Float64()}
		data.Add(row, row[0] > 0.3 && row[2] < 0.7, 1)
	}
	return data
}

func accuracy(decide func([]float64) float64, data classical.Data) float64 {
	right := 0.0
	for i, row := range data.Rows {
		if decide(row) > 0 == data.Labels[i] {
			right++
		}
	}
	return right / float64(len(data.Rows))
}

func cornerMap() FeatureMap {
	return FeatureMap{Features: []int{0, 1, 2}, Scales: []float64{2, 0.5, 2}}
}

func TestEveryModelLearnsACorner(t *testing.T) {
	train, held := cornerData(1000, 1), cornerData(500, 2)
	dense := Training{Epochs: 20, Steps: 16, Batch: 32, LearningRate: 0.1, Decay: 0.9, Dense: true}
	plain := dense
	plain.Dense = false
	for name, model := range map[string]Classifier{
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
		if got, want := model.Noisy(Noise{})(held.Rows[0]), model.Decide(held.Rows[0]); got != want {
			t.Errorf("%s: without noise the margin is %v, want %v", name, got, want)
		}
		if model.Prepare(2) == nil {
			t.Errorf("%s accepts another number of features", name)
		}
	}
}

func TestKernelEqualsTheSwapTest(t *testing.T) {
	featureMap, rows := cornerMap(), cornerData(6, 3).Rows
	kernel, program := must(featureMap.Kernel(rows)), must(Compile(featureMap.Circuit()))
	for i, first := range rows {
		for j, second := range rows {
			swapped := must(SwapTest(program.State(featureMap.Angles(first)), program.State(featureMap.Angles(second))))
			if math.Abs(swapped-kernel.At(i, j)) > tolerance {
				t.Errorf("rows %d and %d: the SWAP test gives %v, the kernel %v", i, j, swapped, kernel.At(i, j))
			}
		}
	}
}

func TestQSVMMarginIsTheKernelSum(t *testing.T) {
	model := must(TrainQSVM(cornerMap(), cornerData(100, 4), SVMTraining{C: 0.8, Draws: 100}))
	kernel := must(model.Map.Kernel(model.Support))
	for i, row := range model.Support {
		if got, want := model.Decide(row), model.Bias+floats.Dot(model.Coefficients, kernel.RawRowView(i)); math.Abs(got-want) > tolerance {
			t.Fatalf("margin = %v, want %v", got, want)
		}
	}
}

func TestAnnealingComesNearTheExactSolver(t *testing.T) {
	data := cornerData(80, 5)
	problem := classical.SVMProblem{Kernel: must(cornerMap().Kernel(data.Rows))}
	for _, label := range data.Labels {
		problem.Signs, problem.Bounds = append(problem.Signs, signOf(label)), append(problem.Bounds, 0.8)
	}
	exact, annealed := problem.Energy(problem.Solve()), problem.Energy(annealSVM(problem, rand.New(rand.NewPCG(1, 0))))
	if math.Abs(annealed/exact-1) > 0.05 {
		t.Errorf("annealing reaches the energy %v, the solver %v", annealed, exact)
	}
}

func TestLightConeEqualsAllTwentyQubits(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	row := cornerData(1, 6).Rows[0]
	tree := Tree{Controls: []uint8{19, 3, 7, 1, 12, 8, 2, 15, 4}}
	for i := range TreeQubits - 1 {
		tree.Features = append(tree.Features, uint8(i%len(row)))
		tree.Angles = append(tree.Angles, random.NormFloat64())
	}
	tree.setTurns()
	circuit, angles := tree.Circuit(row)
	gradient := make([]float64, len(angles))
	want := must(Compile(circuit)).Gradient(angles, gradient)
	if got := tree.decisionQubit(encodeAngles(row), 1, nil).z; math.Abs(got-want) > tolerance {
		t.Errorf("the light cone gives %v, the state vector %v", got, want)
	}
	// With a miss of 1 the error's derivative is that of <Z0>.
	cone := make([]float64, len(tree.Angles))
	tree.addGradient(cone, encodeAngles(row), want-1)
	for level, control := range tree.Controls {
		if want := []float64{gradient[TreeQubits-1+level], gradient[control-1]}; !floats.EqualApprox(cone[2*level:][:2], want, tolerance) {
			t.Errorf("level %d: derivatives = %v, want %v", level, cone[2*level:][:2], want)
		}
	}
}

func TestTreeNoiseEqualsTrajectories(t *testing.T) {
	row := []float64{0.1, 0.8}
	tree := Tree{Features: []uint8{0, 1}, Controls: []uint8{2, 1}, Angles: []float64{0.4, 0.3, -0.9, 0.2, 0.5}}
	tree.setTurns()
	circuit, angles := tree.Circuit(row)
	circuit.Qubits = 3
	noise := Noise{Probability: 0.05, Trajectories: 20000, Random: rand.New(rand.NewPCG(1, 0))}
	got, want := tree.decisionQubit(encodeAngles(row), noise.shrink(), nil).z, must(Compile(circuit)).NoisyExpectation(angles, noise)
	if math.Abs(got-want) > 0.005 {
		t.Errorf("the light cone gives %v, trajectories %v", got, want)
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
		{"cannot simulate 40 qubits", errorOf(Compile(Circuit{Qubits: 40}))},
		{"cannot simulate 64 qubits", errorOf(TrainVariational(QNN(64), cornerData(3, 1), Training{}))},
		{"cannot simulate 23 qubits", errorOf(Superpose([]int{1}, 23))},
		{"outside the register", errorOf(Compile(Circuit{Qubits: 2, Gates: []Gate{{Kind: H, Target: 2}}}))},
		{"both control and target", errorOf(Compile(Circuit{Qubits: 2, Gates: []Gate{{Kind: CX}}}))},
		{`unknown "t"`, errorOf(Compile(Circuit{Qubits: 2, Gates: []Gate{{Kind: "t"}}}))},
		{"given twice", errorOf(Superpose([]int{1, 1}, 2))},
		{"feature 1 is NaN", errorOf(BasisPattern(spoilt.Rows[2]))},
		{"row 2: feature 1 is NaN", errorOf(TrainVariational(VQC(), spoilt, Training{}))},
		{"row 2: feature 1 is NaN", errorOf(TrainQSVM(cornerMap(), spoilt, SVMTraining{}))},
		{"row 2: feature 1 is NaN", errorOf(TrainForest(spoilt, 0))},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got %v, want an error about %q", test.err, test.want)
		}
	}
}
