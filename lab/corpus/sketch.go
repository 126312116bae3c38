package corpus

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/cespare/xxhash/v2"
)

const (
	shingleTokens = 5
	// Two texts with a similarity of 0.8 agree on a whole band with a probability of 0.998.
	bands    = 21
	bandBins = 6
)

// A sketch is a one-permutation MinHash of a text's token shingles. An empty bin is 0.
type sketch [bands * bandBins]uint32

func sketchOf(files map[string]string) sketch {
	var bins sketch
	for _, text := range files {
		var window [shingleTokens]uint64
		for token := range tokens(text) {
			copy(window[:], window[1:])
			window[shingleTokens-1] = xxhash.Sum64String(token)
			var shingle uint64
			for _, hash := range window {
				shingle = bits.RotateLeft64(shingle, 13) ^ hash
			}
			bin, value := (shingle>>32)%uint64(len(bins)), uint32(shingle)
			bins[bin] = max(bins[bin], value)
		}
	}
	return bins
}

// similarity estimates the Jaccard index of the two sets of shingles.
func (s *sketch) similarity(other *sketch) float64 {
	equal, used := 0, 0
	for i, value := range s {
		if value|other[i] != 0 {
			used++
			if value == other[i] {
				equal++
			}
		}
	}
	return float64(equal) / float64(max(used, 1))
}

// tokens yields words and punctuation without comments. All numbers are one token, and so are all strings,
// because copies of a template differ mostly in those.
// These tokens are not the product's lexer's on purpose: they fix the families, and so the splits that every shipped
// weight was trained on, which must not shift when that lexer is mended.
func tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			var token string
			if token, text = nextToken(text); token != "" && !yield(token) {
				return
			}
		}
	}
}

func nextToken(text string) (token, rest string) {
	switch first := text[0]; {
	case first <= ' ':
		return "", text[1:]
	case strings.HasPrefix(text, "//"):
		_, rest, _ = strings.Cut(text, "\n")
		return "", rest
	case strings.HasPrefix(text, "/*"):
		_, rest, _ = strings.Cut(text[2:], "*/")
		return "", rest
	case first == '"' || first == '\'':
		end := 1
		for ; end < len(text) && text[end] != first && text[end] != '\n'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		return `"`, text[min(end+1, len(text)):]
	case !isWordByte(first):
		return text[:1], text[1:]
	}
	end := 1
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	if text[0] >= '0' && text[0] <= '9' {
		return "0", text[end:]
	}
	return text[:end], text[end:]
}

func isWordByte(b byte) bool {
	return b == '_' || b == '$' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}
