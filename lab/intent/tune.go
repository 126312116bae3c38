package intent

import (
	"context"
	"math/rand/v2"
	"os"
	"slices"

	"solward/lab/stages"
	model "solward/models/intent"
	"solward/models/nn"
)

const (
	tuningSteps = 5000
	// tokenWeight makes up for how few tokens play any role.
	tokenWeight = 8
)

// A tuning teaches the encoder to tell where an intent takes effect or is controlled: in which functions, and on which tokens.
// The paper freezes its encoder after pre-training; one that is some hundred times smaller needs this step.
type tuning struct {
	encoder              *model.Encoder
	functionRoles, marks *nn.Linear
	// all holds the distinct functions, byRole those that have each role, and hard those that the first round gets wrong.
	all, hard []*function
	byRole    [len(roles{})][]*function
}

func (l *Lab) tuneEncoder(ctx context.Context, trained *model.Model, encoder *nn.Params, set *trainingSet) error {
	heads := nn.NewParams(3)
	t := &tuning{
		encoder: trained.Encoder.(*model.Encoder), all: set.functions,
		functionRoles: heads.Linear("roles", trained.Width, len(roles{})), marks: heads.Linear("marks", trained.Width, len(roles{})),
	}
	for _, each := range set.functions {
		for role, target := range each.targets() {
			if target == 1 {
				t.byRole[role] = append(t.byRole[role], each)
			}
		}
	}
	training := stages.Training{Params: nn.Merge(encoder, heads), Steps: tuningSteps, Rate: 1.5e-3, Decay: 0.05, Loss: t.loss}
	if err := l.runOnce(ctx, trained.Name, "tuning", training); err != nil {
		return err
	}
	t.findHard()
	l.logf("%d functions are still in doubt", len(t.hard))
	training.Rate = 1e-3
	return l.runOnce(ctx, trained.Name, "hard-cases", training)
}

// stagesOf is the folder that keeps the finished stages until the whole model is done, so that an interrupted run need not repeat them.
func (l *Lab) stagesOf(name string) string { return l.cached(name + "-stages") }

func (l *Lab) runOnce(ctx context.Context, name, stage string, training stages.Training) error {
	folder := os.DirFS(l.stagesOf(name))
	if model.Read(folder, stage, training.Params) == nil {
		return nil
	}
	if err := l.run(ctx, name+"-"+stage, training); err != nil {
		return err
	}
	if err := os.MkdirAll(l.stagesOf(name), 0o750); err != nil {
		return err
	}
	if err := save(l.stagesOf(name), stage, training.Params); err != nil {
		return err
	}
	// The file rounds the weights, and a resumed run must go on from the same ones.
	return model.Read(folder, stage, training.Params)
}

// draw picks a function. Few have any role, so one draw in six is among those with a given one, and one among the hard ones.
func (t *tuning) draw(random *rand.Rand) *function {
	pool := t.all
	switch byRole := t.byRole[random.IntN(len(t.byRole))]; random.IntN(6) {
	case 0:
		pool = byRole
	case 1:
		pool = t.hard
	}
	if len(pool) == 0 {
		pool = t.all
	}
	return pool[random.IntN(len(pool))]
}

func (t *tuning) loss(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
	var batch []model.Sequence
	var targets, tokenTargets [][]float32
	for len(tokenTargets) < 2*shardTokens {
		drawn := t.draw(random)
		batch, targets, tokenTargets = append(batch, drawn.sequence), append(targets, drawn.targets()), append(tokenTargets, drawn.tokenTargets()...)
	}
	tokens, lengths := t.encoder.Tokens(tape, batch)
	whole := tape.FocalLoss(t.functionRoles.Apply(tape, tape.MaxPool(tokens, lengths)), tape.Stack(targets, len(t.byRole)), focalGamma)
	return tape.AddScaled(whole, tape.FocalLoss(t.marks.Apply(tape, tokens), tape.Stack(tokenTargets, len(t.byRole)), focalGamma), tokenWeight)
}

func (t *tuning) findHard() {
	const sure = 0.7
	// Functions that change nothing and that no transfer reaches are never in doubt.
	candidates := slices.DeleteFunc(slices.Clone(t.all), func(each *function) bool { return each.sequence[0].Reach == 0 })
	for index, vector := range model.Encode(t.encoder, sequencesOf(candidates)) {
		tape := nn.Infer()
		logits := t.functionRoles.Apply(tape, tape.Stack([][]float32{vector}, len(vector))).Data
		for role, target := range candidates[index].targets() {
			if nn.Sigmoid((2*target-1)*logits[role]) < sure {
				t.hard = append(t.hard, candidates[index])
				break
			}
		}
		tape.Release()
	}
}
