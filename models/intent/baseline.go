package intent

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"

	"solward/models/nn"
)

const (
	bagWidth = 64
	clusters = 128
	// The quarter of all functions that lie farthest from every cluster count double.
	highlightShare, highlightWeight = 0.25, 2
)

// A Bag is the baseline's function encoder: the mean of the token embeddings, then the intent highlight,
// which gives more weight to functions that are unlike the code that most tokens share.
type Bag struct {
	embedding
	norm *nn.Norm
	// centres holds one k-means centre of length 1 per column.
	centres *nn.Tensor
	// cutoff is the cosine to the nearest centre below which a function is highlighted. It is 0 until FitHighlight.
	cutoff *nn.Tensor
}

// NewBag adds the weights of the baseline's encoder to params.
func NewBag(params *nn.Params) *Bag {
	bag := &Bag{newEmbedding(params, bagWidth, 0.1), params.Norm("bag.norm", bagWidth), params.Constant("centres", bagWidth, clusters, 0), params.Constant("cutoff", 1, 1, 0)}
	bag.centres.Learns, bag.cutoff.Learns = false, false
	return bag
}

// Vectors returns one row per function.
func (b *Bag) Vectors(tape *nn.Tape, functions []Sequence) *nn.Tensor {
	vectors := b.norm.Apply(tape, tape.MeanPool(b.apply(tape, functions)))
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

func (b *Bag) centre(cluster int) blas32.Vector {
	return blas32.Vector{N: bagWidth, Inc: clusters, Data: b.centres.Data[cluster:]}
}

// nearest returns the closest centre of each row, and the cosine to it.
func (b *Bag) nearest(vectors *nn.Tensor) (closest []int, cosines []float32) {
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
func (b *Bag) FitHighlight(functions []Sequence, random *rand.Rand) {
	const rounds = 20
	vectors := nn.NewTensor(len(functions), bagWidth)
	for row, vector := range Encode(b, functions) {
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
