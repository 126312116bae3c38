package quantum

import (
	"fmt"
	"slices"

	"solward/models/weakness"
)

const evidenceTitle = "Evidence alone"

// titleOf returns a trained model's name in tables.
func titleOf(model weakness.Model) string {
	if model == weakness.Vote {
		return "Vote"
	}
	return circuitLearners()[model].name
}

// A productRun is the experiment on counts and evidence, as it goes along.
type productRun struct {
	scores *scoreboard
	noise  noiseTrial
	// anchorShares holds what the first seed chose on validation. The other seeds keep it.
	anchorShares map[entry]float64
}

// productTables trains every model for every rule with that many seeds, of which the first gives the shipped
// weights, and scores them on the test sets. It returns the tables of the scores and of the noise, in Markdown.
func productTables(rules []RuleData, seeds int) (scores, noise string, err error) {
	run := productRun{scores: newScoreboard(), noise: newNoiseTrial(), anchorShares: map[entry]float64{}}
	for _, rule := range rules {
		for seed := range uint64(seeds) {
			if err := run.add(rule, shippedSeed+seed); err != nil {
				return "", "", fmt.Errorf("%s, seed %d: %w", rule.Rule, shippedSeed+seed, err)
			}
		}
	}
	summary := run.scores.summary(evidenceTitle, "Mean F1 of the rules", run.scores.meanF1)
	return summary + "\n" + run.scores.perClass(evidenceTitle), run.noise.String(), nil
}

func (p *productRun) add(rule RuleData, seed uint64) error {
	t, err := newTask(rule, seed)
	if err != nil {
		return err
	}
	fit := func(learner learner) (fitted, error) {
		if share, chosen := p.anchorShares[entry{learner.name, rule.Rule}]; chosen {
			return t.fit(learner, share)
		}
		result, err := t.tune(learner)
		p.anchorShares[entry{learner.name, rule.Rule}] = result.anchorShare
		return result, err
	}
	trained, err := trainRule(t, fit)
	if err != nil {
		return err
	}
	record := func(title string, model fitted) {
		recordSites(p.scores, title, rule.Rule, rule.Test, func(e Example) bool { return model.calibration.Score(model.Decide(t.row(e))).Shown })
	}
	for model, result := range trained.fits {
		record(titleOf(weakness.Model(model)), result)
	}
	recordSites(p.scores, evidenceTitle, rule.Rule, rule.Test, Example.verdict)
	for _, learner := range classicalLearners() {
		result, err := fit(learner)
		if err != nil {
			return err
		}
		record(learner.name, result)
	}
	p.addNoise(trained)
	return nil
}

func recordSites(board *scoreboard, model, class string, sites []Site, shown func(Example) bool) {
	var predictions, labels []bool
	for _, site := range sites {
		predictions, labels = append(predictions, slices.ContainsFunc(site.Candidates, shown)), append(labels, site.Faulty)
	}
	board.record(model, class, predictions, labels)
}

// addNoise keeps the weights and thresholds as they are. It leaves out the sites without a candidate, which no
// noise can reach and which would hide its cost.
func (p *productRun) addNoise(trained *trainedRule) {
	t, models := trained.task, trained.models
	sites := slices.DeleteFunc(slices.Clone(t.rule.Test), func(site Site) bool { return len(site.Candidates) == 0 })
	for level, probability := range noiseLevels {
		var noisy [weakness.Vote]func([]float64) float64
		for model, circuit := range models.Circuits() {
			noisy[model] = circuit.Noisy(noiseAt(probability, t.seed))
		}
		var predictions [weakness.Evidence][]bool
		var labels []bool
		for _, site := range sites {
			labels = append(labels, site.Faulty)
			for model, shown := range shownUnderNoise(trained, noisy, site) {
				predictions[model] = append(predictions[model], shown)
			}
		}
		for model := range weakness.Evidence {
			p.noise[level].record(titleOf(model), t.rule.Rule, predictions[model], labels)
		}
		svm := trained.fits[weakness.QSVM]
		corrected := rescaled(noisy[weakness.QSVM], svm, models.QSVM.Support)
		recordSites(p.noise[level], "Rescaled QSVM", t.rule.Rule, sites, func(e Example) bool { return svm.calibration.Score(corrected(t.row(e))).Shown })
	}
}

func shownUnderNoise(trained *trainedRule, noisy [weakness.Vote]func([]float64) float64, site Site) (shown [weakness.Evidence]bool) {
	for _, candidate := range site.Candidates {
		row := trained.task.row(candidate)
		var margins [weakness.Vote]float64
		for model, decide := range noisy {
			margins[model] = decide(row)
		}
		for model, margin := range append(margins[:], trained.models.Tally(margins)) {
			shown[model] = shown[model] || trained.models.Calibrations[model].Score(margin).Shown
		}
	}
	return shown
}
