package detect

import (
	"fmt"
	"slices"
	"sync"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/reading"
	"solward/analyzers/rule"
	"solward/analyzers/rules"
	"solward/analyzers/standards"
	"solward/models/intent"
	"solward/solc"
	"solward/solc/syntax"
)

const (
	// modelWeight is the model's share of an intent's confidence. It lets the model settle arguable and doubtful evidence, never firm.
	modelWeight = 0.3
	// partialWeight replaces it where the bytecode of a transfer was not fully analysed and shows nothing.
	partialWeight = 0.6
	shownFrom     = 0.5
)

var intentModel = sync.OnceValues(func() (*intent.Model, error) { return intent.Load(intent.Embedded(), intent.V2) })

// IntentConfidence combines the strength of the evidence, which is 0 if there is none, with the model's score.
func IntentConfidence(strength, score float64, isPartial bool) float64 {
	if isPartial && strength == 0 {
		return partialWeight * score
	}
	return (1-modelWeight)*strength + modelWeight*score
}

// IsPartial reports whether the contract has balances and a transfer that could not be followed to the end.
func IsPartial(contract *evm.Contract) bool {
	transfer := contract.Entry(standards.TransferSelector)
	return transfer != nil && transfer.Err != nil && contract.Entry(standards.BalanceOfSelector) != nil
}

// Strongest returns the candidate that speaks for an intent, or nil. A contract has each intent once.
func (r *Result) Strongest(of intent.Intent) (best *rule.Candidate) {
	name := of.Rule()
	for _, c := range r.Candidates {
		if c.Rule.Name == name && c.Dropped == "" && (best == nil || c.Outranks(best)) {
			best = c
		}
	}
	return best
}

// scoreIntents asks the model of the source how far to trust the evidence. Bare bytecode has the evidence alone.
func (r *Result) scoreIntents() (verdicts []Verdict, err error) {
	isPartial := IsPartial(r.Contract.Contract)
	if !isPartial && !slices.ContainsFunc(r.Candidates, func(c *rule.Candidate) bool { return c.Rule.IsIntent }) {
		return nil, nil
	}
	if r.Definition == nil {
		for each := range intent.Count {
			if c := r.Strongest(each); c != nil && c.Strength >= shownFrom {
				verdicts = append(verdicts, Verdict{c, findingOf(c, c.Strength, "")})
			}
		}
		return verdicts, nil
	}
	model, err := intentModel()
	if err != nil {
		return nil, err
	}
	source := Read(r.Definition)
	prediction := model.Predict(source.Functions)
	for each := range intent.Count {
		c := r.Strongest(each)
		if c == nil {
			// A guess of the model alone never fails a build.
			c = &rule.Candidate{Rule: rules.Named(each.Rule()), Contract: r.Contract, Kind: "resemblance", Severity: diag.Info}
		}
		confidence := IntentConfidence(c.Strength, float64(prediction.Scores[each]), isPartial)
		if confidence < shownFrom {
			continue
		}
		if c.Event == nil {
			c.Position = r.positionOf(source, prediction.Driver(each))
			c.Message = fmt.Sprintf("This code resembles that of tokens with the intent `%s`; the bytecode was too complex to confirm it", each)
		}
		finding, evidence := findingOf(c, confidence, model.Name), (1-modelWeight)*c.Strength
		finding.Influences = []diag.Influence{{Name: "evidence in the bytecode", Effect: evidence}, {Name: "the model's reading of the source", Effect: confidence - evidence}}
		verdicts = append(verdicts, Verdict{c, finding})
	}
	return verdicts, nil
}

// Read returns what the intent model sees of a contract: one part for each of its bases, the most basic first.
func Read(definition *solc.Node) reading.Reading {
	var parts []reading.Part
	for _, base := range slices.Backward(definition.Bases) {
		part := reading.Part{File: syntax.Parse(base.Span.Text()), Contract: &syntax.Contract{}}
		if len(part.File.Contracts) > 0 {
			part.Contract = part.File.Contracts[0]
		}
		parts = append(parts, part)
	}
	return reading.Read(parts)
}

// positionOf returns that of the function that the model's score rests on, or else that of the contract.
func (r *Result) positionOf(source reading.Reading, index int) rule.Position {
	if bases := r.Definition.Bases; index >= 0 {
		place := source.Places[index]
		span := bases[len(bases)-1-place.Part].Span
		span.Start, span.End = span.Start+place.Body.Start, span.Start+place.Body.End
		if function := span.Node().Enclosing("FunctionDefinition", "ModifierDefinition"); function != nil && !span.Source.Dependency {
			return rule.Position{Span: function.NameSpan, Function: function, Host: function}
		}
	}
	return rule.Position{Span: r.Definition.NameSpan}
}
