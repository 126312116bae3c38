package quantum

import (
	"fmt"
	"slices"

	"solward/lab/metrics"
)

// A scoreboard collects the predictions of each model on each class's test set, seed by seed.
type scoreboard struct {
	// models and classes are in the order of their first result.
	models, classes []string
	labels          map[string][]bool
	predictions     map[entry][][]bool
}

type entry struct{ model, class string }

func newScoreboard() *scoreboard {
	return &scoreboard{labels: map[string][]bool{}, predictions: map[entry][][]bool{}}
}

// record adds the next seed's result.
func (s *scoreboard) record(model, class string, predictions, labels []bool) {
	if !slices.Contains(s.models, model) {
		s.models = append(s.models, model)
	}
	if !slices.Contains(s.classes, class) {
		s.classes = append(s.classes, class)
	}
	s.labels[class] = labels
	s.predictions[entry{model, class}] = append(s.predictions[entry{model, class}], predictions)
}

// confusions returns one matrix for each seed, pooled over the classes.
func (s *scoreboard) confusions(model string, classes ...string) []metrics.Confusion {
	pooled := make([]metrics.Confusion, len(s.predictions[entry{model, classes[0]}]))
	for _, class := range classes {
		for seed, predictions := range s.predictions[entry{model, class}] {
			for i, predicted := range predictions {
				pooled[seed].Add(predicted, s.labels[class][i])
			}
		}
	}
	return pooled
}

func measure(confusions []metrics.Confusion, metric func(metrics.Confusion) float64) []float64 {
	var values []float64
	for _, confusion := range confusions {
		values = append(values, metric(confusion))
	}
	return values
}

// spread writes the mean over the seeds, and half the width of its 95% interval.
func spread(values []float64) string {
	interval := metrics.Mean(values)
	if halfWidth := (interval.High - interval.Low) / 2; halfWidth >= 0.0005 {
		return fmt.Sprintf("%.3f ± %.3f", interval.Value, halfWidth)
	}
	return fmt.Sprintf("%.3f", interval.Value)
}

var measureNames = []string{"Precision", "Recall", "Accuracy", "F1"}

func (s *scoreboard) measures(model string, classes ...string) []string {
	confusions := s.confusions(model, classes...)
	return []string{
		spread(measure(confusions, metrics.Confusion.Precision)), spread(measure(confusions, metrics.Confusion.Recall)),
		spread(measure(confusions, metrics.Confusion.Accuracy)), spread(measure(confusions, metrics.Confusion.F1)),
	}
}

// mcNemar compares a model with the reference on the first seed's predictions.
func (s *scoreboard) mcNemar(model, reference string, classes ...string) string {
	right := func(model string) (outcomes []bool) {
		for _, class := range classes {
			for i, predicted := range s.predictions[entry{model, class}][0] {
				outcomes = append(outcomes, predicted == s.labels[class][i])
			}
		}
		return outcomes
	}
	if p := metrics.McNemar(right(model), right(reference)); p >= 0.001 {
		return fmt.Sprintf("%.3f", p)
	}
	return "< 0.001"
}

// summary pools the classes. It ends in one more column, which the caller fills.
func (s *scoreboard) summary(reference, heading string, cell func(model string) string) string {
	table := newTable(slices.Concat([]string{"Model"}, measureNames, []string{"McNemar p against " + reference, heading})...)
	for _, row := range byModel(s.models, func(model string) []string {
		return append(s.measures(model, s.classes...), s.mcNemar(model, reference, s.classes...), cell(model))
	}) {
		table.add(row...)
	}
	return table.String()
}

// perClass is folded away, because it is long.
func (s *scoreboard) perClass(reference string) string {
	table := newTable(slices.Concat([]string{"Class (faulty / all)", "Model"}, measureNames, []string{"McNemar p"})...)
	for _, class := range s.classes {
		counts := s.confusions(reference, class)[0]
		title := fmt.Sprintf("%s (%d / %d)", class, counts.Positives(), counts.Total())
		for _, row := range byModel(s.models, func(model string) []string {
			return append(s.measures(model, class), s.mcNemar(model, reference, class))
		}) {
			table.add(append([]string{title}, row...)...)
			title = ""
		}
	}
	return "<details><summary>Per class</summary>\n\n" + table.String() + "\n</details>\n"
}

// meanF1 gives each class the same weight, where the pooled F1 follows the largest.
func (s *scoreboard) meanF1(model string) string {
	means := make([]float64, len(s.confusions(model, s.classes[0])))
	for _, class := range s.classes {
		for seed, confusion := range s.confusions(model, class) {
			means[seed] += confusion.F1() / float64(len(s.classes))
		}
	}
	return spread(means)
}
