package quantum

import (
	"fmt"
	"math/bits"
	"slices"
)

// A run holds the memory of one evaluation. A program reuses its runs.
type run struct {
	program      *Program
	state, spare State
	// costate is allocated by the first gradient.
	costate State
	// halves holds half of each angle.
	halves []turn
	// fused holds each layer's chains as matrices.
	fused [][]bitGate
	// chosen is room for a part of one layer of fused.
	chosen []bitGate
}

func newRun(program *Program) *run {
	size := 1 << program.qubits
	r := &run{program: program, state: make(State, size), spare: make(State, size), halves: make([]turn, program.rotations)}
	for _, layer := range program.layers {
		r.fused = append(r.fused, make([]bitGate, len(layer.chains)))
	}
	return r
}

// start takes a run from the pool and sets its angles. The caller puts it back.
func (p *Program) start(angles []float64) *run {
	if len(angles) != p.rotations {
		panic(fmt.Sprintf("quantum: %d angles for %d rotations", len(angles), p.rotations))
	}
	r := p.runs.Get().(*run)
	for i, angle := range angles {
		r.halves[i] = turnOf(angle / 2)
	}
	r.fuse()
	return r
}

func (r *run) fuse() {
	for depth, layer := range r.program.layers {
		for i, chain := range layer.chains {
			gate := &r.fused[depth][i]
			gate.bit, gate.matrix = chain.bit, identity
			for _, step := range chain.steps {
				r.extend(&gate.matrix, step)
			}
		}
	}
}

// extend appends a gate to a fused matrix.
func (r *run) extend(fused *matrix, next step) {
	if !next.kind.rotates() {
		if next.kind == H {
			fused.then(&hadamard)
		} else {
			fused.then(&pauliX)
		}
		return
	}
	sin, cos := r.halves[next.angle].sin, r.halves[next.angle].cos
	switch next.kind {
	case RX:
		fused.then(&matrix{complex(cos, 0), complex(0, -sin), complex(0, -sin), complex(cos, 0)})
	case RY:
		fused.then(&matrix{complex(cos, 0), complex(-sin, 0), complex(sin, 0), complex(cos, 0)})
	default:
		fused.then(&matrix{complex(cos, -sin), 0, 0, complex(cos, sin)})
	}
}

// evolve applies all layers but the last CNOTs. Of the last one-qubit gates it applies those on the wanted bits.
func (r *run) evolve(wanted uint) {
	layers := r.program.layers
	r.state.setProduct(r.fused[0])
	for depth := 1; depth < len(layers); depth++ {
		r.shuffle(layers[depth-1].shuffle)
		r.state.applyAll(r.applied(depth, wanted), r.spare)
	}
}

// applied returns the gates that evolve applies in a layer after the first.
func (r *run) applied(depth int, wanted uint) []bitGate {
	if depth < len(r.fused)-1 {
		return r.fused[depth]
	}
	r.chosen = r.chosen[:0]
	for _, gate := range r.fused[depth] {
		if wanted>>gate.bit&1 == 1 {
			r.chosen = append(r.chosen, gate)
		}
	}
	return r.chosen
}

func (r *run) shuffle(cnots *permutation) {
	if cnots != nil {
		cnots.apply(r.spare, r.state)
		r.state, r.spare = r.spare, r.state
	}
}

// finalState applies every gate. The result belongs to the run.
func (r *run) finalState() State {
	r.evolve(^uint(0))
	r.shuffle(r.program.layers[len(r.program.layers)-1].shuffle)
	return r.state
}

var signs = [2]float64{1, -1}

func (r *run) expectation() float64 {
	parity := r.program.parity
	r.evolve(parity)
	sum := 0.0
	for index, amplitude := range r.state {
		sum += signs[bits.OnesCount(uint(index)&parity)&1] * probability(amplitude)
	}
	return sum
}

// State returns the state that the circuit prepares.
func (p *Program) State(angles []float64) State {
	r := p.start(angles)
	defer p.runs.Put(r)
	return slices.Clone(r.finalState())
}

// Expectation returns the expectation of Z on qubit 0.
func (p *Program) Expectation(angles []float64) float64 {
	r := p.start(angles)
	defer p.runs.Put(r)
	return r.expectation()
}
