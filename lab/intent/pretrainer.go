package intent

import (
	"math/rand/v2"
	"slices"

	model "solward/models/intent"
	"solward/models/nn"
)

// A pretrainer is the head that guesses masked subwords. It shares its output matrix with the embeddings.
type pretrainer struct {
	encoder *model.Encoder
	dense   *nn.Linear
	norm    *nn.Norm
	bias    *nn.Tensor
}

// newPretrainer adds the weights of the head to params.
func newPretrainer(params *nn.Params, encoder *model.Encoder) *pretrainer {
	return &pretrainer{encoder, params.Linear("guess", model.Width, model.Width), params.Norm("guess.norm", model.Width), params.Constant("guess.subwords", 1, model.VocabularySize, 0)}
}

// Loss is BERT's masked language modelling. Of 15% of the tokens, eight in ten are masked, one is replaced and one is kept.
func (p *pretrainer) Loss(tape *nn.Tape, random *rand.Rand, windows []model.Sequence) *nn.Tensor {
	var rows, answers []int
	masked, row := make([]model.Sequence, len(windows)), 0
	for index, window := range windows {
		masked[index] = slices.Clone(window)
		for position, token := range window {
			if random.Float64() >= 0.15 {
				continue
			}
			rows, answers = append(rows, row+position), append(answers, int(token.ID))
			if draw := random.IntN(10); draw < 8 {
				// The tags would give away much of the answer.
				masked[index][position] = model.Token{ID: model.MaskID, Reach: token.Reach}
			} else if draw == 8 {
				masked[index][position].ID = uint16(random.IntN(model.VocabularySize))
			}
		}
		row += len(window)
	}
	hidden := p.norm.Apply(tape, tape.GELU(p.dense.Apply(tape, tape.Gather(p.encoder.Read(tape, masked), rows))))
	return tape.CrossEntropy(tape.Affine(hidden, tape.Transpose(p.encoder.Subwords), p.bias), answers)
}
