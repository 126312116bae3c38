package quantum

import (
	"math"
	"math/rand/v2"
)

// Noise is a depolarizing channel that acts on a qubit after each run of consecutive one-qubit gates on it.
// Where no exact form is cheap, the simulator averages over random trajectories.
type Noise struct {
	// Probability is the chance of an error, which is X, Y or Z with equal odds. It is below 1.
	Probability  float64
	Trajectories int
	Random       *rand.Rand
}

// shrink is the factor by which the channel scales the expectation of X, Y or Z.
func (n Noise) shrink() float64 { return 1 - 4*n.Probability/3 }

// strike draws the errors of one trajectory into fused gates, and reports whether there was any.
func (n Noise) strike(layers [][]bitGate) bool {
	struck := false
	for _, gates := range layers {
		for i := range gates {
			if n.Random.Float64() < n.Probability {
				gates[i].matrix.then(&paulis[n.Random.IntN(len(paulis))])
				struck = true
			}
		}
	}
	return struck
}

// eachTrajectory puts errors into the first layers of a run, and visits each variant with its share of the mixture.
// The variant without errors gets its exact share, which keeps the variance low.
func (e *evaluation) eachTrajectory(noise Noise, layers int, visit func(share float64)) {
	sites := 0
	for _, gates := range e.fused[:layers] {
		sites += len(gates)
	}
	untouched := math.Pow(1-noise.Probability, float64(sites))
	visit(untouched)
	for trajectory := 0; trajectory < noise.Trajectories && untouched < 1; {
		if noise.strike(e.fused[:layers]) {
			visit((1 - untouched) / float64(noise.Trajectories))
			e.fuse()
			trajectory++
		}
	}
}

// NoisyExpectation estimates the expectation of Z on qubit 0 under noise.
func (p *Program) NoisyExpectation(angles []float64, noise Noise) float64 {
	e := p.start(angles)
	defer p.evaluations.Put(e)
	last, mean := len(p.layers)-1, 0.0
	e.eachTrajectory(noise, last, func(share float64) { mean += share * e.expectation() })
	// The errors of the last layer only scale the result, once for each measured qubit.
	return mean * math.Pow(noise.shrink(), float64(len(e.applied(last, p.parity))))
}

// mixture visits states whose mixture is the noisy circuit's final state. It reuses their memory.
func (p *Program) mixture(angles []float64, noise Noise, visit func(state State, share float64)) {
	e := p.start(angles)
	defer p.evaluations.Put(e)
	e.eachTrajectory(noise, len(p.layers), func(share float64) { visit(e.finalState(), share) })
}
