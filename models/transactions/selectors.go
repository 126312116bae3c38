package transactions

import (
	"encoding/binary"
	"slices"
	"sort"
)

const wordSize = 4

// Selectors is a set of four-byte words: their bytes in ascending order, so that a file needs no decoding.
type Selectors []byte

// NewSelectors builds a set.
func NewSelectors(words []uint32) (set Selectors) {
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		set = binary.BigEndian.AppendUint32(set, word)
	}
	return set
}

// Has reports whether the set holds a word.
func (s Selectors) Has(word uint32) bool {
	at := func(index int) uint32 { return binary.BigEndian.Uint32(s[index*wordSize:]) }
	index := sort.Search(len(s)/wordSize, func(index int) bool { return at(index) >= word })
	return index < len(s)/wordSize && at(index) == word
}

// Count returns how many of the words the set holds. Zero is mostly padding, and never counts.
func (s Selectors) Count(words []uint32) (count float64) {
	for _, word := range words {
		if word != 0 && s.Has(word) {
			count++
		}
	}
	return count
}

// Words cuts the calldata into words of four bytes, the size of a selector. A short last word is filled with zeros.
func (c *Call) Words() (words []uint32) {
	for part := range slices.Chunk(c.Calldata(), wordSize) {
		var word [wordSize]byte
		copy(word[:], part)
		words = append(words, binary.BigEndian.Uint32(word[:]))
	}
	return words
}
