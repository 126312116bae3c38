package quantum

import (
	"math"
	"math/bits"
	"slices"
)

// Gradient returns the expectation of Z on qubit 0, and writes its derivative by each angle to gradient.
// It uses the adjoint method: one pass forwards and one backwards, however many angles there are.
func (p *Program) Gradient(angles, gradient []float64) float64 {
	e := p.start(angles)
	defer p.evaluations.Put(e)
	expectation := e.expectation()
	if e.costate == nil {
		e.costate = make(State, len(e.state))
	}
	for index, amplitude := range e.state {
		sign := signs[bits.OnesCount(uint(index)&p.parity)&1]
		e.costate[index] = complex(sign*real(amplitude), sign*imag(amplitude))
	}
	clear(gradient)
	for depth, layer := range slices.Backward(p.layers) {
		for _, chain := range layer.chains {
			if depth < len(p.layers)-1 || p.parity>>chain.bit&1 == 1 {
				e.differentiate(chain, gradient)
			}
		}
		if depth > 0 {
			e.stepBack(depth)
		}
	}
	return expectation
}

// differentiate finds the derivatives of a whole chain from one pass over the state. The derivative by a final
// rotation about an axis is Im<costate|Pauli|state> for that axis. The three overlaps transform like a vector,
// so undoing the chain's gates on that vector gives the derivatives of the earlier ones.
func (e *evaluation) differentiate(chain chain, gradient []float64) {
	x, y, z := overlaps(e.costate, e.state, 1<<chain.bit)
	for _, step := range slices.Backward(chain.steps) {
		switch step.kind {
		case RX:
			gradient[step.angle] = x
			y, z = e.halves[step.angle].doubled().rotateBack(y, z)
		case RY:
			gradient[step.angle] = y
			z, x = e.halves[step.angle].doubled().rotateBack(z, x)
		case RZ:
			gradient[step.angle] = z
			x, y = e.halves[step.angle].doubled().rotateBack(x, y)
		case H:
			x, y, z = z, -y, x
		default:
			y, z = -y, -z
		}
	}
}

// stepBack undoes a layer's one-qubit gates and the CNOTs before them, on the state and the costate.
func (e *evaluation) stepBack(depth int) {
	gates := e.applied(depth, e.program.parity)
	for i := range gates {
		gates[i].matrix.invert()
	}
	for _, state := range [2]*State{&e.state, &e.costate} {
		state.applyAll(gates, e.spare)
		e.program.layers[depth-1].shuffle.undo(e.spare, *state)
		*state, e.spare = e.spare, *state
	}
}

// Gradients is Gradient for a batch, shared among the cores.
func (p *Program) Gradients(angles, gradients [][]float64, expectations []float64) {
	inParallel(len(angles), len(angles)<<p.qubits, func(start, end int) {
		for i := start; i < end; i++ {
			expectations[i] = p.Gradient(angles[i], gradients[i])
		}
	})
}

// ShiftGradient is Gradient by the parameter-shift rule, as on quantum hardware: two more runs for each angle.
func (p *Program) ShiftGradient(angles, gradient []float64) float64 {
	shifted := slices.Clone(angles)
	for i, angle := range angles {
		shifted[i] = angle + math.Pi/2
		ahead := p.Expectation(shifted)
		shifted[i] = angle - math.Pi/2
		gradient[i] = (ahead - p.Expectation(shifted)) / 2
		shifted[i] = angle
	}
	return p.Expectation(angles)
}
