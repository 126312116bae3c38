package quantum

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func randomAngles(circuit Circuit, random *rand.Rand) []float64 {
	angles := make([]float64, circuit.Rotations())
	for i := range angles {
		angles[i] = 2 * random.NormFloat64()
	}
	return angles
}

func randomCircuit(qubits, gates int, random *rand.Rand) (Circuit, []float64) {
	circuit := Circuit{Qubits: qubits}
	for range gates {
		target := random.IntN(qubits)
		if qubits > 1 && random.IntN(3) == 0 {
			circuit.AddCX((target+1+random.IntN(qubits-1))%qubits, target)
		} else {
			circuit.Add(target, []Kind{H, X, RX, RY, RZ}[random.IntN(5)])
		}
	}
	return circuit, randomAngles(circuit, random)
}

func drawCircuit(t *rapid.T, qubits int) (Circuit, []float64) {
	return randomCircuit(qubits, rapid.IntRange(0, 50).Draw(t, "gates"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
}

// gateByGate is the simulator without fusion, permutations, blocks or vectors.
func gateByGate(circuit Circuit, angles []float64) State {
	state := make(State, 1<<circuit.Qubits)
	state[0] = 1
	for _, gate := range circuit.Gates {
		m, control := pauliX, 0
		switch {
		case gate.Kind == CX:
			control = len(state) >> (gate.Control + 1)
		case gate.Kind == H:
			m = hadamard
		case gate.Kind.rotates():
			sin, cos := math.Sincos(angles[0] / 2)
			for i, entry := range paulis[slices.Index([]Kind{RX, RY, RZ}, gate.Kind)] {
				m[i] = complex(cos, 0)*identity[i] + complex(0, -sin)*entry
			}
			angles = angles[1:]
		}
		state.applyWhere(control, control, len(state)>>(gate.Target+1), m)
	}
	return state
}

func TestStatesHaveUnitNormAndMatchTheNaiveSimulator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		circuit, angles := drawCircuit(t, rapid.IntRange(1, 11).Draw(t, "qubits"))
		state := must(Compile(circuit)).State(angles)
		if norm := cmplxs.Norm(state, 2); math.Abs(norm-1) > tolerance {
			t.Fatalf("norm = %v", norm)
		}
		if !cmplxs.EqualApprox(state, gateByGate(circuit, angles), tolerance) {
			t.Fatalf("the states differ for\n%s", circuit.QASM(angles))
		}
	})
}

func TestCircuitsKeepInnerProducts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		qubits := rapid.IntRange(1, 6).Draw(t, "qubits")
		shared, sharedAngles := drawCircuit(t, qubits)
		var before, after [2]State
		for i := range before {
			circuit, angles := drawCircuit(t, qubits)
			before[i] = must(Compile(circuit)).State(angles)
			circuit.Gates = append(circuit.Gates, shared.Gates...)
			after[i] = must(Compile(circuit)).State(append(angles, sharedAngles...))
		}
		if was, is := cmplxs.Dot(before[0], before[1]), cmplxs.Dot(after[0], after[1]); cmplx.Abs(was-is) > tolerance {
			t.Fatalf("the inner product went from %v to %v", was, is)
		}
	})
}

func TestAdjointGradientEqualsParameterShift(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		circuit, angles := drawCircuit(t, rapid.IntRange(1, 7).Draw(t, "qubits"))
		program := must(Compile(circuit))
		adjoint, shifted := make([]float64, len(angles)), make([]float64, len(angles))
		program.Gradient(angles, adjoint)
		program.ShiftGradient(angles, shifted)
		if !floats.EqualApprox(adjoint, shifted, tolerance) {
			t.Fatalf("adjoint %v, parameter shift %v", adjoint, shifted)
		}
	})
}

func TestLargeStatesAreSplitCorrectly(t *testing.T) {
	circuit, _ := Ansatz{Reuploads: true, Qubits: 17, Layers: 3}.Circuit()
	angles := randomAngles(circuit, rand.New(rand.NewPCG(1, 0)))
	program := must(Compile(circuit))
	if !cmplxs.EqualApprox(program.State(angles), gateByGate(circuit, angles), 1e-12) {
		t.Error("the states differ")
	}
	gradient := make([]float64, len(angles))
	program.Gradient(angles, gradient)
	angles[0] += math.Pi / 2
	ahead := program.Expectation(angles)
	angles[0] -= math.Pi
	if want := (ahead - program.Expectation(angles)) / 2; math.Abs(gradient[0]-want) > 1e-12 {
		t.Errorf("derivative = %v, want %v", gradient[0], want)
	}
}

func TestPortableKernelsMatchTheFastOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	bra, ket := gateByGate(randomCircuit(5, 80, random)), gateByGate(randomCircuit(5, 80, random))
	gate := matrix{1 + 2i, 3 - 1i, -2 + 0.5i, 4i}
	for stride := 1; stride < len(ket); stride *= 2 {
		fast, portable := slices.Clone(ket), slices.Clone(ket)
		apply(fast, stride, &gate)
		applyPortable(portable, stride, &gate)
		x, y, z := overlaps(bra, ket, stride)
		wantX, wantY, wantZ := overlapsPortable(bra, ket, stride)
		if !cmplxs.EqualApprox(fast, portable, tolerance) || !floats.EqualApprox([]float64{x, y, z}, []float64{wantX, wantY, wantZ}, tolerance) {
			t.Errorf("the kernels differ at stride %d", stride)
		}
	}
}

func TestQASM(t *testing.T) {
	circuit := Circuit{Qubits: 2}
	circuit.Add(1, H, RZ)
	circuit.AddCX(1, 0)
	const want = "OPENQASM 2.0;\ninclude \"qelib1.inc\";\nqreg q[2];\nh q[1];\nrz(-0.00000025) q[1];\ncx q[1],q[0];\n"
	if got := circuit.QASM([]float64{-2.5e-7}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func BenchmarkQNN(b *testing.B) {
	for _, qubits := range []int{6, 10, 20} {
		circuit, _ := Ansatz{Reuploads: true, Qubits: qubits, Layers: 3}.Circuit()
		program, angles := must(Compile(circuit)), randomAngles(circuit, rand.New(rand.NewPCG(1, 0)))
		gradient := make([]float64, len(angles))
		b.Run(fmt.Sprint("expectation/", qubits), func(b *testing.B) {
			for b.Loop() {
				program.Expectation(angles)
			}
		})
		b.Run(fmt.Sprint("gradient/", qubits), func(b *testing.B) {
			for b.Loop() {
				program.Gradient(angles, gradient)
			}
		})
	}
}

func TestBadInputIsRefused(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	for _, test := range []struct {
		want string
		err  error
	}{
		{"cannot simulate 40 qubits", errorOf(Compile(Circuit{Qubits: 40}))},
		{"outside the register", errorOf(Compile(Circuit{Qubits: 2, Gates: []Gate{{Kind: H, Target: 2}}}))},
		{"both control and target", errorOf(Compile(Circuit{Qubits: 2, Gates: []Gate{{Kind: CX}}}))},
		{`unknown "t"`, errorOf(Compile(Circuit{Qubits: 2, Gates: []Gate{{Kind: "t"}}}))},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got %v, want an error about %q", test.err, test.want)
		}
	}
}

// applyWhere applies a gate to a qubit in the basis states whose index, under the mask, equals the pattern.
func (s State) applyWhere(mask, pattern, targetBit int, gate matrix) {
	for zero := range s {
		if one := zero | targetBit; zero != one && zero&mask == pattern {
			s[zero], s[one] = gate[0]*s[zero]+gate[1]*s[one], gate[2]*s[zero]+gate[3]*s[one]
		}
	}
}
