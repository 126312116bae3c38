package malicious

import (
	"bytes"
	"regexp"
	"strconv"
)

// An era is a range of compiler versions, oldest first.
type era int

const (
	beforeMetadata era = iota // up to 0.4.6
	early04                   // up to 0.4.21
	late04                    // up to 0.5.8
	solc05
	solc06
	solc07
	solc08
	otherCompiler
	eras
)

// eraOf reads the compiler's version from the metadata, or else guesses it from the first instruction.
func eraOf(runtime []byte) era {
	const versionKey = "\x64solc\x43\x00"
	if at := bytes.LastIndex(runtime, []byte(versionKey)); at >= 0 && at+len(versionKey) < len(runtime) {
		return eraOfSeries(int(runtime[at+len(versionKey)]))
	}
	hasMetadata := bytes.Contains(runtime, []byte("bzzr"))
	switch {
	case bytes.HasPrefix(runtime, []byte("\x60\x60\x60\x40\x52")) && !hasMetadata:
		return beforeMetadata
	case bytes.HasPrefix(runtime, []byte("\x60\x60\x60\x40\x52")):
		return early04
	case hasMetadata:
		return late04
	}
	return otherCompiler
}

var pragma = regexp.MustCompile(`pragma\s+solidity\D*0\.(\d+)\.(\d+)`)

// eraOfSource takes the highest of the pragmas. Source without one is from before they existed.
func eraOfSource(text string) (latest era) {
	for _, match := range pragma.FindAllStringSubmatch(text, -1) {
		minor, _ := strconv.Atoi(match[1])
		patch, _ := strconv.Atoi(match[2])
		switch {
		case minor > 4 || minor == 4 && patch > 21:
			latest = max(latest, eraOfSeries(minor))
		case minor == 4 && patch > 6:
			latest = max(latest, early04)
		}
	}
	return latest
}

// eraOfSeries returns the era of the release series 0.minor.
func eraOfSeries(minor int) era { return min(late04+era(max(minor-4, 0)), solc08) }

// ordinaryPerMalicious is about the ratio of the classes in the whole data.
const ordinaryPerMalicious = 6

func countByEra[T exampled](items []T) (positives, negatives [eras]float64) {
	for _, item := range items {
		if e := item.example(); e.Malicious {
			positives[e.Era]++
		} else {
			negatives[e.Era]++
		}
	}
	return positives, negatives
}

// kindWeights matches the ordinary examples to the eras of the malicious ones, so that a kind is told from
// the code of its own time. Those of other times keep some weight, since users scan them too.
func kindWeights[T exampled](items []T) []float64 {
	const lightest = 0.1
	positives, negatives := countByEra(items)
	return mapped(items, func(item T) float64 {
		if e := item.example(); !e.Malicious {
			return min(max(ordinaryPerMalicious*positives[e.Era]/negatives[e.Era], lightest), 1)
		}
		return 1
	})
}

// trainingWeights makes the era tell nothing, yet keeps every example: in each era the positives
// together weigh a sixth of the negatives.
func trainingWeights[T exampled](items []T) []float64 {
	positives, negatives := countByEra(items)
	return mapped(items, func(item T) float64 {
		if e := item.example(); e.Malicious {
			return negatives[e.Era] / positives[e.Era] / ordinaryPerMalicious
		}
		return 1
	})
}
