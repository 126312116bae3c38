package transactions

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"

	"solward/lab/corpus"
	"solward/lab/metrics"
	model "solward/models/transactions"
)

// A study holds the measurements of one kind.
type study struct {
	kind
	// with and without are the curves against the kind's peers, by whether the trees see the calldata.
	with, without metrics.Curve
}

// Evaluate measures each kind by cross-validation over bots and contracts, and draws the plots into a folder.
func (l *Lab) Evaluate(plots string) error {
	stored, storedErr := os.ReadFile(filepath.Join(l.Weights, model.ModelFile))
	selectors, selectorsErr := os.ReadFile(filepath.Join(l.Weights, model.SelectorsFile))
	if err := errors.Join(storedErr, selectorsErr); err != nil {
		return err
	}
	shipped, err := model.Load(stored, selectors)
	if err != nil {
		return err
	}
	l.logf("| Kind | Groups | AUC | Without calldata | Best single feature | AUC against mainnet | Recall | Auto-encoder AUC |")
	l.logf("|---|---|---|---|---|---|---|---|")
	var studies []study
	for _, k := range allKinds() {
		measured, err := l.study(k, shipped.Autoencoder)
		if err != nil {
			return err
		}
		studies = append(studies, measured)
	}
	if err := l.studyExploits(); err != nil {
		return err
	}
	l.logFlags(shipped, "mainnet calls", l.class(false, blocks))
	l.logFlags(shipped, "mainnet calls with receipts", l.class(false, receipts))
	return errors.Join(
		drawCurves(filepath.Join(plots, "tx-roc.svg"), studies),
		l.drawImportance(filepath.Join(plots, "tx-importance.svg"), shipped),
		l.drawCodes(filepath.Join(plots, "tx-codes.png"), shipped.Autoencoder))
}

func (l *Lab) study(k kind, autoencoder *model.Autoencoder) (study, error) {
	with, err := crossValidate(l.training(k), true)
	if err != nil {
		return study{}, err
	}
	without, err := crossValidate(l.training(k), false)
	if err != nil {
		return study{}, err
	}
	positives := capped(l.class(true, k.set))
	peers, traffic := slices.Concat(positives, capped(l.class(false, k.peers))), slices.Concat(positives, l.mainnet())
	amongPeers, inTraffic := sharedFields(peers), sharedFields(traffic)
	result := study{k, matchedCurve(peers, with.logits(peers, amongPeers)), matchedCurve(peers, without.logits(peers, amongPeers))}
	feature, single := bestFeature(peers, with)
	recall := metrics.AtThreshold(with.logits(positives, amongPeers), labelsOf(positives), l.threshold(with)).Recall()
	unseen := corpus.Filter(traffic, func(e *example) bool { return e.malicious || e.fold() == heldOut })
	l.logf("| %s | %d | %.3f | %.3f | %.3f (%s) | %.3f | %.2f | %.3f |", k.name, countGroups(positives), result.with.Area(), result.without.Area(),
		single, feature, matchedCurve(traffic, with.logits(traffic, inTraffic)).Area(), recall,
		matchedCurve(unseen, errorsOf(autoencoder, unseen, inTraffic)).Area())
	return result, nil
}

// studyExploits measures a kind that is not shipped: its transactions have no gas, nonce or date, only value and calldata.
func (l *Lab) studyExploits() error {
	positives := l.class(true, exploits)
	examples := mapped(slices.Concat(positives, corpus.Filter(l.mainnet(), func(e *example) bool { return len(e.words) > 0 })), func(e *example) *example {
		undated := *e
		undated.Tx.BlockNumber = nil
		return &undated
	})
	with, err := crossValidate(examples, true)
	if err != nil {
		return err
	}
	feature, single := bestFeature(examples, with)
	l.logf("| exploit (not shipped) | %d | %.3f | | %.3f (%s) | | | |", countGroups(positives),
		matchedCurve(examples, with.logits(examples, sharedFields(examples))).Area(), single, feature)
	return nil
}

// bestFeature returns the feature that alone parts the classes best, in either direction, with its AUC.
func bestFeature(examples []*example, lists crossValidated) (best model.Feature, largest float64) {
	shared := sharedFields(examples)
	rows := mapped(examples, func(e *example) model.Row { return shared(lists[e.fold()].Complete(e.row, e.words)) })
	for feature := range model.Features {
		values := make([]float64, len(rows))
		for index, row := range rows {
			values[index] = row[feature]
		}
		if slices.ContainsFunc(values, math.IsNaN) {
			continue
		}
		if area := matchedCurve(examples, values).Area(); max(area, 1-area) > largest {
			best, largest = feature, max(area, 1-area)
		}
	}
	return best, largest
}

func countGroups(examples []*example) int {
	return len(slices.Compact(slices.Sorted(slices.Values(mapped(examples, func(e *example) string { return e.Group })))))
}

func (l *Lab) logFlags(shipped *model.Model, name string, examples []*example) {
	flagged := corpus.Filter(examples, func(e *example) bool { return shipped.Assess(&e.Call).Score >= 0.5 })
	l.logf("The shipped model flags %v of %d %s.", metrics.Proportion(len(flagged), len(examples)), len(examples), name)
}
