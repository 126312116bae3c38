package intent

import (
	"math/rand/v2"
	"slices"

	"solward/models/nn"
)

// The size of the function encoder. A function of more than Window tokens is read in windows that overlap.
const (
	Width   = 128
	Window  = 128
	overlap = 16
)

// An embedding gives each token the sum of the vectors of its subword and its tags.
type embedding struct {
	subwords, roles, uses, reaches *nn.Tensor
	// clues holds the tables of subjects, scopes and duties, or nothing.
	clues []*nn.Tensor
}

// addClues makes the embedding read the clues. Their vectors start small, so that pre-trained weights keep their meaning.
func (e *embedding) addClues(params *nn.Params) {
	const deviation = 0.03
	width := e.subwords.Cols
	e.clues = []*nn.Tensor{
		params.Normal("subjects", int(subjectCount), width, deviation),
		params.Normal("scopes", int(scopeCount), width, deviation),
		params.Normal("duties", int(dutyCount), width, deviation),
	}
}

func newEmbedding(params *nn.Params, width int, deviation float64) embedding {
	return embedding{
		subwords: params.Normal("subwords", VocabularySize, width, deviation),
		roles:    params.Normal("roles", 2*int(roleCount), width, deviation/2),
		uses:     params.Normal("uses", int(useCount), width, deviation/2),
		reaches:  params.Normal("reaches", int(reachCount), width, deviation/4),
	}
}

func (e embedding) apply(tape *nn.Tape, sequences []Sequence) (rows *nn.Tensor, lengths []int) {
	var ids, roles, uses, reaches, subjects, scopes, duties []int
	for _, sequence := range sequences {
		lengths = append(lengths, len(sequence))
		for _, token := range sequence {
			ids, roles = append(ids, int(token.ID)), append(roles, int(token.Role))
			uses, reaches = append(uses, int(token.Use)), append(reaches, int(token.Reach))
			subjects, scopes, duties = append(subjects, int(token.Subject)), append(scopes, int(token.Scope)), append(duties, int(token.Duty))
		}
	}
	tables := append([]*nn.Tensor{e.subwords, e.roles, e.uses, e.reaches}, e.clues...)
	return tape.GatherSum(tables, [][]int{ids, roles, uses, reaches, subjects, scopes, duties}[:len(tables)]...), lengths
}

// An Encoder is a BERT-style transformer that turns a function into one vector.
type Encoder struct {
	embedding
	positions *nn.Tensor
	stack     *nn.Transformer
}

// NewEncoder adds the weights of an encoder to params.
func NewEncoder(params *nn.Params) *Encoder {
	return &Encoder{
		embedding: newEmbedding(params, Width, 0.1),
		positions: params.Sinusoids("positions", Window, Width, 0.15),
		stack:     params.Transformer("encoder", nn.Shape{Layers: 2, Width: Width, Heads: 4, FeedForward: 256}),
	}
}

// Adapt returns an encoder that shares e's weights and has low-rank adapters, which it adds to params.
func (e *Encoder) Adapt(params *nn.Params, rank int) *Encoder {
	return &Encoder{e.embedding, e.positions, params.AdaptTransformer("adapter", e.stack, rank)}
}

// Windows covers a sequence with as few windows as possible, of about equal length.
func Windows[S ~[]T, T any](sequence S) []S {
	if len(sequence) <= Window {
		return []S{sequence}
	}
	span := len(sequence) - overlap
	windows := make([]S, (span+Window-overlap-1)/(Window-overlap))
	for index := range windows {
		windows[index] = sequence[index*span/len(windows) : (index+1)*span/len(windows)+overlap]
	}
	return windows
}

func (e *Encoder) read(tape *nn.Tape, windows []Sequence) *nn.Tensor {
	rows, lengths := e.apply(tape, windows)
	return e.stack.Apply(tape, tape.Add(rows, tape.Gather(e.positions, nn.Positions(lengths))), lengths)
}

// Vectors returns one row per function: the largest value of each feature over all its tokens.
func (e *Encoder) Vectors(tape *nn.Tape, functions []Sequence) *nn.Tensor {
	return tape.MaxPool(e.Tokens(tape, functions))
}

// Tokens returns one row per token of each window, and each function's number of rows.
func (e *Encoder) Tokens(tape *nn.Tape, functions []Sequence) (*nn.Tensor, []int) {
	var windows []Sequence
	lengths := make([]int, len(functions))
	for index, function := range functions {
		for _, window := range Windows(function) {
			windows = append(windows, window)
			lengths[index] += len(window)
		}
	}
	return e.read(tape, windows), lengths
}

// A Pretrainer is the head that guesses masked subwords. It shares its output matrix with the embeddings.
type Pretrainer struct {
	encoder *Encoder
	dense   *nn.Linear
	norm    *nn.Norm
	bias    *nn.Tensor
}

// NewPretrainer adds the weights of the head to params.
func NewPretrainer(params *nn.Params, encoder *Encoder) *Pretrainer {
	return &Pretrainer{encoder, params.Linear("guess", Width, Width), params.Norm("guess.norm", Width), params.Constant("guess.subwords", 1, VocabularySize, 0)}
}

// Loss is BERT's masked language modelling. Of 15% of the tokens, eight in ten are masked, one is replaced and one is kept.
func (p *Pretrainer) Loss(tape *nn.Tape, random *rand.Rand, windows []Sequence) *nn.Tensor {
	var rows, answers []int
	masked, row := make([]Sequence, len(windows)), 0
	for index, window := range windows {
		masked[index] = slices.Clone(window)
		for position, token := range window {
			if random.Float64() >= 0.15 {
				continue
			}
			rows, answers = append(rows, row+position), append(answers, int(token.ID))
			if draw := random.IntN(10); draw < 8 {
				// The tags would give away much of the answer.
				masked[index][position] = Token{ID: maskID, Reach: token.Reach}
			} else if draw == 8 {
				masked[index][position].ID = uint16(random.IntN(VocabularySize))
			}
		}
		row += len(window)
	}
	hidden := p.norm.Apply(tape, tape.GELU(p.dense.Apply(tape, tape.Gather(p.encoder.read(tape, masked), rows))))
	return tape.CrossEntropy(tape.Affine(hidden, tape.Transpose(p.encoder.subwords), p.bias), answers)
}
