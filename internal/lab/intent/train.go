package intent

import (
	"context"
	"math/rand/v2"

	model "solward/models/intent"
	"solward/models/nn"
)

const (
	focalGamma = 2

	embeddingSteps = 1500
	firstSteps     = 600
	balancedSteps  = 200
)

// Train trains the named model and writes it to the folder of weights.
func (l *Lab) Train(ctx context.Context, name string) error {
	tokenizer, err := l.tokenizer()
	if err != nil {
		return err
	}
	set, err := l.trainingSet(tokenizer)
	if err != nil {
		return err
	}
	encoder, classifier := nn.NewParams(1), nn.NewParams(2)
	trained := model.New(name, tokenizer, encoder, classifier)
	if err := l.trainBag(ctx, trained, nn.Merge(encoder, classifier), set); err != nil {
		return err
	}
	if err := l.trainClassifier(ctx, trained, classifier, set); err != nil {
		return err
	}
	return save(l.Weights, name, nn.Merge(encoder, classifier))
}

// trainBag learns the baseline's embeddings together with its classifier, then fits the highlight to them.
func (l *Lab) trainBag(ctx context.Context, trained *model.Model, params *nn.Params, set *trainingSet) error {
	vectors := func(tape *nn.Tape, functions []int) *nn.Tensor {
		return trained.Encoder.Vectors(tape, pick(set.functions, functions))
	}
	training := nn.Training{Params: params, Steps: embeddingSteps, Rate: 5e-3, Decay: 0.01, Loss: contractLoss(trained.Classifier, set.uniform, vectors)}
	if err := l.run(ctx, trained.Name+"-embeddings", training); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	var sample []model.Sequence
	for range 100 {
		for _, drawn := range set.uniform(random) {
			sample = append(sample, pick(set.functions, drawn.functions)...)
		}
	}
	trained.Encoder.(*model.Bag).FitHighlight(sample, random)
	return nil
}

// trainClassifier runs the paper's two rounds on fixed function vectors: all contracts, then a class-balanced draw at a tenth of the rate.
func (l *Lab) trainClassifier(ctx context.Context, trained *model.Model, params *nn.Params, set *trainingSet) error {
	const rate = 2e-3
	all := model.Encode(trained.Encoder, set.functions)
	vectors := func(tape *nn.Tape, functions []int) *nn.Tensor {
		return tape.Stack(pick(all, functions), trained.Width)
	}
	first := nn.Training{Params: params, Steps: firstSteps, Rate: rate, Decay: 0.05, Loss: contractLoss(trained.Classifier, set.uniform, vectors)}
	if err := l.run(ctx, trained.Name+"-first", first); err != nil {
		return err
	}
	second := nn.Training{Params: params, Steps: balancedSteps, Rate: rate / 10, Loss: contractLoss(trained.Classifier, set.balanced, vectors)}
	return l.run(ctx, trained.Name+"-balanced", second)
}
