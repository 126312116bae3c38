package learn

import (
	"errors"
	"fmt"

	"solward/models/classical"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Logistic is a logistic regression.
type Logistic struct {
	Weights []float64
	Bias    float64
}

// Predict returns the probability of the positive class.
func (l *Logistic) Predict(row []float64) float64 {
	return classical.Sigmoid(floats.Dot(l.Weights, row) + l.Bias)
}

// FitLogistic minimises the summed cross-entropy plus l2/2 times the squared weights, by Newton's method.
// The penalty must be positive: without one, separable data has no optimum.
func FitLogistic(data Data, l2 float64) (*Logistic, error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	if l2 <= 0 {
		return nil, fmt.Errorf("the L2 penalty is %v, and must be positive", l2)
	}
	const maxSteps, tolerance = 100, 1e-9
	width := data.Width()
	model := &Logistic{Weights: make([]float64, width)}
	for range maxSteps {
		step, err := model.newtonStep(data, l2)
		if err != nil {
			return nil, err
		}
		floats.Sub(model.Weights, step[:width])
		model.Bias -= step[width]
		if floats.Norm(step, 2) < tolerance {
			break
		}
	}
	return model, nil
}

// newtonStep solves for the change of the weights and, last, of the bias.
func (l *Logistic) newtonStep(data Data, l2 float64) ([]float64, error) {
	// A trace of penalty on the bias keeps it finite when only one class is present.
	const biasPenalty = 1e-6
	width := data.Width()
	gradient := mat.NewVecDense(width+1, nil)
	hessian := mat.NewSymDense(width+1, nil)
	for feature, weight := range l.Weights {
		gradient.SetVec(feature, l2*weight)
		hessian.SetSym(feature, feature, l2)
	}
	gradient.SetVec(width, biasPenalty*l.Bias)
	hessian.SetSym(width, width, biasPenalty)

	extended := mat.NewVecDense(width+1, nil)
	extended.SetVec(width, 1)
	for i, row := range data.Rows {
		copy(extended.RawVector().Data, row)
		probability := l.Predict(row)
		gradient.AddScaledVec(gradient, data.Weight(i)*(probability-data.Target(i)), extended)
		hessian.SymRankOne(hessian, data.Weight(i)*probability*(1-probability), extended)
	}
	var factors mat.Cholesky
	var step mat.VecDense
	if !factors.Factorize(hessian) || factors.SolveVecTo(&step, gradient) != nil {
		return nil, errors.New("logistic regression is ill-conditioned: scale the features or raise the penalty")
	}
	return step.RawVector().Data, nil
}
