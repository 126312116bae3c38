package quantum

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"solward/models/classical"
)

// TrainForest grows each tree on a bootstrap sample of its own and a random choice of features.
func TrainForest(data classical.Data, seed uint64) (*Forest, error) {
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
		grower.encoded = append(grower.encoded, encodeAngles(row))
	}
	sampler, forest := newSampler(data, random), &Forest{}
	for range ForestTrees {
		sampler.fill(grower.sample)
		forest.Trees = append(forest.Trees, grower.grow())
	}
	return forest, forest.Prepare(data.Width())
}

// A treeGrower fits trees to the squared error between <Z0> and the label as 1 or -1.
type treeGrower struct {
	data    classical.Data
	encoded [][]turn
	sample  []int
	random  *rand.Rand
}

// grow tries to add a level TreeDepth times, and keeps those that lower the error.
func (g *treeGrower) grow() Tree {
	const leastGain = 0.005
	tree := Tree{Features: make([]uint8, TreeQubits-1), Angles: []float64{math.Pi / 2}}
	for i := range tree.Features {
		tree.Features[i] = uint8(g.random.IntN(g.data.Width()))
	}
	tree.setTurns()
	loss := g.loss(&tree)
	for range TreeDepth {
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

func (g *treeGrower) loss(tree *Tree) float64 {
	sum := 0.0
	for _, row := range g.sample {
		miss := tree.decisionQubit(g.encoded[row], 1, nil).z - signOf(g.data.Labels[row])
		sum += miss * miss
	}
	return sum / float64(len(g.sample))
}

// deepen adds a level that changes nothing yet: the measured axis is turned onto X, which a CNOT leaves alone,
// and back. Of a few unread qubits it takes the one that best explains the remaining error.
func (g *treeGrower) deepen(tree *Tree) Tree {
	const choices = 10
	var unread []uint8
	for _, i := range g.random.Perm(TreeQubits - 1) {
		if qubit := uint8(i + 1); len(unread) < choices && !slices.Contains(tree.Controls, qubit) {
			unread = append(unread, qubit)
		}
	}
	var pulls [choices]turn
	for _, row := range g.sample {
		state := tree.decisionQubit(g.encoded[row], 1, nil)
		pull := (signOf(g.data.Labels[row]) - state.z) * state.x
		for i, qubit := range unread {
			feature := g.encoded[row][tree.Features[qubit-1]]
			pulls[i].sin += pull * feature.sin
			pulls[i].cos += pull * feature.cos
		}
	}
	best := 0
	for i := range unread {
		if math.Hypot(pulls[i].sin, pulls[i].cos) > math.Hypot(pulls[best].sin, pulls[best].cos) {
			best = i
		}
	}
	deeper := Tree{
		Features: tree.Features,
		Controls: append(slices.Clone(tree.Controls), unread[best]),
		Angles:   append(slices.Clone(tree.Angles), -math.Atan2(pulls[best].sin, pulls[best].cos), -math.Pi/2),
	}
	deeper.Angles[len(tree.Angles)-1] += math.Pi / 2
	deeper.setTurns()
	return deeper
}

func (g *treeGrower) fit(tree *Tree) {
	const passes, batch, rate = 3, 32, 0.12
	optimiser, gradient := newAdam(len(tree.Angles)), make([]float64, len(tree.Angles))
	for pass := range passes {
		for rows := range slices.Chunk(g.sample, batch) {
			for _, row := range rows {
				tree.addGradient(gradient, g.encoded[row], signOf(g.data.Labels[row]))
			}
			optimiser.step(tree.Angles, gradient, rate/float64(pass+1))
			tree.setTurns()
		}
	}
}

// addGradient adds the derivative of half the squared error by each angle.
func (t *Tree) addGradient(gradient []float64, encoded []turn, target float64) {
	var trace [TreeDepth]bloch
	final := t.decisionQubit(encoded, 1, trace[:])
	last := len(t.Angles) - 1
	gradient[last] -= (final.z - target) * final.x
	// byZ and byX are the derivatives by the decision qubit's state, carried backwards.
	byZ, byX := t.turns[last].rotateBack(final.z-target, 0)
	for level := len(t.Controls) - 1; level >= 0; level-- {
		before, control := trace[level], t.control(level, encoded)
		gradient[2*level+1] -= byZ * before.z * control.x
		byZ *= control.z
		gradient[2*level] += byX*before.z - byZ*before.x
		byZ, byX = t.turns[2*level].rotateBack(byZ, byX)
	}
}
