package intent

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	model "solward/models/intent"
	"solward/models/nn"
)

// baseline names the first version of the model, which only serves the comparison.
const baseline = "smart-intent-v1"

const (
	bagWidth = 64
	clusters = 128
	// The quarter of all functions that lie farthest from every cluster count double.
	highlightShare, highlightWeight = 0.25, 2
)

// A bagEncoder is the baseline's function encoder: the mean of the token embeddings, then the intent highlight,
// which gives more weight to functions that are unlike the code that most tokens share.
type bagEncoder struct {
	model.Embedding
	norm *nn.Norm
	// centres holds one k-means centre of length 1 per column.
	centres *nn.Tensor
	// cutoff is the cosine to the nearest centre below which a function is highlighted. It is 0 until FitHighlight.
	cutoff *nn.Tensor
}

// newBaseline is model.New for the baseline.
func newBaseline(name string, tokenizer *model.Tokenizer, encoder, clues, classifier *nn.Params) *model.Model {
	bag := newBag(encoder)
	bag.AddClues(clues)
	return model.Assemble(name, tokenizer, bag, bagWidth, classifier)
}

// newBag adds the weights of the baseline's encoder to params.
func newBag(params *nn.Params) *bagEncoder {
	bag := &bagEncoder{model.NewEmbedding(params, bagWidth, 0.1), params.Norm("bag.norm", bagWidth), params.Constant("centres", bagWidth, clusters, 0), params.Constant("cutoff", 1, 1, 0)}
	bag.centres.Learns, bag.cutoff.Learns = false, false
	return bag
}

// Vectors returns one row per function.
func (b *bagEncoder) Vectors(tape *nn.Tape, functions []model.Sequence) *nn.Tensor {
	vectors := b.norm.Apply(tape, tape.MeanPool(b.Apply(tape, functions)))
	_, cosines := b.nearest(vectors)
	weights := tape.Zeros(vectors.Rows, vectors.Cols)
	for index := range weights.Data {
		weights.Data[index] = 1
		if cosines[index/bagWidth] < b.cutoff.Data[0] {
			weights.Data[index] = highlightWeight
		}
	}
	return tape.Multiply(vectors, weights)
}

func asVector(values []float32) blas32.Vector {
	return blas32.Vector{N: len(values), Inc: 1, Data: values}
}

func (b *bagEncoder) centre(cluster int) blas32.Vector {
	return blas32.Vector{N: bagWidth, Inc: clusters, Data: b.centres.Data[cluster:]}
}

// nearest returns the closest centre of each row, and the cosine to it.
func (b *bagEncoder) nearest(vectors *nn.Tensor) (closest []int, cosines []float32) {
	tape := nn.Infer()
	defer tape.Release()
	products := tape.Affine(vectors, b.centres, nil)
	for row := range vectors.Rows {
		largest := slices.Max(products.Row(row))
		closest = append(closest, slices.Index(products.Row(row), largest))
		cosines = append(cosines, largest/blas32.Nrm2(asVector(vectors.Row(row))))
	}
	return closest, cosines
}

// FitHighlight runs spherical k-means on the functions. Pass them with their copies, which pull the centres to common code.
func (b *bagEncoder) FitHighlight(functions []model.Sequence, random *rand.Rand) {
	const rounds = 20
	vectors := nn.NewTensor(len(functions), bagWidth)
	for row, vector := range model.Encode(b, functions) {
		blas32.Axpy(1/blas32.Nrm2(asVector(vector)), asVector(vector), asVector(vectors.Row(row)))
	}
	for cluster := range clusters {
		blas32.Copy(asVector(vectors.Row(random.IntN(vectors.Rows))), b.centre(cluster))
	}
	for range rounds {
		closest, _ := b.nearest(vectors)
		// The old centre stays in the sum, so that a cluster with no members keeps its place.
		for row, cluster := range closest {
			blas32.Axpy(1, asVector(vectors.Row(row)), b.centre(cluster))
		}
		for cluster := range clusters {
			blas32.Scal(1/blas32.Nrm2(b.centre(cluster)), b.centre(cluster))
		}
	}
	_, cosines := b.nearest(vectors)
	slices.Sort(cosines)
	b.cutoff.Data[0] = cosines[int(highlightShare*float64(len(cosines)))]
}
