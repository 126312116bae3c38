package malicious

import (
	"context"
	"errors"
	"fmt"
	"os"

	"solward/lab/corpus"
	"solward/lab/stages"
	model "solward/models/malicious"
	"solward/models/nn"
)

const (
	folds = 4
	// otherShare bounds what each kind flags among the other ordinary contracts. They are old, as the Ponzi schemes
	// and honeypots are, so mainnet alone would reward a model for flagging old code.
	otherShare = 0.015
)

// mainnetShares divides among the kinds the share of mainnet that may be flagged.
var mainnetShares = model.Logits{model.Ponzi: 0.002, model.RugPull: 0.010, model.Honeypot: 0.001, model.Bot: 0.004}

// development returns the training and validation examples.
func development[T exampled](items []T) []T {
	return where(items, func(e *Example) bool { return e.Split == corpus.Train || e.Split == corpus.Validation })
}

// TrainCode trains the models that read bytecode. A threshold that flags a few in a thousand needs more contracts than
// one validation split has, so the ensemble is fitted by cross-validation, and the models on training and validation together.
func (l *Lab) TrainCode(ctx context.Context) error {
	all, err := l.contracts()
	if err != nil {
		return err
	}
	contracts := development(all)
	describe(contracts)
	unseen, err := l.crossValidate(ctx, contracts)
	if err != nil {
		return err
	}
	ensemble, err := fitCodeEnsemble(unseen)
	if err != nil {
		return err
	}
	l.logValidation(ensemble, unseen)

	decoder, err := l.fineTune(ctx, "decoder", contracts)
	if err != nil {
		return err
	}
	_, patterns, err := fitPatterns(contracts)
	if err != nil {
		return err
	}
	checklist, err := fitChecklist(contracts)
	if err != nil {
		return err
	}
	return errors.Join(
		saveValue(l.shipped(model.ChecklistFile), checklist),
		os.WriteFile(l.shipped(model.DecoderFile), decoder, 0o600), stages.Save(l.shipped(model.CodePatternsFile), patterns),
		saveValue(l.shipped(model.CodeEnsembleFile), ensemble), saveValue(l.shipped(model.NetworksFile), fitNetworks(contracts)))
}

func fitCodeEnsemble(unseen []scored) (*model.Ensemble, error) {
	ensemble, err := fitEnsemble(unseen)
	if err != nil {
		return nil, err
	}
	onMainnet := where(unseen, func(e *Example) bool { return e.Set == mainnet })
	others := where(unseen, func(e *Example) bool { return e.Set != mainnet && !e.Malicious })
	for kind := range model.Kinds {
		ensemble.Thresholds[kind] = max(threshold(ensemble, kind, onMainnet, mainnetShares[kind]), threshold(ensemble, kind, others, otherShare))
	}
	return ensemble, nil
}

// crossValidate scores each contract with models that were trained without its group.
func (l *Lab) crossValidate(ctx context.Context, contracts []*contract) (unseen []scored, err error) {
	for fold := range uint64(folds) {
		inFold := func(e *Example) bool { return corpus.Draw("fold", e.Group)%folds == fold }
		training := where(contracts, func(e *Example) bool { return !inFold(e) })
		weights, err := l.fineTune(ctx, fmt.Sprint("decoder-fold-", fold), training)
		if err != nil {
			return nil, err
		}
		params := nn.EmptyParams()
		trained := model.CodeModel{Reader: model.NewCodeReader(params, params)}
		var patternsErr, checklistErr error
		trained.Patterns, _, patternsErr = fitPatterns(training)
		trained.Checklist, checklistErr = fitChecklist(training)
		if err := errors.Join(patternsErr, checklistErr, params.UnmarshalBinary(weights)); err != nil {
			return nil, err
		}
		for _, c := range where(contracts, inFold) {
			unseen = append(unseen, scored{&c.Example, trained.Opinions(c.code)})
		}
	}
	return unseen, nil
}
