package malicious

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	model "solward/models/malicious"
)

// The second variable mostly copies the first, and the third stands alone.
func TestFitNetworkFindsTheOneDependency(t *testing.T) {
	var sample observations
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() model.Level { return model.Level(random.IntN(int(model.Levels))) }
	for index := range 2000 {
		row := []model.Level{draw(), draw(), draw()}
		if index%4 != 0 {
			row[1] = row[0]
		}
		sample.Rows, sample.Weights = append(sample.Rows, row), append(sample.Weights, 1)
	}
	network := fitNetwork(sample)
	arcs := slices.Concat(network[0].Parents, network[1].Parents)
	if len(arcs) != 1 || arcs[0] == 2 || len(network[2].Parents) > 0 {
		t.Errorf("got %+v", network)
	}
	total := 0.0
	for row := range model.Level(27) {
		total += math.Exp(logLikelihood(network, []model.Level{row % 3, row / 3 % 3, row / 9}))
	}
	if math.Abs(total-1) > 1e-9 {
		t.Errorf("the probabilities add up to %v", total)
	}
}
