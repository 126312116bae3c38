package trainers

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"solward/lab/learn"
	"solward/models/quantum"
)

// TrainForest grows each tree on a bootstrap sample of its own and a random choice of features.
func TrainForest(data learn.Data, seed uint64) (*quantum.Forest, error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	if data.Width() > math.MaxUint8 {
		return nil, fmt.Errorf("the forest takes at most %d features, not %d", math.MaxUint8, data.Width())
	}
	const bootstrapRows = 384
	random := rand.New(rand.NewPCG(seed, 0))
	grower := treeGrower{data: data, random: random, sample: make([]int, bootstrapRows)}
	for _, row := range data.Rows {
		grower.encoded = append(grower.encoded, quantum.EncodeAngles(row))
	}
	sampler, forest := newSampler(data, random), &quantum.Forest{}
	for range quantum.ForestTrees {
		sampler.fill(grower.sample)
		forest.Trees = append(forest.Trees, grower.grow())
	}
	return forest, forest.Prepare(data.Width())
}

// A treeGrower fits trees to the squared error between <Z0> and the label as 1 or -1.
type treeGrower struct {
	data    learn.Data
	encoded [][]quantum.Turn
	sample  []int
	random  *rand.Rand
}

// grow tries to add a level TreeDepth times, and keeps those that lower the error.
func (g *treeGrower) grow() quantum.Tree {
	const leastGain = 0.005
	tree := quantum.Tree{Features: make([]uint8, quantum.TreeQubits-1), Angles: []float64{math.Pi / 2}}
	for i := range tree.Features {
		tree.Features[i] = uint8(g.random.IntN(g.data.Width()))
	}
	tree.SetTurns()
	loss := g.loss(&tree)
	for range quantum.TreeDepth {
		deeper := g.deepen(&tree)
		g.fit(&deeper)
		if deeperLoss := g.loss(&deeper); deeperLoss < loss-leastGain || len(tree.Controls) == 0 {
			tree, loss = deeper, deeperLoss
		}
	}
	// Rounding to single precision halves the stored size.
	for i, angle := range tree.Angles {
		tree.Angles[i] = float64(float32(angle))
	}
	return tree
}

func (g *treeGrower) loss(tree *quantum.Tree) float64 {
	sum := 0.0
	for _, row := range g.sample {
		miss := tree.DecisionQubit(g.encoded[row], 1, nil).Z - signOf(g.data.Labels[row])
		sum += miss * miss
	}
	return sum / float64(len(g.sample))
}

// deepen adds a level that changes nothing yet: the measured axis is turned onto X, which a CNOT leaves alone,
// and back. Of a few unread qubits it takes the one that best explains the remaining error.
func (g *treeGrower) deepen(tree *quantum.Tree) quantum.Tree {
	const choices = 10
	var unread []uint8
	for _, i := range g.random.Perm(quantum.TreeQubits - 1) {
		if qubit := uint8(i + 1); len(unread) < choices && !slices.Contains(tree.Controls, qubit) {
			unread = append(unread, qubit)
		}
	}
	var pulls [choices]quantum.Turn
	for _, row := range g.sample {
		state := tree.DecisionQubit(g.encoded[row], 1, nil)
		pull := (signOf(g.data.Labels[row]) - state.Z) * state.X
		for i, qubit := range unread {
			feature := g.encoded[row][tree.Features[qubit-1]]
			pulls[i].Sin += pull * feature.Sin
			pulls[i].Cos += pull * feature.Cos
		}
	}
	best := 0
	for i := range unread {
		if math.Hypot(pulls[i].Sin, pulls[i].Cos) > math.Hypot(pulls[best].Sin, pulls[best].Cos) {
			best = i
		}
	}
	deeper := quantum.Tree{
		Features: tree.Features,
		Controls: append(slices.Clone(tree.Controls), unread[best]),
		Angles:   append(slices.Clone(tree.Angles), -math.Atan2(pulls[best].Sin, pulls[best].Cos), -math.Pi/2),
	}
	deeper.Angles[len(tree.Angles)-1] += math.Pi / 2
	deeper.SetTurns()
	return deeper
}

func (g *treeGrower) fit(tree *quantum.Tree) {
	const passes, batch, rate = 3, 32, 0.12
	optimiser, gradient := newAdam(len(tree.Angles)), make([]float64, len(tree.Angles))
	for pass := range passes {
		for rows := range slices.Chunk(g.sample, batch) {
			for _, row := range rows {
				tree.AddGradient(gradient, g.encoded[row], signOf(g.data.Labels[row]))
			}
			optimiser.step(tree.Angles, gradient, rate/float64(pass+1))
			tree.SetTurns()
		}
	}
}
