package malicious

import (
	"solward/lab/corpus"
	"solward/lab/metrics"
	model "solward/models/malicious"
)

// matchedAUC is the area under the ROC curve with the classes matched for compiler age.
func matchedAUC[T exampled](items []T, score func(T) float64) float64 {
	return metrics.ROC(mapped(items, score), labelsOf(items), weightsOf(items)).Area()
}

// flagged returns the share of the examples that the ensemble finds suspicious.
func flagged(ensemble *model.Ensemble, examples []scored) metrics.Interval {
	count := 0
	for _, e := range examples {
		count += rank(ensemble.Judge(e.opinions).Suspicious())
	}
	return metrics.Proportion(count, len(examples))
}

// logValidation shows what tuning may look at.
func (l *Lab) logValidation(ensemble *model.Ensemble, unseen []scored) {
	l.logf("ensemble: weights %.2f, thresholds %.2f", ensemble.Weights, ensemble.Thresholds)
	for kind := range model.Kinds {
		informative := where(unseen, func(e *Example) bool { return e.informs(kind) })
		positives := where(informative, func(e *Example) bool { return e.Malicious })
		if len(positives) == 0 {
			continue
		}
		var alone []float64
		for index := range ensemble.Weights {
			alone = append(alone, matchedAUC(informative, func(e scored) float64 { return e.opinions[index][kind] }))
		}
		l.logf("%-14s AUC: each model %.3f, joint %.3f, verdict %.3f; recall %v of %d", kind, alone,
			matchedAUC(informative, func(e scored) float64 { return ensemble.Join(e.opinions)[kind] }),
			matchedAUC(informative, func(e scored) float64 { return ensemble.Judge(e.opinions).Score }),
			flagged(ensemble, positives), len(positives))
	}
	ordinary := where(unseen, func(e *Example) bool { return !e.Malicious })
	l.logf("flagged: %v of the malicious, %v of the ordinary, %v of mainnet", flagged(ensemble, where(unseen, func(e *Example) bool { return e.Malicious })),
		flagged(ensemble, ordinary), flagged(ensemble, where(ordinary, func(e *Example) bool { return e.Set == mainnet })))
}

// logCensus counts the malicious and the ordinary examples of each split by era.
func (l *Lab) logCensus(examples []*Example) {
	for _, split := range []corpus.Split{corpus.Train, corpus.Validation, corpus.Test, corpus.Excluded} {
		var counts [2][eras]int
		groups, largest := map[string]int{}, 0
		for _, e := range inSplit(examples, split) {
			counts[rank(e.Malicious)][e.Era]++
			groups[e.Group]++
			largest = max(largest, groups[e.Group])
		}
		l.logf("%-10s by era: malicious %v, ordinary %v; the largest group has %d", split, counts[1], counts[0], largest)
	}
}
