package intent

import (
	"slices"

	"solward/models/nn"
)

// MaxFunctions is how many function vectors the BiLSTM reads at once. A longer contract is read in parts.
const MaxFunctions = 256

// A Classifier turns the function vectors of a contract into ten logits.
type Classifier struct {
	norm   *nn.Norm
	reader *nn.BiLSTM
	dense  *nn.Linear
	// single scores each function alone. One line in sixty functions reaches the verdict this way sooner than through the BiLSTM.
	single *nn.Linear
}

// NewClassifier adds the weights of a classifier to params. It has as many units each way as a vector has features.
func NewClassifier(params *nn.Params, width int) *Classifier {
	return &Classifier{
		norm: params.Norm("classifier.norm", width), reader: params.BiLSTM("reader", width, width),
		dense: params.Linear("verdict", 2*width, int(Count)), single: params.Linear("single", width, int(Count)),
	}
}

// Logits returns one row per contract, given the stacked vectors and each contract's number of functions.
// Of the parts of a long contract, the highest logit counts.
func (c *Classifier) Logits(tape *nn.Tape, vectors *nn.Tensor, functions []int) *nn.Tensor {
	var lengths, parts []int
	for _, total := range functions {
		count := max(1, (total+MaxFunctions-1)/MaxFunctions)
		for part := range count {
			lengths = append(lengths, (part+1)*total/count-part*total/count)
		}
		parts = append(parts, count)
	}
	vectors = c.norm.Apply(tape, vectors)
	together := c.dense.Apply(tape, tape.Dropout(c.reader.Apply(tape, vectors, lengths), 0.5))
	return tape.Add(tape.MaxPool(together, parts), tape.MaxPool(c.single.Apply(tape, vectors), functions))
}

// A FunctionEncoder turns each function into one row.
type FunctionEncoder interface {
	Vectors(tape *nn.Tape, functions []Sequence) *nn.Tensor
}

// Encode returns the vector of each function. It works in batches that fit the processor's cache.
func Encode(encoder FunctionEncoder, functions []Sequence) [][]float32 {
	const batchTokens = 192
	vectors := make([][]float32, 0, len(functions))
	for len(functions) > 0 {
		count, tokens := 0, 0
		for ; count < len(functions) && tokens < batchTokens; count++ {
			tokens += len(functions[count])
		}
		tape := nn.Infer()
		batch := encoder.Vectors(tape, functions[:count])
		for row := range count {
			vectors = append(vectors, slices.Clone(batch.Row(row)))
		}
		tape.Release()
		functions = functions[count:]
	}
	return vectors
}
