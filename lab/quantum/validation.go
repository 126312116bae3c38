package quantum

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"solward/models/weakness"
)

// validationReport gives each model's F1 on validation, and then the checks of the default model.
func validationReport(trained []*trainedRule, chosen weakness.Model) string {
	scores := newTable("Rule", "Training (true / all)", "Validation (true / all)", evidenceTitle, "Models that differ")
	checks := newTable("Rule", "Calibration error", "F1 before 0.8", "F1 from 0.8", "Decided by opcodes", "Textbook candidates hidden")
	for _, rule := range trained {
		data := rule.task.rule
		alone := fmt.Sprintf("%.3f", rule.task.evidenceAlone().f1())
		var differing []string
		for model, result := range rule.fits {
			if f1 := fmt.Sprintf("%.3f", result.validation.f1()); f1 != alone {
				differing = append(differing, titleOf(weakness.Model(model))+" "+f1)
			}
		}
		scores.add(data.Rule, countLabels(data.Train), countLabels(data.Validation), alone, cmp.Or(strings.Join(differing, ", "), "none"))
		model := audit{rule.task, rule.fits[chosen]}
		byOpcodes := fmt.Sprintf("%d / %d", model.decidedByOpcodes(), len(data.Validation))
		checks.add(data.Rule, model.calibrationError(), model.byAge(false), model.byAge(true), byOpcodes, model.hiddenTextbook())
	}
	return fmt.Sprintf("%s\nThe default is `%s`. Its checks on validation:\n\n%s", scores, chosen, checks)
}

func countLabels(examples []Example) string {
	positives := 0
	for _, example := range examples {
		if example.Positive {
			positives++
		}
	}
	return fmt.Sprintf("%d / %d", positives, len(examples))
}

// An audit looks for the shortcuts that a model must not have learned.
type audit struct {
	*task
	model fitted
}

func (a audit) score(row []float64) weakness.Score {
	return a.model.calibration.Score(a.model.Decide(row))
}

// calibrationError is the mean gap between confidence and the share of true candidates, over five bands of confidence.
func (a audit) calibrationError() string {
	var gaps [5]float64
	total, sum := 0.0, 0.0
	for i, row := range a.validation.Rows {
		confidence, weight := a.score(row).Confidence, a.validation.Weights[i]
		gaps[min(len(gaps)-1, int(confidence*float64(len(gaps))))] += weight * (confidence - a.validation.Target(i))
		total += weight
	}
	for _, gap := range gaps {
		sum += math.Abs(gap)
	}
	return fmt.Sprintf("%.3f", sum/max(total, 1))
}

// byAge gives the model's F1 on old or on modern code, and that of the evidence alone if it differs.
func (a audit) byAge(modern bool) string {
	var evidence, model tally
	for i, example := range a.rule.Validation {
		if example.Modern == modern {
			evidence.add(example.verdict(), example.Positive, a.validation.Weights[i])
			model.add(a.score(a.validation.Rows[i]).Shown, example.Positive, a.validation.Weights[i])
		}
	}
	if evidence.found+evidence.missed == 0 {
		return "no true candidate"
	}
	if evidence.f1() == model.f1() {
		return fmt.Sprintf("%.3f", model.f1())
	}
	return fmt.Sprintf("%.3f (evidence alone %.3f)", model.f1(), evidence.f1())
}

// decidedByOpcodes counts the candidates whose fate changes when they get random opcodes.
func (a audit) decidedByOpcodes() int {
	random, changed := rand.New(rand.NewPCG(a.seed, 5)), 0
	for i, example := range a.rule.Validation {
		if a.score(withRandomOpcodes(example.Evidence, random)).Shown != a.score(a.validation.Rows[i]).Shown {
			changed++
		}
	}
	return changed
}

// hiddenTextbook counts the textbook candidates that are not shown: real ones, and others with any flags and opcodes.
func (a audit) hiddenTextbook() string {
	const madeUp = 1000
	random := rand.New(rand.NewPCG(a.seed, 6))
	var rows [][]float64
	for range madeUp {
		evidence := randomEvidence(len(a.rule.Evidence), true, random)
		evidence[0] = textbook + (1-textbook)*random.Float64()
		rows = append(rows, withRandomOpcodes(evidence, random))
	}
	for _, example := range slices.Concat(a.rule.Train, a.rule.Validation) {
		if example.Evidence[0] >= textbook {
			rows = append(rows, a.row(example))
		}
	}
	hidden := 0
	for _, row := range rows {
		if !a.score(row).Shown {
			hidden++
		}
	}
	return fmt.Sprintf("%d / %d", hidden, len(rows))
}
