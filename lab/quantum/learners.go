package quantum

import (
	"math"

	"solward/lab/learn"
	"solward/lab/quantum/trainers"
	"solward/models/quantum"
	"solward/models/weakness"
)

// A decider gives a margin that is positive for a weakness.
type decider interface{ Decide(row []float64) float64 }

// A learner is one kind of model with its settings.
type learner struct {
	name  string
	train func(data learn.Data, seed uint64) (decider, error)
}

const (
	qnnQubits = 6
	svmQubits = 6
	svmC      = 0.8
)

// circuitLearners returns the product's four circuits, indexed by weakness.Model.
func circuitLearners() [weakness.Vote]learner {
	settings := trainers.Training{Epochs: 30, Steps: 20, Batch: 128, LearningRate: 0.05, Decay: 0.92, L2: 1e-3, Dense: true}
	smallBatches := settings
	smallBatches.Batch = 64
	return [...]learner{
		weakness.QNN:  variationalLearner("QNN", trainers.QNN(qnnQubits), settings),
		weakness.VQC:  variationalLearner("VQC", trainers.VQC(), smallBatches),
		weakness.QSVM: svmLearner("QSVM", trainers.SVMTraining{C: svmC, Draws: 1200}),
		weakness.QRF:  forestLearner(),
	}
}

func variationalLearner(name string, ansatz quantum.Ansatz, settings trainers.Training) learner {
	return learner{name, func(data learn.Data, seed uint64) (decider, error) {
		seeded := settings
		seeded.Seed = seed
		return trainers.TrainVariational(ansatz, data, seeded)
	}}
}

func svmLearner(name string, settings trainers.SVMTraining) learner {
	return learner{name, func(data learn.Data, seed uint64) (decider, error) {
		seeded := settings
		seeded.Seed = seed
		return trainers.TrainQSVM(informativeMap(data), data, seeded)
	}}
}

// informativeMap encodes the features that tell most of the label, and turns further for those that tell more.
func informativeMap(data learn.Data) quantum.FeatureMap {
	const widest, narrowest = 2.0, 0.4
	features, information := make([]int, data.Width()), make([]float64, data.Width())
	for feature := range features {
		features[feature], information[feature] = feature, learn.MutualInformation(data, feature)
	}
	featureMap := quantum.FeatureMap{Features: learn.Best(features, svmQubits, func(feature int) float64 { return information[feature] })}
	most := max(information[featureMap.Features[0]], 1e-9)
	for _, feature := range featureMap.Features {
		featureMap.Scales = append(featureMap.Scales, max(narrowest, widest*math.Sqrt(information[feature]/most)))
	}
	return featureMap
}

func forestLearner() learner {
	return learner{"QRF", func(data learn.Data, seed uint64) (decider, error) { return trainers.TrainForest(data, seed) }}
}

// A baseline is a classical model, with its probability stretched to a margin between -1 and 1.
type baseline struct {
	model interface{ Predict(row []float64) float64 }
}

func (b baseline) Decide(row []float64) float64 { return 2*b.model.Predict(row) - 1 }

func classicalLearners() []learner {
	return []learner{
		{"Logistic regression", func(data learn.Data, _ uint64) (decider, error) {
			model, err := learn.FitLogistic(data, 1)
			return baseline{model}, err
		}},
		{"Boosted trees", func(data learn.Data, seed uint64) (decider, error) {
			settings := learn.DefaultBoosting()
			settings.Depth, settings.MinChildWeight, settings.RowShare, settings.Seed = 4, 5, 0.8, seed
			model, err := learn.FitTrees(data, settings)
			return baseline{model}, err
		}},
	}
}
