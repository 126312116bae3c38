package quantum

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
)

const tolerance = 1e-9

type recordedRun struct {
	Circuit                           Circuit
	Angles, Real, Imaginary, Gradient []float64
	Z0                                float64
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAgreesWithRecordedPennyLane(t *testing.T) {
	compareWithPennyLane(t, must(os.ReadFile("testdata/pennylane.json")))
}

// compareWithPennyLane checks the simulator against the output of testdata/record.py.
func compareWithPennyLane(t *testing.T, output []byte) {
	t.Helper()
	var record struct {
		Circuits      []recordedRun
		VQC, NoisyQNN recordedRun
		Kernel        struct {
			Rows       [][]float64
			Fidelities []float64
		}
	}
	if err := json.Unmarshal(output, &record); err != nil || len(record.Circuits) == 0 {
		t.Fatalf("the record has no circuits: %v", err)
	}
	record.VQC.Circuit, _ = Ansatz{Qubits: 10, Layers: 2}.Circuit()
	for i, want := range append(record.Circuits, record.VQC) {
		program := must(Compile(want.Circuit))
		if want.Real != nil {
			state := cmplxs.Complex(make([]complex128, len(want.Real)), want.Real, want.Imaginary)
			if got := program.State(want.Angles); !cmplxs.EqualApprox(got, state, tolerance) {
				t.Errorf("circuit %d: state = %v, want %v", i, got, state)
			}
		}
		gradient := make([]float64, len(want.Angles))
		if z0 := program.Gradient(want.Angles, gradient); math.Abs(z0-want.Z0) > tolerance || !floats.EqualApprox(gradient, want.Gradient, tolerance) {
			t.Errorf("circuit %d: z0 = %v and gradient = %v, want %v and %v", i, z0, gradient, want.Z0, want.Gradient)
		}
	}

	featureMap := FeatureMap{Features: []int{0, 1, 2, 3, 4}, Scales: []float64{1, 1, 1, 1, 1}}
	program, rows := must(Compile(featureMap.Circuit())), record.Kernel.Rows
	for at, want := range record.Kernel.Fidelities {
		first, second := featureMap.Angles(rows[at/len(rows)]), featureMap.Angles(rows[at%len(rows)])
		if got := program.State(first).Fidelity(program.State(second)); math.Abs(got-want) > tolerance {
			t.Errorf("fidelity %d = %v, want %v", at, got, want)
		}
	}

	circuit, _ := Ansatz{Reuploads: true, Qubits: 3, Layers: 3}.Circuit()
	noise := Noise{Probability: 0.05, Trajectories: 20000, Random: rand.New(rand.NewPCG(1, 0))}
	if got := must(Compile(circuit)).NoisyExpectation(record.NoisyQNN.Angles, noise); math.Abs(got-record.NoisyQNN.Z0) > 0.005 {
		t.Errorf("noisy z0 = %v, and the density matrix gives %v", got, record.NoisyQNN.Z0)
	}
}
