package learn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"solward/models/classical"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

// uniformData draws rows from the unit cube and labels them.
func uniformData(rows, width int, seed uint64, label func(row []float64, random *rand.Rand) bool) Data {
	random := rand.New(rand.NewPCG(seed, 0))
	var data Data
	for range rows {
		row := make([]float64, width)
		for i := range row {
			row[i] = random.Float64()
		}
		data.Add(row, label(row, random), 1)
	}
	return data
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestLogisticRecoversTheGeneratingWeights(t *testing.T) {
	data := uniformData(20000, 3, 1, func(row []float64, random *rand.Rand) bool {
		return random.Float64() < classical.Sigmoid(4*row[0]-2*row[1]-1)
	})
	model := must(FitLogistic(data, 1e-3))
	if got := append(slices.Clone(model.Weights), model.Bias); !floats.EqualApprox(got, []float64{4, -2, 0, -1}, 0.15) {
		t.Errorf("weights and bias = %v", got)
	}
}

func TestReductionFindsWhatMatters(t *testing.T) {
	data := uniformData(2000, 4, 2, func(row []float64, _ *rand.Rand) bool {
		row[1], row[3] = 7, 2*row[0]
		return row[2] > 0.5
	})
	varying := Varying(data, 1e-6)
	if !slices.Equal(varying, []int{0, 2, 3}) {
		t.Errorf("varying features = %v", varying)
	}
	information := func(feature int) float64 { return MutualInformation(data, feature) }
	if best := Best(varying, 1, information); best[0] != 2 || math.Abs(information(2)-math.Ln2) > 0.06 {
		t.Errorf("best feature = %v, with %v nats", best, information(best[0]))
	}
	pca := must(FitPCA(data, varying, 4))
	var reduced Data
	for _, row := range data.Rows {
		reduced.Add(pca.Project(nil, row), false, 1)
	}
	// Features 0 and 3 are one direction, so only two components carry variance.
	for component, want := range []float64{1, 1, 0, 0} {
		if got := stat.PopVariance(reduced.Column(component), nil); math.Abs(got-want) > 1e-9 {
			t.Errorf("component %d has variance %v, want %v", component, got, want)
		}
	}
	if got := math.Abs(stat.Correlation(reduced.Column(0), data.Column(0), nil)); got < 0.999 {
		t.Errorf("the first component has correlation %v with the widest direction", got)
	}
}

func TestTreesLearnAnInteractionAndMissingValues(t *testing.T) {
	label := func(row []float64, random *rand.Rand) bool {
		if random.IntN(5) == 0 {
			row[2] = math.NaN()
			return true
		}
		return row[0] > 0.3 != (row[1] > 0.6)
	}
	trees := must(FitTrees(uniformData(3000, 4, 3, label), DefaultBoosting()))
	held, wrong := uniformData(1000, 4, 4, label), 0
	for i, row := range held.Rows {
		if trees.Predict(row) > 0.5 != held.Labels[i] {
			wrong++
		}
	}
	if wrong > 15 {
		t.Errorf("%d of 1000 unseen rows are wrong", wrong)
	}
	if importance := Importance(trees); importance[3] > 0.01 || min(importance[0], importance[1], importance[2]) < 0.1 {
		t.Errorf("importance = %v", importance)
	}
	if got := trees.Contributions([]float64{0.1, 0.1, math.NaN(), 0.5}); floats.MaxIdx(got) != 2 {
		t.Errorf("contributions = %v, want most from the missing value", got)
	}
}

func TestOneStumpMatchesTheClosedForm(t *testing.T) {
	data := Data{Rows: [][]float64{{1}, {2}, {3}, {4}}, Labels: []bool{false, false, true, true}}
	settings := DefaultBoosting()
	settings.Rounds, settings.Depth, settings.LearningRate, settings.MinChildWeight = 1, 1, 1, 0
	// Each side has gradient ±1 and hessian 1/2, and the penalty is 1.
	if got, want := must(FitTrees(data, settings)).Predict([]float64{2.6}), classical.Sigmoid(1/1.5); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestContributionsAddUpToThePrediction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(-1)}))
		rows := rapid.SliceOfN(rapid.SliceOfN(value, 3, 3), 1, 40).Draw(t, "rows")
		labels := rapid.SliceOfN(rapid.Bool(), len(rows), len(rows)).Draw(t, "labels")
		settings := Boosting{Rounds: 4, Depth: 3, Bins: 5, LearningRate: 0.5, L2: 1, RowShare: 0.8, FeatureShare: 0.7}
		trees := must(FitTrees(Data{Rows: rows, Labels: labels}, settings))
		if err := trees.Check(3); err != nil {
			t.Fatal(err)
		}
		logOdds := trees.Base + floats.Sum(trees.Contributions(rows[0]))
		for _, root := range trees.Roots {
			logOdds += trees.Nodes[root].Value
		}
		if math.Abs(classical.Sigmoid(logOdds)-trees.Predict(rows[0])) > 1e-9 {
			t.Fatalf("the contributions give %v, the prediction is %v", classical.Sigmoid(logOdds), trees.Predict(rows[0]))
		}
	})
}

func TestSVMFindsTheWidestMargin(t *testing.T) {
	points := mat.NewDense(4, 1, []float64{0, 1, 3, 5})
	var kernel mat.Dense
	kernel.Mul(points, points.T())
	problem := SVMProblem{Kernel: &kernel, Signs: []float64{-1, -1, 1, 1}, Bounds: []float64{9, 9, 9, 9}}
	multipliers := problem.Solve()
	// The decision function is x - 2, held by the points 1 and 3.
	got := append(slices.Clone(multipliers), problem.Bias(multipliers), problem.Energy(multipliers))
	if !floats.EqualApprox(got, []float64{0, 0.5, 0.5, 0, -2, -0.5}, 1e-3) {
		t.Errorf("multipliers, bias and energy = %v", got)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	labels := []bool{true, false}
	looping := classical.Trees{Width: 1, Gains: []float64{0}, Roots: []int32{1}, Nodes: []classical.Node{{}, {Left: 1}, {}}}
	for want, err := range map[string]error{
		"no training data":    errorOf(FitTrees(Data{}, DefaultBoosting())),
		"row 1 has 2 feature": errorOf(FitTrees(Data{Rows: [][]float64{{1}, {1, 2}}, Labels: labels}, DefaultBoosting())),
		"out of range":        errorOf(FitTrees(Data{Rows: [][]float64{{1}, {2}}, Labels: labels}, Boosting{})),
		"feature 0 is NaN":    errorOf(FitLogistic(Data{Rows: [][]float64{{1}, {math.NaN()}}, Labels: labels}, 1)),
		"damaged at node 1":   looping.Check(1),
		"1 features, not 2":   looping.Check(2),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func BenchmarkTreesPredict(b *testing.B) {
	data := uniformData(5000, 12, 5, func(row []float64, random *rand.Rand) bool { return random.Float64() < row[0]*row[1] })
	trees := must(FitTrees(data, DefaultBoosting()))
	for i := 0; b.Loop(); i++ {
		trees.Predict(data.Rows[i%len(data.Rows)])
	}
}
