package malicious

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"solward/analyzers/scan"
	"solward/lab/corpus"
	"solward/lab/learn"
	"solward/lab/metrics"
	model "solward/models/malicious"
)

// allowedFlags is the share of ordinary contracts at which models are compared.
const allowedFlags = 0.02

// A contender is a model or a baseline, as a score for each example.
type contender struct {
	name  string
	score func(*Example) float64
}

// EvaluateCode measures the shipped bytecode model, its parts and two baselines on the held-out contracts.
func (l *Lab) EvaluateCode(context.Context) error {
	all, err := l.contracts()
	if err != nil {
		return err
	}
	shipped, err := model.LoadCodeModel(os.DirFS(l.Weights))
	if err != nil {
		return err
	}
	describe(all)
	byExample := map[*Example]*contract{}
	for _, c := range all {
		byExample[&c.Example] = c
	}
	examples := mapped(all, (*contract).example)
	l.logCensus(examples)
	outcomes := map[*Example]scored{}
	for _, e := range heldOut(examples) {
		outcomes[e] = scored{e, shipped.Opinions(byExample[e].code)}
	}
	contenders := ensembleContenders(&shipped.Ensemble, outcomes, "decoder", "patterns", "checklist")
	judged := contenders[0].score
	contenders[0].score = func(e *Example) float64 { return judged(e) * float64(rank(!scan.IsBareProxy(byExample[e].Runtime))) }

	counts, countsErr := treeBaseline("trees on opcode counts", development(examples), func(e *Example) []float64 {
		counts := byExample[e].code.Counts()
		return mapped(counts[:], func(count int) float64 { return float64(count) })
	})
	shortcut, shortcutErr := treeBaseline("length and compiler version", development(examples), lengthAndEra)
	if err := errors.Join(countsErr, shortcutErr); err != nil {
		return err
	}
	networks := contender{"Bayesian networks", func(e *Example) float64 {
		observed := shipped.Networks.Observe(byExample[e].code)
		likeliest := slices.Max(mapped(shipped.Networks.ByKind[:], func(n model.Network) float64 { return logLikelihood(n, observed) }))
		return likeliest - logLikelihood(shipped.Networks.Ordinary, observed)
	}}
	test := inSplit(examples, corpus.Test)
	l.logContenders(append(contenders, networks, counts, shortcut), examples, "Recall at 2% of mainnet", func(score func(*Example) float64) float64 {
		cutOff := metrics.CutOff(mapped(where(test, func(e *Example) bool { return e.Set == mainnet }), score), allowedFlags)
		return metrics.AtThreshold(mapped(test, score), labelsOf(test), cutOff).Recall()
	})
	l.logVerdicts(contenders[0], examples)
	known := where(development(examples), func(e *Example) bool { return e.Malicious })
	l.logShare(contenders[0], "malicious, with no near-copy in training", where(test, func(e *Example) bool {
		return e.Malicious && !slices.ContainsFunc(known, e.isNearCopy)
	}))
	return nil
}

// EvaluateSource measures the shipped source model, its parts and a baseline on the held-out sources.
func (l *Lab) EvaluateSource(context.Context) error {
	shipped, err := model.LoadSourceModel(os.DirFS(l.Weights))
	if err != nil {
		return err
	}
	all, err := l.sources(shipped.Reader)
	if err != nil {
		return err
	}
	examples, outcomes := mapped(all.Examples, (*source).example), map[*Example]scored{}
	l.logCensus(examples)
	for _, each := range all.score(shipped, where(all.Examples, func(e *Example) bool { return e.Split != corpus.Train })) {
		outcomes[each.Example] = each
	}
	shortcut, err := treeBaseline("length and compiler version", inSplit(examples, corpus.Train), lengthAndEra)
	if err != nil {
		return err
	}
	contenders := append(ensembleContenders(&shipped.Ensemble, outcomes, "encoder with adapters", "patterns"), shortcut)
	validation, test := inSplit(examples, corpus.Validation), inSplit(examples, corpus.Test)
	l.logContenders(contenders, examples, "Balanced accuracy", func(score func(*Example) float64) float64 {
		return matchedAccuracy(test, score, bestCutOff(validation, score))
	})
	l.logVerdicts(contenders[0], examples)
	l.logf("Balanced accuracy at the shipped threshold: %.3f", matchedAccuracy(test, contenders[0].score, 0.5))
	return nil
}

func heldOut(examples []*Example) []*Example {
	return where(examples, func(e *Example) bool { return e.Split == corpus.Test || e.Set == projects })
}

// ensembleContenders returns the verdict, and then each of its models alone.
func ensembleContenders(ensemble *model.Ensemble, outcomes map[*Example]scored, names ...string) []contender {
	highest := func(logits model.Logits) float64 {
		for kind, threshold := range ensemble.Thresholds {
			if math.IsInf(threshold, 1) {
				logits[kind] = math.Inf(-1)
			}
		}
		return slices.Max(logits[:])
	}
	contenders := []contender{{"verdict", func(e *Example) float64 { return ensemble.Judge(outcomes[e].opinions).Score }}}
	for index, name := range names {
		contenders = append(contenders, contender{name, func(e *Example) float64 { return highest(outcomes[e].opinions[index]) }})
	}
	return contenders
}

func lengthAndEra(e *Example) []float64 { return []float64{float64(e.Length), float64(e.Era)} }

func treeBaseline(name string, training []*Example, features func(*Example) []float64) (contender, error) {
	data := learn.Data{Rows: mapped(training, features), Labels: labelsOf(training), Weights: trainingWeights(training)}
	trees, err := learn.FitTrees(data, learn.DefaultBoosting())
	return contender{name, func(e *Example) float64 { return trees.Predict(features(e)) }}, err
}

func (l *Lab) logContenders(contenders []contender, examples []*Example, measure string, measured func(score func(*Example) float64) float64) {
	test, tested := inSplit(examples, corpus.Test), inSplit(examples, corpus.Excluded)
	l.logf("\n| Model | AUC | %s | AUC on %s | The same, unmatched |\n|---|---|---|---|---|", measure, projects)
	for _, each := range contenders {
		l.logf("| %s | %.3f | %.3f | %.3f | %.3f |", each.name, matchedAUC(test, each.score), measured(each.score),
			matchedAUC(tested, each.score), metrics.AUC(mapped(tested, each.score), labelsOf(tested)))
	}
}

// logVerdicts shows what the verdict flags at its shipped thresholds.
func (l *Lab) logVerdicts(verdict contender, examples []*Example) {
	test, tested := inSplit(examples, corpus.Test), inSplit(examples, corpus.Excluded)
	l.logf("\n| Held-out contracts | Count | Flagged |\n|---|---|---|")
	l.logShare(verdict, "malicious", where(test, func(e *Example) bool { return e.Malicious }))
	for kind := range model.Kinds {
		l.logShare(verdict, kind.Plural(), where(test, func(e *Example) bool { return e.Malicious && e.Kind == kind }))
	}
	l.logShare(verdict, "ordinary", where(test, func(e *Example) bool { return !e.Malicious }))
	for _, set := range []string{mainnet, corpus.Unreported} {
		l.logShare(verdict, set, where(test, func(e *Example) bool { return e.Set == set }))
	}
	l.logShare(verdict, fmt.Sprint(projects, ", scams"), where(tested, func(e *Example) bool { return e.Malicious }))
	l.logShare(verdict, fmt.Sprint(projects, ", others"), where(tested, func(e *Example) bool { return !e.Malicious }))
}

func (l *Lab) logShare(verdict contender, name string, examples []*Example) {
	if len(examples) > 0 {
		flagged := where(examples, func(e *Example) bool { return model.Verdict{Score: verdict.score(e)}.Suspicious() })
		l.logf("| %s | %d | %v |", name, len(examples), metrics.Proportion(len(flagged), len(examples)))
	}
}

// isNearCopy reports whether two contracts share four fifths of their runs of commands.
func (e *Example) isNearCopy(other *Example) bool {
	own, others, shared := e.bags[0].Buckets, other.bags[0].Buckets, 0
	for _, bucket := range own {
		_, found := slices.BinarySearch(others, bucket)
		shared += rank(found)
	}
	return 5*shared >= 4*(len(own)+len(others)-shared)
}

// bestCutOff returns the threshold with the highest accuracy when the classes are matched.
func bestCutOff(examples []*Example, score func(*Example) float64) (cutOff float64) {
	curve, best := metrics.ROC(mapped(examples, score), labelsOf(examples), weightsOf(examples)), 0.0
	for index, recall := range curve.TruePositiveRates {
		if lead := recall - curve.FalsePositiveRates[index]; lead > best {
			best, cutOff = lead, curve.Thresholds[index]
		}
	}
	return cutOff
}

// matchedAccuracy is the accuracy on a test in which both classes weigh the same within each era.
func matchedAccuracy(examples []*Example, score func(*Example) float64, cutOff float64) float64 {
	var right, total float64
	for index, weight := range weightsOf(examples) {
		right += weight * float64(rank(score(examples[index]) >= cutOff == examples[index].Malicious))
		total += weight
	}
	return right / total
}
