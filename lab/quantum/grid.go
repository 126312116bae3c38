package quantum

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"solward/lab/learn"
	"solward/lab/quantum/trainers"
	"solward/models/quantum"
)

// A gridPoint is one setting of the QNN, and how it did on validation.
type gridPoint struct {
	layers         int
	settings       trainers.Training
	loss, accuracy float64
}

// gridEpochs are the paper's epoch counts. One run passes through them all.
var gridEpochs = []int{100, 200, 300, 400, 500}

// paperGrid returns every combination of the paper's section 4.1, apart from the epochs.
func paperGrid() []gridPoint {
	grid := []gridPoint{{settings: trainers.Training{Epochs: slices.Max(gridEpochs), Steps: paperSteps, Seed: shippedSeed}}}
	vary := func(set func(point *gridPoint, value float64), values ...float64) {
		var wider []gridPoint
		for _, point := range grid {
			for _, value := range values {
				set(&point, value)
				wider = append(wider, point)
			}
		}
		grid = wider
	}
	vary(func(p *gridPoint, v float64) { p.settings.Batch = int(v) }, 32, 64, 128)
	vary(func(p *gridPoint, v float64) { p.settings.LearningRate = v }, 1e-5, 5e-5, 1e-4, 4e-4)
	vary(func(p *gridPoint, v float64) { p.layers = int(v) }, 1, 2, 3)
	vary(func(p *gridPoint, v float64) { p.settings.Dropout = v }, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
	vary(func(p *gridPoint, v float64) { p.settings.Decay = v }, 0.97, 0.98, 0.99)
	vary(func(p *gridPoint, v float64) { p.settings.L2 = v }, 1e-3, 1e-4, 1e-5, 1e-6)
	return grid
}

// GridSearch trains the QNN on one class at a seeded sample of the paper's grid, and at the two settings of its
// table. It returns the best by validation loss beside those two, in Markdown.
func GridSearch(class RuleData, points int) (string, error) {
	const listed = 3
	task, err := newPaperTask(class)
	if err != nil {
		return "", err
	}
	grid := paperGrid()
	fixed := []gridPoint{{layers: 3, settings: paperTraining()}, {layers: 3, settings: workingTraining(128)}}
	tried := slices.Concat(fixed, subsample(grid, points, rand.New(rand.NewPCG(shippedSeed, 4))))
	for i := range tried {
		if tried[i], err = task.try(tried[i]); err != nil {
			return "", err
		}
	}
	sampled := tried[len(fixed):]
	slices.SortStableFunc(sampled, func(a, b gridPoint) int { return cmp.Compare(a.loss, b.loss) })
	table := newTable("Setting", "Layers", "Batch", "Learning rate", "Decay", "Dropout", "L2", "Epochs", "Loss", "Accuracy")
	table.add(tried[0].cells("The paper's choice")...)
	for rank, point := range sampled[:min(listed, len(sampled))] {
		table.add(point.cells(fmt.Sprintf("No. %d of %d drawn from %d", rank+1, len(sampled), len(grid)))...)
	}
	table.add(tried[1].cells("Ours, outside the grid")...)
	return table.String(), nil
}

// try returns the point with its best number of epochs.
func (t paperTask) try(point gridPoint) (best gridPoint, err error) {
	settings := point.settings
	settings.AfterEpoch = func(epoch int, model *quantum.Variational) {
		if slices.Contains(gridEpochs, epoch) {
			point.settings.Epochs = epoch
			if point.loss, point.accuracy = assess(model, t.validation); best.layers == 0 || point.loss < best.loss {
				best = point
			}
		}
	}
	_, err = trainers.TrainVariational(quantum.Ansatz{Reuploads: true, Qubits: qnnQubits, Layers: point.layers}, t.train, settings)
	return best, err
}

func assess(model decider, data learn.Data) (loss, accuracy float64) {
	for i, row := range data.Rows {
		margin := model.Decide(row)
		loss += trainers.Loss(margin, data.Labels[i])
		if margin > 0 == data.Labels[i] {
			accuracy++
		}
	}
	return loss / float64(len(data.Rows)), accuracy / float64(len(data.Rows))
}

func (p gridPoint) cells(title string) []string {
	cells := []string{title}
	for _, value := range []any{p.layers, p.settings.Batch, p.settings.LearningRate, p.settings.Decay, p.settings.Dropout, p.settings.L2, p.settings.Epochs} {
		cells = append(cells, fmt.Sprint(value))
	}
	return append(cells, fmt.Sprintf("%.3f", p.loss), fmt.Sprintf("%.3f", p.accuracy))
}
