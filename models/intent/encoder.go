package intent

import (
	"solward/models/nn"
)

// The size of the function encoder. A function of more than Window tokens is read in windows that overlap.
const (
	Width   = 128
	Window  = 128
	overlap = 16
)

// An Embedding gives each token the sum of the vectors of its subword and its tags.
type Embedding struct {
	// Subwords holds one row per subword.
	Subwords             *nn.Tensor
	roles, uses, reaches *nn.Tensor
	// clues holds the tables of subjects, scopes and duties, or nothing.
	clues []*nn.Tensor
}

// AddClues makes the embedding read the clues. Their vectors start small, so that pre-trained weights keep their meaning.
func (e *Embedding) AddClues(params *nn.Params) {
	const deviation = 0.03
	width := e.Subwords.Cols
	e.clues = []*nn.Tensor{
		params.Normal("subjects", int(subjectCount), width, deviation),
		params.Normal("scopes", int(scopeCount), width, deviation),
		params.Normal("duties", int(dutyCount), width, deviation),
	}
}

// NewEmbedding adds the weights of an embedding to params.
func NewEmbedding(params *nn.Params, width int, deviation float64) Embedding {
	return Embedding{
		Subwords: params.Normal("subwords", VocabularySize, width, deviation),
		roles:    params.Normal("roles", 2*int(roleCount), width, deviation/2),
		uses:     params.Normal("uses", int(useCount), width, deviation/2),
		reaches:  params.Normal("reaches", int(reachCount), width, deviation/4),
	}
}

// Apply returns one row per token, and the length of each sequence.
func (e Embedding) Apply(tape *nn.Tape, sequences []Sequence) (rows *nn.Tensor, lengths []int) {
	var ids, roles, uses, reaches, subjects, scopes, duties []int
	for _, sequence := range sequences {
		lengths = append(lengths, len(sequence))
		for _, token := range sequence {
			ids, roles = append(ids, int(token.ID)), append(roles, int(token.Role))
			uses, reaches = append(uses, int(token.Use)), append(reaches, int(token.Reach))
			subjects, scopes, duties = append(subjects, int(token.Subject)), append(scopes, int(token.Scope)), append(duties, int(token.Duty))
		}
	}
	tables := append([]*nn.Tensor{e.Subwords, e.roles, e.uses, e.reaches}, e.clues...)
	return tape.GatherSum(tables, [][]int{ids, roles, uses, reaches, subjects, scopes, duties}[:len(tables)]...), lengths
}

// An Encoder is a BERT-style transformer that turns a function into one vector.
type Encoder struct {
	Embedding
	positions *nn.Tensor
	stack     *nn.Transformer
}

// NewEncoder adds the weights of an encoder to params.
func NewEncoder(params *nn.Params) *Encoder {
	return &Encoder{
		Embedding: NewEmbedding(params, Width, 0.1),
		positions: params.Sinusoids("positions", Window, Width, 0.15),
		stack:     params.Transformer("encoder", nn.Shape{Layers: 2, Width: Width, Heads: 4, FeedForward: 256}),
	}
}

// Adapt returns an encoder that shares e's weights and has low-rank adapters, which it adds to params.
func (e *Encoder) Adapt(params *nn.Params, rank int) *Encoder {
	return &Encoder{e.Embedding, e.positions, params.AdaptTransformer("adapter", e.stack, rank)}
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

// Read returns one row per token of windows that are no longer than Window.
func (e *Encoder) Read(tape *nn.Tape, windows []Sequence) *nn.Tensor {
	rows, lengths := e.Apply(tape, windows)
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
	return e.Read(tape, windows), lengths
}
