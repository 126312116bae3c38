package quantum

import (
	"fmt"

	"solward/models/quantum"
	"solward/models/weakness"
)

// shippedSeed is the seed of the embedded weights, and the first of the experiments.
const shippedSeed = 1

// A trainedRule holds a rule's models as they ship, and how each did, indexed by weakness.Model.
type trainedRule struct {
	task   *task
	models *weakness.RuleModels
	fits   [weakness.Evidence]fitted
}

// A ballot is the vote of a rule's circuits, as a decider.
type ballot struct{ models *weakness.RuleModels }

func (b ballot) Decide(row []float64) float64 { return b.models.Margin(weakness.Vote, row) }

// trainRule trains the four circuits through fit, and calibrates their vote.
func trainRule(t *task, fit func(learner) (fitted, error)) (*trainedRule, error) {
	trained := &trainedRule{task: t, models: &weakness.RuleModels{Rule: t.rule.Rule, Inputs: t.inputs}}
	fits, models := &trained.fits, trained.models
	var err error
	for model, learner := range circuitLearners() {
		if fits[model], err = fit(learner); err != nil {
			return nil, fmt.Errorf("training the %s for %s: %w", learner.name, t.rule.Rule, err)
		}
		models.Calibrations[model] = fits[model].calibration
	}
	models.QNN = fits[weakness.QNN].decider.(*quantum.Variational)
	models.VQC = fits[weakness.VQC].decider.(*quantum.Variational)
	models.QSVM = fits[weakness.QSVM].decider.(*quantum.QSVM)
	models.QRF = fits[weakness.QRF].decider.(*quantum.Forest)
	fits[weakness.Vote], err = t.calibrate(ballot{models})
	models.Calibrations[weakness.Vote] = fits[weakness.Vote].calibration
	return trained, err
}

// Train fits every model for every rule, and makes the best on validation the default. It also returns a report
// on validation, in Markdown.
func Train(rules []RuleData) (*weakness.Bundle, string, error) {
	bundle := &weakness.Bundle{}
	var trained []*trainedRule
	for _, rule := range rules {
		t, err := newTask(rule, shippedSeed)
		if err != nil {
			return nil, "", fmt.Errorf("reducing the features of %s: %w", rule.Rule, err)
		}
		result, err := trainRule(t, t.tune)
		if err != nil {
			return nil, "", err
		}
		trained, bundle.Rules = append(trained, result), append(bundle.Rules, result.models)
	}
	bundle.Default = bestModel(trained)
	return bundle, validationReport(trained, bundle.Default), nil
}

// bestModel returns the model with the highest mean F1, among those that fall below the evidence on the fewest rules.
func bestModel(trained []*trainedRule) weakness.Model {
	var merits [weakness.Evidence]float64
	best := weakness.QNN
	for model := range weakness.Evidence {
		for _, rule := range trained {
			result := rule.fits[model].validation
			merits[model] += result.f1() / float64(len(trained))
			if result.reaches(rule.task.evidenceAlone()) {
				merits[model]++
			}
		}
		if merits[model] > merits[best] {
			best = model
		}
	}
	return best
}
