package quantum

import (
	"cmp"
	"math"
	"slices"

	"solward/lab/learn"
	"solward/models/weakness"
)

// A tally is a confusion matrix of weights, without the true negatives that F1 ignores.
type tally struct{ found, missed, falseAlarms float64 }

func (t *tally) add(shown, positive bool, weight float64) {
	switch {
	case shown && positive:
		t.found += weight
	case positive:
		t.missed += weight
	case shown:
		t.falseAlarms += weight
	}
}

func (t tally) f1() float64 { return 2 * t.found / max(2*t.found+t.missed+t.falseAlarms, 1e-12) }

func (t tally) errors() float64 { return t.missed + t.falseAlarms }

// reaches allows for the rounding of sums that were taken in another order.
func (t tally) reaches(other tally) bool { return t.f1() >= other.f1()-1e-9 }

// evidenceAlone scores the rule's own verdict on validation.
func (t *task) evidenceAlone() tally {
	var result tally
	for i, example := range t.rule.Validation {
		result.add(example.verdict(), example.Positive, t.validation.Weights[i])
	}
	return result
}

// A fitted is a trained model with its calibration.
type fitted struct {
	decider
	calibration weakness.Calibration
	anchorShare float64
	validation  tally
}

// tune trains with fewer and fewer anchors. It trusts the labels further only where that clearly pays on validation.
func (t *task) tune(learner learner) (fitted, error) {
	var best fitted
	for _, anchorShare := range []float64{0.9, 0.6, 0.3} {
		next, err := t.fit(learner, anchorShare)
		if err != nil {
			return fitted{}, err
		}
		if best.decider == nil || t.clearlyBetter(next.validation, best.validation) {
			best = next
		}
	}
	if !best.validation.reaches(t.evidenceAlone()) {
		return t.fit(learner, 1)
	}
	return best, nil
}

// clearlyBetter asks for a gain of more than one standard error of the number of mistakes.
func (t *task) clearlyBetter(next, best tally) bool {
	if floor := t.evidenceAlone(); next.reaches(floor) != best.reaches(floor) {
		return next.reaches(floor)
	}
	return next.reaches(best) && best.errors()-next.errors() > math.Sqrt(max(best.errors(), 1))
}

func (t *task) fit(learner learner, anchorShare float64) (fitted, error) {
	model, err := learner.train(t.training(anchorShare), t.seed)
	if err != nil {
		return fitted{}, err
	}
	result, err := t.calibrate(model)
	result.anchorShare = anchorShare
	return result, err
}

// A point is a model's margin on a row of validation, or on an anchor.
type point struct {
	margin, weight     float64
	positive, textbook bool
}

// textbook is the strength from which a rule has no doubt of its candidate.
const textbook = 0.9

func pointsOf(model decider, data learn.Data, scale float64) []point {
	points := make([]point, len(data.Rows))
	for i, row := range data.Rows {
		points[i] = point{model.Decide(row), scale * data.Weights[i], data.Labels[i], row[0] >= textbook}
	}
	return points
}

// anchorFamilies is how many families of validation the anchors weigh in calibration.
const anchorFamilies = 20

// calibrate fits the confidence by logistic regression on the margin, and chooses the threshold. That is the one
// which best keeps the rule's verdict, unless another clearly pays on validation.
func (t *task) calibrate(model decider) (fitted, error) {
	validation, anchors := pointsOf(model, t.validation, 1), pointsOf(model, t.anchors, anchorFamilies)
	all := slices.Concat(validation, anchors)
	var margins learn.Data
	for _, p := range all {
		margins.Add([]float64{p.margin}, p.positive, p.weight)
	}
	curve, err := learn.FitLogistic(margins, 0.3)
	if err != nil {
		return fitted{}, err
	}
	threshold := bestThreshold(anchors)
	if tuned := bestThreshold(all); t.clearlyBetter(tallyAt(tuned, validation), tallyAt(threshold, validation)) {
		threshold = tuned
	}
	calibration := weakness.Calibration{Slope: curve.Weights[0], Bias: curve.Bias, Threshold: threshold}
	return fitted{decider: model, calibration: calibration, validation: tallyAt(threshold, validation)}, nil
}

func tallyAt(threshold float64, points []point) tally {
	var result tally
	for _, p := range points {
		result.add(p.margin >= threshold, p.positive, p.weight)
	}
	return result
}

// bestThreshold maximises F1 among the thresholds that hide no textbook candidate. It sorts the points.
func bestThreshold(points []point) float64 {
	slices.SortFunc(points, func(a, b point) int { return cmp.Compare(a.margin, b.margin) })
	threshold := points[0].margin
	current := tallyAt(threshold, points)
	best := current.f1()
	for i := 0; i+1 < len(points) && !points[i].textbook; i++ {
		hidden, above := points[i], points[i+1].margin
		current.add(true, hidden.positive, -hidden.weight)
		current.add(false, hidden.positive, hidden.weight)
		if above > hidden.margin && current.f1() > best {
			threshold, best = (hidden.margin+above)/2, current.f1()
		}
	}
	return threshold
}
