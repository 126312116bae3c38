package intent

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"solward/lab/stages"
	model "solward/models/intent"
	"solward/models/nn"
)

// fromScratch is V2 without pre-training. It only serves the comparison.
const fromScratch = model.V2 + "-scratch"

const (
	focalGamma = 2

	embeddingSteps = 3000
	firstSteps     = 4000
	balancedSteps  = 200
)

// Train trains the named model on the evidence's labels.
func (l *Lab) Train(ctx context.Context, name string) error {
	if names := []string{baseline, model.V2, fromScratch}; !slices.Contains(names, name) {
		return fmt.Errorf("no model %q: the models are %v", name, names)
	}
	tokenizer, err := l.tokenizer()
	if err != nil {
		return err
	}
	set, err := l.trainingSet(tokenizer)
	if err != nil {
		return err
	}
	encoder, classifier, clues := nn.NewParams(1), nn.NewParams(2), nn.NewParams(4)
	trained, all := layersOf(name)(name, tokenizer, encoder, clues, classifier), nn.Merge(encoder, clues, classifier)
	if name == model.V2 {
		if err := model.Read(os.DirFS(l.Weights), model.Pretrained, encoder); err != nil {
			return err
		}
	}
	if name == baseline {
		err = l.trainBag(ctx, trained, all, set)
	} else {
		err = l.tuneEncoder(ctx, trained, nn.Merge(encoder, clues), set)
	}
	if err != nil {
		return err
	}
	if err := l.trainClassifier(ctx, trained, classifier, set); err != nil {
		return err
	}
	if name == fromScratch {
		if err := save(l.cached(""), model.TokenizerName, tokenizer); err != nil {
			return err
		}
	}
	if err := save(l.folderOf(name), name, all); err != nil {
		return err
	}
	return os.RemoveAll(l.stagesOf(name))
}

// layersOf returns the constructor of the named model.
func layersOf(name string) func(name string, tokenizer *model.Tokenizer, encoder, clues, classifier *nn.Params) *model.Model {
	if name == baseline {
		return newBaseline
	}
	return model.New
}

// folderOf keeps the models that do not ship out of the embedded folder.
func (l *Lab) folderOf(name string) string {
	switch name {
	case fromScratch:
		return l.cached("")
	case baseline:
		return l.BaselineWeights
	}
	return l.Weights
}

// load reads a trained model.
func (l *Lab) load(name string) (*model.Model, error) {
	if name != baseline {
		return model.Load(os.DirFS(l.folderOf(name)), name)
	}
	tokenizer, err := l.tokenizer()
	if err != nil {
		return nil, err
	}
	params := nn.EmptyParams()
	loaded := newBaseline(name, tokenizer, params, params, params)
	params.Freeze()
	return loaded, model.Read(os.DirFS(l.BaselineWeights), name, params)
}

// trainBag learns the baseline's embeddings together with its classifier, then fits the highlight to them.
func (l *Lab) trainBag(ctx context.Context, trained *model.Model, params *nn.Params, set *trainingSet) error {
	vectors := func(tape *nn.Tape, functions []int) *nn.Tensor {
		return trained.Encoder.Vectors(tape, sequencesOf(pick(set.functions, functions)))
	}
	training := stages.Training{Params: params, Steps: embeddingSteps, Rate: 5e-3, Decay: 0.01, Loss: contractLoss(trained.Classifier, set.uniform, vectors)}
	if err := l.run(ctx, trained.Name+"-embeddings", training); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	var sample []*function
	for range 100 {
		for _, drawn := range set.uniform(random) {
			sample = append(sample, pick(set.functions, drawn.functions)...)
		}
	}
	trained.Encoder.(*bagEncoder).FitHighlight(sequencesOf(sample), random)
	return nil
}

// trainClassifier runs the paper's two rounds on fixed function vectors: all contracts, then a class-balanced draw at a tenth of the rate.
func (l *Lab) trainClassifier(ctx context.Context, trained *model.Model, params *nn.Params, set *trainingSet) error {
	const rate = 5e-3
	all := model.Encode(trained.Encoder, sequencesOf(set.functions))
	vectors := func(tape *nn.Tape, functions []int) *nn.Tensor {
		return tape.Stack(pick(all, functions), trained.Width)
	}
	first := stages.Training{Params: params, Steps: firstSteps, Rate: rate, Decay: 0.05, Loss: contractLoss(trained.Classifier, set.uniform, vectors)}
	if err := l.run(ctx, trained.Name+"-first", first); err != nil {
		return err
	}
	second := stages.Training{Params: params, Steps: balancedSteps, Rate: rate / 10, Loss: contractLoss(trained.Classifier, set.balanced, vectors)}
	return l.run(ctx, trained.Name+"-balanced", second)
}
