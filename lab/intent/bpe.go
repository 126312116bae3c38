package intent

import (
	"slices"

	model "solward/models/intent"
)

// learnTokenizer learns merges from how often each part occurs. Each joins the most frequent pair of subwords.
func learnTokenizer(frequency map[string]int) *model.Tokenizer {
	type entry struct {
		ids   []uint16
		count int
	}
	counts, holders := map[model.Pair]int{}, map[model.Pair]map[*entry]bool{}
	tally := func(part *entry, sign int) {
		for index := 1; index < len(part.ids); index++ {
			neighbours := model.Pair(part.ids[index-1:])
			if counts[neighbours] += sign * part.count; counts[neighbours] == 0 {
				delete(counts, neighbours)
			}
			if holders[neighbours] == nil {
				holders[neighbours] = map[*entry]bool{}
			}
			holders[neighbours][part] = true
		}
	}
	for part, count := range frequency {
		tally(&entry{model.ByteIDs(part), count}, 1)
	}
	var merges []model.Pair
	for id := uint16(model.FirstMergeID); id < model.VocabularySize && len(counts) > 0; id++ {
		best := mostFrequent(counts)
		merges = append(merges, best)
		for part := range holders[best] {
			tally(part, -1)
			part.ids = model.ReplacePair(part.ids, best, id)
			tally(part, 1)
		}
	}
	return model.NewTokenizer(merges)
}

// mostFrequent breaks ties by id, so that the order of the map does not matter.
func mostFrequent(counts map[model.Pair]int) (best model.Pair) {
	highest := 0
	for candidate, count := range counts {
		if count > highest || count == highest && slices.Compare(candidate[:], best[:]) < 0 {
			best, highest = candidate, count
		}
	}
	return best
}
