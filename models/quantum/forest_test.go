package quantum

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestLightConeEqualsAllTwentyQubits(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 0))
	row := []float64{0.3, 0.9, 0.55, 0.1}
	tree := Tree{Controls: []uint8{19, 3, 7, 1, 12, 8, 2, 15, 4}}
	for i := range TreeQubits - 1 {
		tree.Features = append(tree.Features, uint8(i%len(row)))
		tree.Angles = append(tree.Angles, random.NormFloat64())
	}
	tree.SetTurns()
	circuit, angles := tree.Circuit(row)
	gradient := make([]float64, len(angles))
	want := must(Compile(circuit)).Gradient(angles, gradient)
	if got := tree.DecisionQubit(EncodeAngles(row), 1, nil).Z; math.Abs(got-want) > tolerance {
		t.Errorf("the light cone gives %v, the state vector %v", got, want)
	}
	// With a miss of 1 the error's derivative is that of <Z0>.
	cone := make([]float64, len(tree.Angles))
	tree.AddGradient(cone, EncodeAngles(row), want-1)
	for level, control := range tree.Controls {
		if want := []float64{gradient[TreeQubits-1+level], gradient[control-1]}; !floats.EqualApprox(cone[2*level:][:2], want, tolerance) {
			t.Errorf("level %d: derivatives = %v, want %v", level, cone[2*level:][:2], want)
		}
	}
}

func TestTreeNoiseEqualsTrajectories(t *testing.T) {
	row := []float64{0.1, 0.8}
	tree := Tree{Features: []uint8{0, 1}, Controls: []uint8{2, 1}, Angles: []float64{0.4, 0.3, -0.9, 0.2, 0.5}}
	tree.SetTurns()
	circuit, angles := tree.Circuit(row)
	circuit.Qubits = 3
	noise := Noise{Probability: 0.05, Trajectories: 20000, Random: rand.New(rand.NewPCG(1, 0))}
	got, want := tree.DecisionQubit(EncodeAngles(row), noise.shrink(), nil).Z, must(Compile(circuit)).NoisyExpectation(angles, noise)
	if math.Abs(got-want) > 0.005 {
		t.Errorf("the light cone gives %v, trajectories %v", got, want)
	}
}
