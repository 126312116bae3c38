package quantum

import (
	"errors"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"solward/lab/quantum/trainers"
	"solward/models/quantum"
)

// PlotCurves trains the variational circuits on one class of the paper's experiment, and draws their loss and
// accuracy on validation, epoch by epoch, into quantum-loss.png and quantum-accuracy.png in a folder.
func PlotCurves(class RuleData, folder string) error {
	task, err := newPaperTask(class)
	if err != nil {
		return err
	}
	var losses, accuracies []any
	for _, run := range []struct {
		name     string
		ansatz   quantum.Ansatz
		settings trainers.Training
	}{
		{"QNN", trainers.QNN(qnnQubits), workingTraining(128)},
		{"VQC", trainers.VQC(), workingTraining(64)},
		{"QNN at the paper's learning rate", trainers.QNN(qnnQubits), paperTraining()},
	} {
		var lossCurve, accuracyCurve plotter.XYs
		run.settings.Seed = shippedSeed
		run.settings.AfterEpoch = func(epoch int, model *quantum.Variational) {
			loss, accuracy := assess(model, task.validation)
			lossCurve = append(lossCurve, plotter.XY{X: float64(epoch), Y: loss})
			accuracyCurve = append(accuracyCurve, plotter.XY{X: float64(epoch), Y: accuracy})
		}
		if _, err := trainers.TrainVariational(run.ansatz, task.train, run.settings); err != nil {
			return err
		}
		losses, accuracies = append(losses, run.name, lossCurve), append(accuracies, run.name, accuracyCurve)
	}
	return errors.Join(
		saveCurves(filepath.Join(folder, "quantum-loss.png"), class.Rule, "Cross-entropy on validation", losses),
		saveCurves(filepath.Join(folder, "quantum-accuracy.png"), class.Rule, "Accuracy on validation", accuracies),
	)
}

// saveCurves takes names and curves in turn, as plotutil does.
func saveCurves(path, title, measure string, curves []any) error {
	chart := plot.New()
	chart.Title.Text, chart.X.Label.Text, chart.Y.Label.Text = title, "Epoch", measure
	if err := plotutil.AddLines(chart, curves...); err != nil {
		return err
	}
	// The legend stands in the room below the curves.
	chart.Y.Min = 0
	return chart.Save(12*vg.Centimeter, 8*vg.Centimeter, path)
}
