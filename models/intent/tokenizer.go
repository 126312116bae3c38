package intent

import (
	"errors"
	"fmt"
	"iter"
	"strings"
)

// VocabularySize is the number of subwords: the 256 bytes, the mask, and the learned merges.
const VocabularySize = 2048

const (
	// MaskID stands for a hidden subword in pre-training.
	MaskID = 256
	// FirstMergeID is the subword that the first merge makes.
	FirstMergeID = 257
	// longestPart bounds the quadratic cost of merging. A longer run of letters is split.
	longestPart = 24

	tokenizerHeader = "solward tokenizer 1\n"
)

// A Token is a subword with the tags of the word that it came from.
type Token struct {
	ID uint16
	// Role is the word's role, plus the number of roles if the subword is not its first.
	Role  Role
	Use   Use
	Reach Reach
	Clues
}

// A Sequence is one function as tokens.
type Sequence []Token

// Key is equal for equal sequences only.
func (s Sequence) Key() string {
	key := make([]byte, 0, 8*len(s))
	for _, token := range s {
		key = append(key, byte(token.ID), byte(token.ID>>8), byte(token.Role), byte(token.Use), byte(token.Reach), byte(token.Subject), byte(token.Scope), byte(token.Duty))
	}
	return string(key)
}

// A Pair is two neighbouring subwords.
type Pair [2]uint16

// A Tokenizer is a byte-pair encoding of the lower-case parts of names. It is safe for concurrent use.
type Tokenizer struct {
	merges []Pair
	merged map[Pair]uint16
	// whole holds the subwords that encode to themselves, which most parts are.
	whole map[string]uint16
}

// NewTokenizer returns the tokenizer that applies these merges in order.
func NewTokenizer(merges []Pair) *Tokenizer {
	t := &Tokenizer{merges: merges, merged: map[Pair]uint16{}, whole: map[string]uint16{}}
	texts := make([]string, FirstMergeID)
	for id := range MaskID {
		texts[id] = string([]byte{byte(id)})
	}
	for _, merge := range merges {
		t.merged[merge] = uint16(len(texts))
		texts = append(texts, texts[merge[0]]+texts[merge[1]])
	}
	for _, text := range texts {
		if ids := t.merge(text); len(ids) == 1 {
			t.whole[text] = ids[0]
		}
	}
	return t
}

// Encode turns a function into tokens.
func (t *Tokenizer) Encode(function Function) Sequence {
	sequence := make(Sequence, 0, len(function.Words)*3/2)
	for _, word := range function.Words {
		token := Token{Role: word.Role, Use: word.Use, Reach: function.Reach, Clues: word.Clues}
		add := func(id uint16) {
			token.ID = id
			sequence = append(sequence, token)
			token.Role = word.Role + roleCount
		}
		for part := range Parts(word.Text) {
			if id, known := t.whole[part]; known {
				add(id)
				continue
			}
			for _, id := range t.merge(part) {
				add(id)
			}
		}
	}
	return sequence
}

// merge applies the merges in the order in which they were learned.
func (t *Tokenizer) merge(part string) []uint16 {
	ids := ByteIDs(part)
	for {
		best, earliest := Pair{}, uint16(VocabularySize)
		for index := 1; index < len(ids); index++ {
			if id, known := t.merged[Pair(ids[index-1:])]; known && id < earliest {
				best, earliest = Pair(ids[index-1:]), id
			}
		}
		if earliest == VocabularySize {
			return ids
		}
		ids = ReplacePair(ids, best, earliest)
	}
}

// ByteIDs returns the subwords of a part before any merge.
func ByteIDs(part string) []uint16 {
	ids := make([]uint16, len(part))
	for index := range ids {
		ids[index] = uint16(part[index])
	}
	return ids
}

// ReplacePair merges each occurrence of a pair, in place.
func ReplacePair(ids []uint16, old Pair, id uint16) []uint16 {
	kept := ids[:0]
	for index := 0; index < len(ids); index++ {
		if index+1 < len(ids) && Pair(ids[index:]) == old {
			kept = append(kept, id)
			index++
		} else {
			kept = append(kept, ids[index])
		}
	}
	return kept
}

// Parts splits a name at underscores and changes of case, so that _maxTxAmount and MAX_TX_AMOUNT read alike.
func Parts(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if strings.Trim(word, "_") == "" {
			yield("_")
			return
		}
		for start := 0; start < len(word); {
			if word[start] == '_' {
				start++
				continue
			}
			end := start + 1
			for end < len(word) && end-start < longestPart && !startsPart(word, end) {
				end++
			}
			if !yield(strings.ToLower(word[start:end])) {
				return
			}
			start = end
		}
	}
}

func startsPart(word string, at int) bool {
	isUpper := func(index int) bool { return 'A' <= word[index] && word[index] <= 'Z' }
	endsCapitals := at+1 < len(word) && 'a' <= word[at+1] && word[at+1] <= 'z'
	return word[at] == '_' || isUpper(at) && (!isUpper(at-1) || endsCapitals)
}

// MarshalBinary writes one merge a line, as the ids of its two halves.
func (t *Tokenizer) MarshalBinary() ([]byte, error) {
	data := []byte(tokenizerHeader)
	for _, merge := range t.merges {
		data = fmt.Appendln(data, merge[0], merge[1])
	}
	return data, nil
}

// UnmarshalBinary reads what MarshalBinary wrote.
func (t *Tokenizer) UnmarshalBinary(data []byte) error {
	text, known := strings.CutPrefix(string(data), tokenizerHeader)
	if !known {
		return errors.New("not a tokenizer of version 1")
	}
	var merges []Pair
	for line := range strings.Lines(text) {
		var merge Pair
		_, err := fmt.Sscan(line, &merge[0], &merge[1])
		if id := FirstMergeID + len(merges); err != nil || id >= VocabularySize || int(max(merge[0], merge[1])) >= id {
			return fmt.Errorf("the tokenizer has the impossible merge %q", line)
		}
		merges = append(merges, merge)
	}
	*t = *NewTokenizer(merges)
	return nil
}
