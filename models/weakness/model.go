package weakness

import (
	"errors"

	"solward/models/classical"
	"solward/models/quantum"
)

// A Model is one way to score.
type Model int

// The models. The first four are circuits.
const (
	QNN Model = iota
	VQC
	QSVM
	QRF
	// Vote averages the log odds of the four circuits.
	Vote
	// Evidence is no trained model: it passes the rule's own verdict on.
	Evidence
)

// Names holds the name of each Model, as Load and solward.toml take it.
var Names = []string{QNN: "qnn", VQC: "vqc", QSVM: "qsvm", QRF: "qrf", Vote: "vote", Evidence: "evidence"}

func (m Model) String() string { return Names[m] }

// Verdict is the strength from which a rule holds its candidate for a weakness.
const Verdict = 0.5

// A Calibration turns a model's margin into a score.
type Calibration struct {
	// Slope and Bias give the log odds of the weakness being real.
	Slope, Bias float64
	// Threshold is the least margin that is shown.
	Threshold float64
}

// LogOdds returns the calibrated log odds of a margin.
func (c Calibration) LogOdds(margin float64) float64 { return c.Slope*margin + c.Bias }

// Score returns the judgement that a margin stands for.
func (c Calibration) Score(margin float64) Score {
	return Score{Confidence: classical.Sigmoid(c.LogOdds(margin)), Shown: margin >= c.Threshold}
}

// RuleModels holds all that is trained for one rule.
type RuleModels struct {
	Rule         string
	Inputs       Inputs
	QNN, VQC     *quantum.Variational
	QSVM         *quantum.QSVM
	QRF          *quantum.Forest
	Calibrations [Evidence]Calibration
}

// Circuits returns the four classifiers, indexed by Model.
func (r *RuleModels) Circuits() [Vote]quantum.Classifier {
	return [Vote]quantum.Classifier{QNN: r.QNN, VQC: r.VQC, QSVM: r.QSVM, QRF: r.QRF}
}

// Margin returns a trained model's output for a row of Inputs.
func (r *RuleModels) Margin(model Model, row []float64) float64 {
	circuits := r.Circuits()
	if model != Vote {
		return circuits[model].Decide(row)
	}
	var margins [Vote]float64
	for i, circuit := range circuits {
		margins[i] = circuit.Decide(row)
	}
	return r.Tally(margins)
}

// Tally returns the margin of the vote, given those of the circuits.
func (r *RuleModels) Tally(margins [Vote]float64) float64 {
	sum := 0.0
	for i, margin := range margins {
		sum += r.Calibrations[i].LogOdds(margin)
	}
	return sum / float64(len(margins))
}

func (r *RuleModels) prepare() error {
	if r.QNN == nil || r.VQC == nil || r.QSVM == nil || r.QRF == nil {
		return errors.New("a circuit is missing")
	}
	err := r.Inputs.check()
	if err != nil {
		return err
	}
	for _, circuit := range r.Circuits() {
		err = errors.Join(err, circuit.Prepare(r.Inputs.Width()))
	}
	for _, calibration := range r.Calibrations {
		if !classical.Finite(calibration.Slope + calibration.Bias + calibration.Threshold) {
			return errors.New("a calibration is not a number")
		}
	}
	return err
}
