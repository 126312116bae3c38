package intents

import (
	"embed"
	"fmt"
	"slices"
	"sync"

	"solward/analyzers/evm"
	"solward/analyzers/intents/reading"
	"solward/analyzers/rules"
	"solward/models/intent"
	"solward/solc"
	"solward/solc/syntax"
)

const (
	// modelWeight is the model's share of the confidence. It lets the model settle likely and doubtful evidence, never firm.
	modelWeight = 0.3
	// partialWeight replaces it where the bytecode of a transfer was not fully analysed and shows nothing.
	partialWeight = 0.6
	shownFrom     = 0.5
)

// A Verdict is an intent that the user is told of.
type Verdict struct {
	Evidence
	rules.Position
	Related []rules.Step
	// Confidence combines the evidence's strength with the Score that Model gave.
	Confidence, Score float64
	Model             string
}

var shippedModel = sync.OnceValues(func() (*intent.Model, error) { return intent.Load(intent.Embedded(), intent.V2) })

// Confidence combines the strength of the evidence, which is 0 if there is none, with the model's score.
func Confidence(strength, score float64, partial bool) float64 {
	if partial && strength == 0 {
		return partialWeight * score
	}
	return (1-modelWeight)*strength + modelWeight*score
}

// IsPartial reports whether the contract has balances and a transfer that the interpreter could not follow to the end.
func IsPartial(contract *evm.Contract) bool {
	transfer := contract.Entry(evm.SelectorTransfer)
	return transfer != nil && transfer.Err != nil && contract.Entry(evm.SelectorBalanceOf) != nil
}

// Judge returns the intents of a contract that has source, at most one verdict for each.
func Judge(contract *evm.Contract) ([]Verdict, error) {
	found, partial := Strongest(Gather(contract)), IsPartial(contract)
	if len(found) == 0 && !partial {
		return nil, nil
	}
	model, err := shippedModel()
	if err != nil {
		return nil, err
	}
	source := Read(contract.Definition)
	prediction := model.Predict(source.Functions)
	var verdicts []Verdict
	for each := range intent.Count {
		verdict := Verdict{Evidence: Evidence{Intent: each}, Score: float64(prediction.Scores[each]), Model: model.Name}
		if index := slices.IndexFunc(found, func(e Evidence) bool { return e.Intent == each }); index >= 0 {
			verdict.Evidence = found[index]
		}
		if verdict.Confidence = Confidence(verdict.Strength, verdict.Score, partial); verdict.Confidence < shownFrom {
			continue
		}
		if verdict.Effect != nil {
			verdict.place()
		} else {
			verdict.Position = driver(contract, source, prediction.Driver(each))
			verdict.Message = fmt.Sprintf("This code resembles that of tokens with the intent `%s`; the bytecode was too complex to confirm it", each)
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}

// Read returns what the model sees of a contract: one part for each of its bases, the most basic first.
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

// driver returns the position of the function that the model's score rests on, or else that of the contract.
func driver(contract *evm.Contract, source reading.Reading, index int) rules.Position {
	if bases := contract.Definition.Bases; index >= 0 {
		place := source.Places[index]
		span := bases[len(bases)-1-place.Part].Span
		span.Start, span.End = span.Start+place.Body.Start, span.Start+place.Body.End
		if function := span.Node().Enclosing("FunctionDefinition", "ModifierDefinition"); function != nil && !span.Source.Dependency {
			return rules.Position{Span: function.NameSpan, Function: function, Host: function}
		}
	}
	return rules.Position{Span: contract.Definition.NameSpan}
}

func (v *Verdict) place() {
	v.Position, v.Related = rules.Place(v.Effect, ownDepth(v.Effect), "takes effect here")
	if v.Setter != nil {
		v.Related = append(v.Related, rules.Step{Span: Statement(v.Setter), Message: "set here, through " + rules.Quote(v.Setter.Entry.Name())})
	} else if entry := rules.PlaceOnName(v.Effect.Entry); entry.Function != v.Function {
		v.Related = append(v.Related, rules.Step{Span: entry.Span, Message: "reached through " + rules.Quote(v.Effect.Entry.Name())})
	}
	v.Related = slices.DeleteFunc(v.Related, func(step rules.Step) bool { return step.Span.Source == nil || step.Span == v.Span })
}

// ownDepth returns the depth of the innermost step of an event's trail that is in the contract or its bases, not in a library.
func ownDepth(event *evm.Event) int {
	for depth, level := range slices.Backward(event.Trail()) {
		if owner := level.Owner(); owner == nil || owner.Mutability != "pure" && owner.Parent.Variant == "contract" {
			return depth
		}
	}
	return 0
}

// Statement returns the user's statement on which an event stands. It is empty for a nil event.
func Statement(event *evm.Event) solc.Span {
	if event == nil {
		return solc.Span{}
	}
	position, _ := rules.Place(event, ownDepth(event), "")
	return position.Span
}

//go:embed pages/*.md
var pages embed.FS

// Page returns an intent's documentation in Markdown. Its third line is a summary.
func Page(of intent.Intent) string {
	page, _ := pages.ReadFile("pages/" + of.Rule() + ".md") // A test checks that each intent has one.
	return string(page)
}

// Influences returns what the evidence and the model each add to the confidence.
func (v *Verdict) Influences() (evidence, model float64) {
	evidence = (1 - modelWeight) * v.Strength
	return evidence, v.Confidence - evidence
}
