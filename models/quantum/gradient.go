package quantum

import (
	"math"
	"math/bits"
	"slices"
)

// Gradient returns the expectation of Z on qubit 0, and writes its derivative by each angle to gradient.
// It uses the adjoint method: one pass forwards and one backwards, however many angles there are.
func (p *Program) Gradient(angles, gradient []float64) float64 {
	r := p.start(angles)
	defer p.runs.Put(r)
	expectation := r.expectation()
	if r.costate == nil {
		r.costate = make(State, len(r.state))
	}
	for index, amplitude := range r.state {
		sign := signs[bits.OnesCount(uint(index)&p.parity)&1]
		r.costate[index] = complex(sign*real(amplitude), sign*imag(amplitude))
	}
	clear(gradient)
	for depth, layer := range slices.Backward(p.layers) {
		for _, chain := range layer.chains {
			if depth < len(p.layers)-1 || p.parity>>chain.bit&1 == 1 {
				r.differentiate(chain, gradient)
			}
		}
		if depth > 0 {
			r.stepBack(depth)
		}
	}
	return expectation
}

// differentiate finds the derivatives of a whole chain from one pass over the state. The derivative by a final
// rotation about an axis is Im<costate|Pauli|state> for that axis. The three overlaps transform like a vector,
// so undoing the chain's gates on that vector gives the derivatives of the earlier ones.
func (r *run) differentiate(chain chain, gradient []float64) {
	x, y, z := overlaps(r.costate, r.state, 1<<chain.bit)
	for _, step := range slices.Backward(chain.steps) {
		switch step.kind {
		case RX:
			gradient[step.angle] = x
			y, z = r.halves[step.angle].doubled().rotateBack(y, z)
		case RY:
			gradient[step.angle] = y
			z, x = r.halves[step.angle].doubled().rotateBack(z, x)
		case RZ:
			gradient[step.angle] = z
			x, y = r.halves[step.angle].doubled().rotateBack(x, y)
		case H:
			x, y, z = z, -y, x
		default:
			y, z = -y, -z
		}
	}
}

// stepBack undoes a layer's one-qubit gates and the CNOTs before them, on the state and the costate.
func (r *run) stepBack(depth int) {
	gates := r.applied(depth, r.program.parity)
	for i := range gates {
		gates[i].matrix.invert()
	}
	for _, state := range [2]*State{&r.state, &r.costate} {
		state.applyAll(gates, r.spare)
		r.program.layers[depth-1].shuffle.undo(r.spare, *state)
		*state, r.spare = r.spare, *state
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
