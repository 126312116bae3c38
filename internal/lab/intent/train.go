package intent

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	model "solward/models/intent"
	"solward/models/nn"
)

// fromScratch is V2 without pre-training. It only serves the comparison.
const fromScratch = model.V2 + "-scratch"

const tunedSuffix = "-tuned"

const (
	focalGamma = 2

	embeddingSteps = 1500
	tuningSteps    = 3000
	firstSteps     = 2200
	balancedSteps  = 200
)

// Train trains the named model on the evidence's labels.
func (l *Lab) Train(ctx context.Context, name string) error {
	if names := []string{model.V1, model.V2, fromScratch}; !slices.Contains(names, name) {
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
	encoder, classifier := nn.NewParams(1), nn.NewParams(2)
	trained := model.New(name, tokenizer, encoder, classifier)
	if name == model.V1 {
		err = l.trainBag(ctx, trained, nn.Merge(encoder, classifier), set)
	} else {
		err = l.tunedEncoder(ctx, trained, encoder, set)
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
	if err := save(l.folderOf(name), name, nn.Merge(encoder, classifier)); err != nil {
		return err
	}
	return os.RemoveAll(l.cached(model.FileName(name + tunedSuffix)))
}

// folderOf keeps the model that does not ship out of the embedded folder.
func (l *Lab) folderOf(name string) string {
	if name == fromScratch {
		return l.cached("")
	}
	return l.Weights
}

// trainBag learns the baseline's embeddings together with its classifier, then fits the highlight to them.
func (l *Lab) trainBag(ctx context.Context, trained *model.Model, params *nn.Params, set *trainingSet) error {
	vectors := func(tape *nn.Tape, functions []int) *nn.Tensor {
		return trained.Encoder.Vectors(tape, sequencesOf(pick(set.functions, functions)))
	}
	training := nn.Training{Params: params, Steps: embeddingSteps, Rate: 5e-3, Decay: 0.01, Loss: contractLoss(trained.Classifier, set.uniform, vectors)}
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
	trained.Encoder.(*model.Bag).FitHighlight(sequencesOf(sample), random)
	return nil
}

// tunedEncoder keeps the tuned encoder in the cache until the whole model is done, so that an interrupted run need not tune it again.
func (l *Lab) tunedEncoder(ctx context.Context, trained *model.Model, encoder *nn.Params, set *trainingSet) error {
	name := trained.Name + tunedSuffix
	if _, err := os.Stat(l.cached(model.FileName(name))); err != nil {
		if err := l.tuneEncoder(ctx, trained, encoder, set); err != nil {
			return err
		}
		if err := save(l.cached(""), name, encoder); err != nil {
			return err
		}
	}
	return model.Read(os.DirFS(l.cached("")), name, encoder)
}

// tuneEncoder teaches the encoder to tell in which functions an intent takes effect or is controlled.
// The paper freezes its encoder after pre-training; one that is some hundred times smaller needs this step.
func (l *Lab) tuneEncoder(ctx context.Context, trained *model.Model, encoder *nn.Params, set *trainingSet) error {
	if trained.Name != fromScratch {
		if err := model.Read(os.DirFS(l.Weights), model.Pretrained, encoder); err != nil {
			return err
		}
	}
	var byRole [len(roles{})][]*function
	for _, each := range set.functions {
		for role, target := range each.targets() {
			if target == 1 {
				byRole[role] = append(byRole[role], each)
			}
		}
	}
	// Few functions have any role, so one draw in eight is made among those that have a given one.
	draw := func(random *rand.Rand) *function {
		pool := byRole[random.IntN(len(byRole))]
		if len(pool) == 0 || random.IntN(8) > 0 {
			pool = set.functions
		}
		return pool[random.IntN(len(pool))]
	}
	params := nn.NewParams(3)
	head := params.Linear("roles", trained.Width, len(byRole))
	return l.run(ctx, trained.Name+"-tuning", nn.Training{
		Params: nn.Merge(encoder, params), Steps: tuningSteps, Rate: 1e-3, Decay: 0.05,
		Loss: func(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
			var batch []model.Sequence
			var targets [][]float32
			for tokens := 0; tokens < 2*shardTokens; {
				drawn := draw(random)
				batch, targets, tokens = append(batch, drawn.sequence), append(targets, drawn.targets()), tokens+len(drawn.sequence)
			}
			return tape.FocalLoss(head.Apply(tape, trained.Encoder.Vectors(tape, batch)), tape.Stack(targets, len(byRole)), focalGamma)
		},
	})
}

// trainClassifier runs the paper's two rounds on fixed function vectors: all contracts, then a class-balanced draw at a tenth of the rate.
func (l *Lab) trainClassifier(ctx context.Context, trained *model.Model, params *nn.Params, set *trainingSet) error {
	const rate = 5e-3
	all := model.Encode(trained.Encoder, sequencesOf(set.functions))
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
