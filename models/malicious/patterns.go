package malicious

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"solward/models/intent"
	"solward/models/nn"
)

// Buckets is the number of values to which patterns are hashed.
const Buckets = 1 << 17

// A Bag holds the distinct patterns of one sort in a contract.
type Bag struct {
	Buckets []uint32
	// Share is the length of the bag's vector, however many patterns it holds.
	Share float64
}

func newBag(share float64, buckets []uint32) Bag {
	slices.Sort(buckets)
	return Bag{slices.Clone(slices.Compact(buckets)), share}
}

func bucket(pattern []byte) uint32 { return uint32(xxhash.Sum64(pattern) % Buckets) }

// appendRuns adds every run of the given numbers of items, which are step bytes each.
func appendRuns(buckets []uint32, items []byte, step int, lengths ...int) []uint32 {
	for _, length := range lengths {
		for end := length * step; end <= len(items); end += step {
			buckets = append(buckets, bucket(items[end-length*step:end]))
		}
	}
	return buckets
}

func textBuckets(sort string, texts []string) []uint32 {
	buckets := make([]uint32, len(texts))
	for index, text := range texts {
		buckets[index] = bucket([]byte(sort + ": " + text))
	}
	return buckets
}

// Bags returns the code's short runs of commands, its selectors, its words and its traits.
func (c Code) Bags() []Bag {
	var selectors []uint32
	for _, selector := range c.Selectors {
		selectors = append(selectors, bucket(binary.BigEndian.AppendUint32(nil, selector)))
	}
	return []Bag{
		newBag(0.6, appendRuns(nil, c.Commands(), 1, 2, 3, 5)), newBag(0.5, selectors),
		newBag(0.4, textBuckets("word", c.Words)), newBag(1, textBuckets("trait", c.Traits)),
	}
}

// SourceBags returns the short runs in a contract's functions with each name replaced by its role,
// which survive renaming, and then the subwords and the beginnings of names.
func SourceBags(functions []intent.Sequence) []Bag {
	var shapes, names []uint32
	for _, function := range functions {
		shape := make([]byte, 0, 2*len(function))
		var name []byte
		for _, token := range function {
			if token.Role == intent.Plain {
				shape = binary.LittleEndian.AppendUint16(shape, token.ID)
			} else if token.Role <= intent.StateOther {
				shape = binary.LittleEndian.AppendUint16(shape, intent.VocabularySize+uint16(token.Role))
			}
			// A later role marks a subword that goes on with a word.
			if token.Role <= intent.StateOther {
				name = name[:0]
			}
			name = binary.LittleEndian.AppendUint16(name, token.ID)
			names = append(names, bucket(name), bucket(name[len(name)-2:]))
		}
		shapes = appendRuns(shapes, shape, 2, 3, 6)
	}
	return []Bag{newBag(0.7, shapes), newBag(0.7, names)}
}

// Patterns is a logistic regression for each kind over the patterns that a contract holds, the rarer counting more.
type Patterns struct {
	// Rarity is each bucket's inverse document frequency. Weights has one row per kind, which ends with the bias.
	Rarity, Weights *nn.Tensor
}

// NewPatterns adds the weights of the model to params.
func NewPatterns(params *nn.Params) *Patterns {
	return &Patterns{params.Constant("rarity", 1, Buckets, 0), params.Constant("patterns", int(Kinds), Buckets+1, 0)}
}

// A Term is one element of a sparse vector.
type Term struct {
	Bucket uint32
	Value  float32
}

// Vector returns the model's input. Its last term is the constant one that the bias multiplies.
func (p *Patterns) Vector(bags []Bag) (terms []Term) {
	for _, bag := range bags {
		squares := 0.0
		for _, bucket := range bag.Buckets {
			squares += float64(p.Rarity.Data[bucket] * p.Rarity.Data[bucket])
		}
		scale := float32(bag.Share / math.Sqrt(max(squares, 1)))
		for _, bucket := range bag.Buckets {
			terms = append(terms, Term{bucket, scale * p.Rarity.Data[bucket]})
		}
	}
	return append(terms, Term{Buckets, 1})
}

// Logits scores one contract.
func (p *Patterns) Logits(bags []Bag) (logits Logits) {
	terms := p.Vector(bags)
	for kind := range logits {
		weights := p.Weights.Row(kind)
		for _, term := range terms {
			logits[kind] += float64(term.Value * weights[term.Bucket])
		}
	}
	return logits
}
