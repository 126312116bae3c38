package quantum

import (
	"fmt"
	"math"
	"strings"

	"solward/lab/learn"
	"solward/lab/quantum/trainers"
	"solward/models/quantum"
	"solward/models/weakness"
)

// published holds the paper's precision, recall, accuracy and F1 (its table 8).
var published = map[string]string{
	"QNN":  "0.835, 0.812, 0.824, 0.812",
	"VQC":  "0.610, 0.633, 0.624, 0.555",
	"QSVM": "0.682, 0.630, 0.660, 0.645",
	"QRF":  "0.701, 0.635, 0.696, 0.602",
}

// A paperTask is one class of the paper's experiment, reduced to principal components of the opcode counts.
type paperTask struct {
	class                   string
	train, validation, test learn.Data
}

func newPaperTask(rule RuleData) (paperTask, error) {
	const informative, components = 40, 10
	var test []Example
	for _, site := range rule.Test {
		test = append(test, site.Candidates...)
	}
	if min(len(rule.Train), len(rule.Validation), len(test)) == 0 {
		return paperTask{}, fmt.Errorf("a split has no function of the class %s", rule.Rule)
	}
	task := paperTask{rule.Rule, logCounts(rule.Train), logCounts(rule.Validation), logCounts(test)}
	chosen := learn.Best(learn.Varying(task.train, 0.01), informative, func(feature int) float64 {
		return learn.MutualInformation(task.train, feature)
	})
	pca, err := learn.FitPCA(task.train, chosen, components)
	if err != nil {
		return task, err
	}
	inputs := weakness.Inputs{Opcodes: pca}
	for _, split := range []learn.Data{task.train, task.validation, task.test} {
		for i, row := range split.Rows {
			split.Rows[i] = inputs.Row(nil, row)
		}
	}
	return task, nil
}

// logCounts gives both labels the same weight.
func logCounts(examples []Example) learn.Data {
	sizes := map[bool]float64{}
	for _, example := range examples {
		sizes[example.Positive]++
	}
	var data learn.Data
	for _, example := range examples {
		row := make([]float64, len(example.Opcodes))
		for i, count := range example.Opcodes {
			row[i] = math.Log1p(count)
		}
		data.Add(row, example.Positive, float64(len(examples))/2/sizes[example.Positive])
	}
	return data
}

// paperSteps is the number of batches in an epoch of the paper's experiment: about one pass over a class.
const paperSteps = 16

// paperTraining holds the settings of the paper's table 4.
func paperTraining() trainers.Training {
	return trainers.Training{Epochs: 100, Steps: paperSteps, Batch: 128, LearningRate: 1e-5, Decay: 0.97, L2: 1e-3, Dropout: 0.1}
}

// workingTraining is paperTraining with a learning rate that moves the angles, and batches of that size.
func workingTraining(batch int) trainers.Training {
	settings := paperTraining()
	settings.LearningRate, settings.Batch = 0.02, batch
	return settings
}

func paperLearners() []learner {
	return append([]learner{
		variationalLearner("QNN", trainers.QNN(qnnQubits), workingTraining(128)),
		variationalLearner("QNN at the paper's learning rate", trainers.QNN(qnnQubits), paperTraining()),
		variationalLearner("VQC", trainers.VQC(), workingTraining(64)),
		svmLearner("QSVM", trainers.SVMTraining{C: svmC, Draws: 1200}),
		svmLearner("QSVM by annealing", trainers.SVMTraining{C: svmC, Draws: 300, Anneal: true}),
		forestLearner(),
	}, classicalLearners()...)
}

func predict(decide func([]float64) float64, data learn.Data) []bool {
	predictions := make([]bool, len(data.Rows))
	for i, row := range data.Rows {
		predictions[i] = decide(row) > 0
	}
	return predictions
}

// paperTables runs the paper's experiment with that many seeds. It returns the tables of the scores and of the
// noise, in Markdown.
func paperTables(classes []RuleData, seeds int) (scores, noise string, err error) {
	board, trial := newScoreboard(), newNoiseTrial()
	var sizes []string
	for _, class := range classes {
		sizes = append(sizes, class.Rule+" "+countLabels(class.Train))
		task, err := newPaperTask(class)
		if err != nil {
			return "", "", err
		}
		for _, learner := range paperLearners() {
			for seed := range uint64(seeds) {
				if err := task.run(learner, shippedSeed+seed, board, trial); err != nil {
					return "", "", fmt.Errorf("%s for %s: %w", learner.name, task.class, err)
				}
			}
		}
	}
	summary := board.summary("QNN", "Published (same order)", func(model string) string { return published[model] })
	summary += "\nTraining functions (faulty / all): " + strings.Join(sizes, ", ") + ".\n"
	return summary + "\n" + board.perClass("QNN"), trial.String(), nil
}

func (t paperTask) run(learner learner, seed uint64, board *scoreboard, trial noiseTrial) error {
	model, err := learner.train(t.train, seed)
	if err != nil {
		return err
	}
	board.record(learner.name, t.class, predict(model.Decide, t.test), t.test.Labels)
	if circuit, isCircuit := model.(quantum.Classifier); isCircuit && published[learner.name] != "" {
		for level, probability := range noiseLevels {
			trial[level].record(learner.name, t.class, predict(circuit.Noisy(noiseAt(probability, seed)), t.test), t.test.Labels)
		}
	}
	return nil
}
