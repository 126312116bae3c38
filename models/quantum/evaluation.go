package quantum

import (
	"fmt"
	"math/bits"
	"slices"
)

// An evaluation holds the memory for running a program once. A program reuses them.
type evaluation struct {
	program      *Program
	state, spare State
	// costate is allocated by the first gradient.
	costate State
	// halves holds half of each angle.
	halves []Turn
	// fused holds each layer's chains as matrices.
	fused [][]bitGate
	// chosen is room for a part of one layer of fused.
	chosen []bitGate
}

func newEvaluation(program *Program) *evaluation {
	size := 1 << program.qubits
	e := &evaluation{program: program, state: make(State, size), spare: make(State, size), halves: make([]Turn, program.rotations)}
	for _, layer := range program.layers {
		e.fused = append(e.fused, make([]bitGate, len(layer.chains)))
	}
	return e
}

// start takes an evaluation from the pool and sets its angles. The caller puts it back.
func (p *Program) start(angles []float64) *evaluation {
	if len(angles) != p.rotations {
		panic(fmt.Sprintf("quantum: %d angles for %d rotations", len(angles), p.rotations))
	}
	e := p.evaluations.Get().(*evaluation)
	for i, angle := range angles {
		e.halves[i] = turnOf(angle / 2)
	}
	e.fuse()
	return e
}

func (e *evaluation) fuse() {
	for depth, layer := range e.program.layers {
		for i, chain := range layer.chains {
			gate := &e.fused[depth][i]
			gate.bit, gate.matrix = chain.bit, identity
			for _, step := range chain.steps {
				e.extend(&gate.matrix, step)
			}
		}
	}
}

// extend appends a gate to a fused matrix.
func (e *evaluation) extend(fused *matrix, next step) {
	if !next.kind.rotates() {
		if next.kind == H {
			fused.then(&hadamard)
		} else {
			fused.then(&pauliX)
		}
		return
	}
	sin, cos := e.halves[next.angle].Sin, e.halves[next.angle].Cos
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
func (e *evaluation) evolve(wanted uint) {
	layers := e.program.layers
	e.state.setProduct(e.fused[0])
	for depth := 1; depth < len(layers); depth++ {
		e.shuffle(layers[depth-1].shuffle)
		e.state.applyAll(e.applied(depth, wanted), e.spare)
	}
}

// applied returns the gates that evolve applies in a layer after the first.
func (e *evaluation) applied(depth int, wanted uint) []bitGate {
	if depth < len(e.fused)-1 {
		return e.fused[depth]
	}
	e.chosen = e.chosen[:0]
	for _, gate := range e.fused[depth] {
		if wanted>>gate.bit&1 == 1 {
			e.chosen = append(e.chosen, gate)
		}
	}
	return e.chosen
}

func (e *evaluation) shuffle(cnots *permutation) {
	if cnots != nil {
		cnots.apply(e.spare, e.state)
		e.state, e.spare = e.spare, e.state
	}
}

// finalState applies every gate. The result belongs to the evaluation.
func (e *evaluation) finalState() State {
	e.evolve(^uint(0))
	e.shuffle(e.program.layers[len(e.program.layers)-1].shuffle)
	return e.state
}

var signs = [2]float64{1, -1}

func (e *evaluation) expectation() float64 {
	parity := e.program.parity
	e.evolve(parity)
	sum := 0.0
	for index, amplitude := range e.state {
		sum += signs[bits.OnesCount(uint(index)&parity)&1] * probability(amplitude)
	}
	return sum
}

// State returns the state that the circuit prepares.
func (p *Program) State(angles []float64) State {
	e := p.start(angles)
	defer p.evaluations.Put(e)
	return slices.Clone(e.finalState())
}

// Expectation returns the expectation of Z on qubit 0.
func (p *Program) Expectation(angles []float64) float64 {
	e := p.start(angles)
	defer p.evaluations.Put(e)
	return e.expectation()
}
