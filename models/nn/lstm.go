package nn

import (
	"cmp"
	"math"
	"slices"
)

// A BiLSTM reads each sequence in both directions.
type BiLSTM struct{ forward, backward lstm }

// An lstm has its gates in PyTorch's order: input, forget, candidate, output.
type lstm struct {
	input     *Linear
	recurrent *Tensor
}

// BiLSTM adds a bidirectional LSTM with the given number of units each way.
func (p *Params) BiLSTM(name string, in, units int) *BiLSTM {
	direction := func(name string) lstm {
		layer := lstm{p.Linear(name+".input", in, 4*units), p.Normal(name+".recurrent", units, 4*units, 0.5/math.Sqrt(float64(units)))}
		// Forget gates that start open let the early rows of a long sequence reach the final state.
		fill(layer.input.Bias.Data[units:2*units], func(unit int) float32 { return 1 + 4*float32(unit)/float32(units) })
		fill(layer.input.Bias.Data[:units], func(unit int) float32 { return -3 * float32(unit) / float32(units) })
		return layer
	}
	return &BiLSTM{direction(name + ".forward"), direction(name + ".backward")}
}

// Apply returns one row per sequence: the final states of both directions. An empty sequence gives zeros.
func (b *BiLSTM) Apply(t *Tape, x *Tensor, lengths []int) *Tensor {
	return t.Join(b.forward.apply(t, x, lengths, false), b.backward.apply(t, x, lengths, true))
}

// A schedule orders rows by time step, and within a step from the longest sequence to the shortest,
// so that each step is one matrix product.
type schedule struct {
	rows []int
	// bounds[s] is where step s begins in rows. The last entry is the number of rows.
	bounds []int
	// final is where each sequence ends in rows. For an empty one it is one past the last row.
	final []int
}

func newSchedule(x *Tensor, lengths []int, reversed bool) schedule {
	first, running := starts(x, lengths), Positions([]int{len(lengths)})
	slices.SortStableFunc(running, func(a, b int) int { return cmp.Compare(lengths[b], lengths[a]) })
	plan := schedule{final: slices.Repeat([]int{x.Rows}, len(lengths)), bounds: []int{0}}
	for step := 0; len(plan.rows) < x.Rows; step++ {
		for _, sequence := range running {
			if step >= lengths[sequence] {
				break
			}
			position := step
			if reversed {
				position = lengths[sequence] - 1 - step
			}
			plan.final[sequence] = len(plan.rows)
			plan.rows = append(plan.rows, first[sequence]+position)
		}
		plan.bounds = append(plan.bounds, len(plan.rows))
	}
	return plan
}

// step returns the rows of one step, and how far back the same sequences stand in the step before.
func (s schedule) step(index int) (start, count, back int) {
	start = s.bounds[index]
	return start, s.bounds[index+1] - start, start - s.bounds[max(index-1, 0)]
}

func splitGates(row []float32) (input, forget, candidate, output []float32) {
	units := len(row) / 4
	return row[:units], row[units : 2*units], row[2*units : 3*units], row[3*units:]
}

// An unrolling holds what an LSTM computed at every row, in the order of its schedule.
type unrolling struct {
	schedule
	gates, cells, squashed, states *Tensor
	// before holds the state that each row started from.
	before *Tensor
}

func (l lstm) apply(t *Tape, x *Tensor, lengths []int, reversed bool) *Tensor {
	plan, units := newSchedule(x, lengths, reversed), l.recurrent.Rows
	inputs := l.input.Apply(t, t.Gather(x, plan.rows))
	run := unrolling{
		schedule: plan, gates: t.blank(x.Rows, 4*units), cells: t.blank(x.Rows, units),
		squashed: t.blank(x.Rows, units), states: t.Zeros(x.Rows+1, units), before: t.Zeros(x.Rows, units),
	}
	copy(run.gates.Data, inputs.Data)
	run.forward(l.recurrent)
	t.derive(run.states, func(grad *Tensor) {
		gateGrads := t.Grad(inputs)
		run.backward(t, grad, gateGrads, t.transpose(l.recurrent.view()))
		if l.recurrent.Learns {
			addMatrixProduct(t.Grad(l.recurrent).view(), run.before.view().transposed(), gateGrads.view())
		}
	}, inputs, l.recurrent)
	return t.Gather(run.states, plan.final)
}

func (u unrolling) forward(recurrent *Tensor) {
	units := recurrent.Rows
	for step := range len(u.bounds) - 1 {
		start, count, back := u.step(step)
		if step > 0 {
			copy(u.before.Data[start*units:(start+count)*units], u.states.Data[(start-back)*units:])
			addMatrixProduct(u.gates.view().block(start, 0, count, 4*units), u.before.view().block(start, 0, count, units), recurrent.view())
		}
		for row := start; row < start+count; row++ {
			input, forget, candidate, output := splitGates(u.gates.Row(row))
			kernels.sigmoid(input, input, 1)
			kernels.sigmoid(forget, forget, 1)
			kernels.sigmoid(output, output, 1)
			tanh(candidate, candidate)
			kernels.multiply(u.cells.Row(row), input, candidate)
			if step > 0 {
				kernels.addProduct(u.cells.Row(row), forget, u.cells.Row(row-back))
			}
			tanh(u.squashed.Row(row), u.cells.Row(row))
			kernels.multiply(u.states.Row(row), output, u.squashed.Row(row))
		}
	}
}

func (u unrolling) backward(t *Tape, stateGrads, gateGrads *Tensor, recurrentTransposed view) {
	units := u.cells.Cols
	cellGrads := t.Zeros(u.cells.Rows, units)
	for step := len(u.bounds) - 2; step >= 0; step-- {
		start, count, back := u.step(step)
		for row := start; row < start+count; row++ {
			input, forget, candidate, output := splitGates(u.gates.Row(row))
			inputGrad, forgetGrad, candidateGrad, outputGrad := splitGates(gateGrads.Row(row))
			stateGrad, cellGrad := stateGrads.Row(row), cellGrads.Row(row)
			for unit, squashed := range u.squashed.Row(row) {
				cellGrad[unit] += stateGrad[unit] * output[unit] * (1 - squashed*squashed)
				outputGrad[unit] = stateGrad[unit] * squashed * output[unit] * (1 - output[unit])
				inputGrad[unit] = cellGrad[unit] * candidate[unit] * input[unit] * (1 - input[unit])
				candidateGrad[unit] = cellGrad[unit] * input[unit] * (1 - candidate[unit]*candidate[unit])
			}
			if step > 0 {
				kernels.multiply(cellGrads.Row(row-back), cellGrad, forget)
				kernels.affine(forgetGrad, forget, -1, 1)
				kernels.multiply(forgetGrad, forgetGrad, cellGrads.Row(row-back))
				kernels.multiply(forgetGrad, forgetGrad, u.cells.Row(row-back))
			}
		}
		if step > 0 {
			addMatrixProduct(stateGrads.view().block(start-back, 0, count, units), gateGrads.view().block(start, 0, count, 4*units), recurrentTransposed)
		}
	}
}
