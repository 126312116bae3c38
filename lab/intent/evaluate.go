package intent

import (
	"fmt"
	"slices"
	"strings"

	"solward/analyzers/detect"
	"solward/lab/metrics"
	model "solward/models/intent"
)

// threshold turns every score into a yes or a no.
const threshold = 0.5

// The systems that are not a model alone. Both is the product.
const (
	keywordSystem  = "keywords"
	evidenceSystem = "evidence"
	bothSystem     = "both"
)

// A judged record has the scores that each system gives it.
type judged struct {
	labelled
	scores map[string]model.Scores
}

func (j judged) says(system string, intent model.Intent) bool {
	return j.scores[system][intent] >= threshold
}

type evaluation struct {
	*Lab
	models  []*model.Model
	systems []string
}

func (l *Lab) newEvaluation() (*evaluation, error) {
	e := &evaluation{Lab: l, systems: []string{keywordSystem}}
	for _, name := range []string{baseline, fromScratch, model.V2} {
		loaded, err := l.load(name)
		if err != nil && name == fromScratch {
			l.logf("%s is left out: %v", name, err)
			continue
		} else if err != nil {
			return nil, err
		}
		e.models, e.systems = append(e.models, loaded), append(e.systems, name)
	}
	e.systems = append(e.systems, evidenceSystem, bothSystem)
	return e, nil
}

// judge scores the records of a group that compile. The product reports the others as not analysed.
func (e *evaluation) judge(name string) ([]judged, error) {
	records, err := e.labelled(name)
	if err != nil {
		return nil, err
	}
	var all []judged
	for _, record := range records {
		if record.analysis == nil {
			continue
		}
		token, err := readToken(record.Record, record.variant)
		if err != nil {
			return nil, err
		}
		scores := map[string]model.Scores{keywordSystem: byKeywords(token), evidenceSystem: record.strengths()}
		for _, each := range e.models {
			scores[each.Name] = each.Predict(token.Functions).Scores
		}
		var both model.Scores
		for intent, strength := range record.strengths() {
			both[intent] = float32(detect.IntentConfidence(float64(strength), float64(scores[model.V2][intent]), record.Partial))
		}
		scores[bothSystem] = both
		all = append(all, judged{record, scores})
	}
	e.logf("\n## %s\n\n%d of %d records compile.", name, len(all), len(records))
	return all, nil
}

func (e *evaluation) header(title string, systems []string) {
	e.logf("\n| %s | Positives | %s |\n|---|---:|%s", title, strings.Join(systems, " | "), strings.Repeat("---:|", len(systems)))
}

func (e *evaluation) row(title string, count int, systems []string, figure func(system string) float64) {
	cells := make([]string, len(systems))
	for index, system := range systems {
		cells[index] = fmt.Sprintf("%.3f", figure(system))
	}
	e.logf("| %s | %d | %s |", title, count, strings.Join(cells, " | "))
}

// A truth gives a record's label for an intent, if it has one.
type truth func(record judged, intent model.Intent) (present, known bool)

func confusion(records []judged, system string, intent model.Intent, actual truth) (counts metrics.Confusion) {
	for _, record := range records {
		if present, known := actual(record, intent); known {
			counts.Add(record.says(system, intent), present)
		}
	}
	return counts
}

// table prints one figure per intent and system, then the micro and the macro average over the intents that have positives.
func (e *evaluation) table(title string, records []judged, systems []string, actual truth, figure func(metrics.Confusion) float64) {
	e.header(title, systems)
	micro, sums, counted := map[string]metrics.Confusion{}, map[string]float64{}, 0.0
	for intent := range model.Count {
		figures, positives := map[string]float64{}, 0
		for _, system := range systems {
			counts := confusion(records, system, intent, actual)
			figures[system], positives = figure(counts), counts.Positives()
			sums[system] += figures[system]
			counts.Merge(micro[system])
			micro[system] = counts
		}
		if positives > 0 {
			counted++
			e.row(intent.String(), positives, systems, func(system string) float64 { return figures[system] })
		}
	}
	positives := micro[systems[0]].Positives()
	e.row("**micro**", positives, systems, func(system string) float64 { return figure(micro[system]) })
	e.row("**macro**", positives, systems, func(system string) float64 { return sums[system] / counted })
}

// Evaluate prints the tables of the named groups as Markdown.
func (l *Lab) Evaluate(names []string) error {
	e, err := l.newEvaluation()
	if err != nil {
		return err
	}
	for _, name := range names {
		records, err := e.judge(name)
		if err != nil {
			return err
		}
		switch name {
		case "read", "read-for-rules", "renamed":
			e.againstReading(records)
		case "rphunter", "pied-piper":
			e.table("Recall", records, e.systems, published, metrics.Confusion.Recall)
		case "audited":
			e.againstAuditors(records)
		case "crpwarner":
			e.uncappedMint(records)
		case "trapdoor", "trapdoor-tools":
			e.oneIntent(records, model.Honeypot)
			e.anyWarning(records)
		case "honeybadger", "honeybadger-for-rules":
			e.oneIntent(records, model.Honeypot)
		default:
			e.againstRules(records)
		}
	}
	return nil
}

// againstRules leaves out the systems that made the labels, and the tokens whose analysis is partial.
func (e *evaluation) againstRules(records []judged) {
	records = slices.DeleteFunc(records, func(record judged) bool { return record.Partial })
	e.table(fmt.Sprintf("F1, rule-made labels of %d tokens", len(records)), records, e.systems[:len(e.systems)-2],
		func(record judged, intent model.Intent) (bool, bool) {
			return record.says(evidenceSystem, intent), true
		}, metrics.Confusion.F1)
}

func (e *evaluation) againstReading(records []judged) {
	read := readLabels()
	e.table("F1, labels from reading", records, e.systems, func(record judged, intent model.Intent) (bool, bool) {
		present, known := read[record.ID]
		return slices.Contains(present, intent.String()), known
	}, metrics.Confusion.F1)
}

// published is the truth that a record's own data set gives.
func published(record judged, intent model.Intent) (present, known bool) {
	for _, label := range record.Labels {
		if label.Class == intent.String() {
			present, known = present || label.Present, true
		}
	}
	return present, known
}

func (e *evaluation) againstAuditors(records []judged) {
	e.table("Recall", records, e.systems, published, metrics.Confusion.Recall)
	counts := confusion(records, bothSystem, model.Mint, published)
	e.row("`mint` negatives flagged", counts.Total()-counts.Positives(), e.systems, func(system string) float64 {
		counts := confusion(records, system, model.Mint, published)
		return float64(counts.FalsePositives) / float64(counts.Total()-counts.Positives())
	})
}

// uncappedMint lets the systems that know of caps say no to a capped mint, as the data set does.
func (e *evaluation) uncappedMint(records []judged) {
	for _, record := range records {
		if !slices.ContainsFunc(record.Marks, func(each mark) bool { return each.Intent == model.Mint && each.Uncapped }) {
			record.scores[evidenceSystem], record.scores[bothSystem] = model.Scores{}, model.Scores{}
		}
	}
	e.oneIntent(records, model.Mint)
}

func (e *evaluation) oneIntent(records []judged, intent model.Intent) {
	e.header("`"+intent.String()+"`", e.systems)
	positives := confusion(records, bothSystem, intent, published).Positives()
	show := func(title string, figure func(metrics.Confusion) float64) {
		e.row(title, positives, e.systems, func(system string) float64 { return figure(confusion(records, system, intent, published)) })
	}
	show("precision", metrics.Confusion.Precision)
	show("recall", metrics.Confusion.Recall)
	show("F1", metrics.Confusion.F1)
}

// anyWarning also counts an uncapped fee, which the trapdoor set takes for a trap and solward reports under its own name.
func (e *evaluation) anyWarning(records []judged) {
	var counts metrics.Confusion
	for _, record := range records {
		uncapped := slices.ContainsFunc(record.Marks, func(each mark) bool { return each.Intent == model.Fee && each.Uncapped })
		present, _ := published(record, model.Honeypot)
		counts.Add(record.says(bothSystem, model.Honeypot) || uncapped && record.says(bothSystem, model.Fee), present)
	}
	e.logf("\nAny intent warning: %s", counts)
}
