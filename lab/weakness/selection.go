package weakness

import (
	"slices"

	"solward/lab/corpus"
)

// The sets that the targets name.
const (
	curated       = "curated"
	scenarios     = "reentrancy-scenarios"
	verified      = "reentrancy-verified"
	accessControl = "access-control"
)

// TestSets are the labelled sets that serve for testing only.
var TestSets = []string{curated, scenarios, verified, solidifi, accessControl}

// HeldOut is the name under which the held-out third of the audited projects is selected.
const HeldOut = "held-out"

// sampleSizes bounds the work on the large sets. Each sample takes one record of a family.
var sampleSizes = map[string]int{
	corpus.Unreported: 300,
	"swc":             50,
	"cgt":             100,
	"verismart":       60,
	"huanggai":        80,
	"forge":           80,
	"honeybadger":     20,
	"wild-uninit":     40,
	"wild-secbit":     20,
	"wild-unlabelled": 150,
}

// TrainingSets are the sets that rules are tuned on and scorers learn from.
var TrainingSets = []string{
	"swc", "cgt", "verismart", "huanggai", "forge", "honeybadger", "wild-uninit", "wild-secbit", "wild-unlabelled", corpus.Unreported,
}

// Select returns the records that stand for a set: all of a test set, and a fixed sample of any other.
// Except for HeldOut, the sample is of the training and validation splits.
func Select(data *corpus.Corpus, set string) []*corpus.Record {
	if slices.Contains(TestSets, set) {
		return corpus.Filter(data.Sets(set), concernsRules)
	}
	if set == HeldOut {
		return corpus.Sample(corpus.InSplits(data.Sets(corpus.Unreported), corpus.Test), heldOutSampleSize)
	}
	records := corpus.InSplits(data.Sets(set), corpus.Train, corpus.Validation)
	records = corpus.Filter(records, func(r *corpus.Record) bool {
		return r.Size > 0 && r.Series() >= "0.4" && (!isLabelled(r) || concernsRules(r))
	})
	records = corpus.OnePerFamily(corpus.Sample(records, len(records)))
	size, bounded := sampleSizes[set]
	if !bounded {
		size = defaultSampleSize
	}
	return records[:min(size, len(records))]
}

const (
	defaultSampleSize = 100
	// The held-out sample keeps near-copies, so that it has the mix of code that users bring.
	heldOutSampleSize = 120
)

// isLabelled is false for the sets that name no fault at all.
func isLabelled(record *corpus.Record) bool {
	return record.Set != corpus.Unreported && len(record.Labels) > 0
}

// concernsRules reports whether the record has a fault of one of the seven classes. In a test set, a firm
// statement that it has none counts too.
func concernsRules(record *corpus.Record) bool {
	return slices.ContainsFunc(record.Labels, func(label corpus.Label) bool {
		usable := label.Present && (label.Firm() || len(label.Span) > 0) || label.Firm() && record.Split == corpus.Test
		return usable && slices.Contains(Rules, label.Class)
	})
}
