package weakness

import (
	"context"
	"slices"

	"solward/analyzers/evm"
	"solward/lab/corpus"
	"solward/solc"
)

// A FunctionExample is one function's opcode features, with the classes that its data set says it has.
// The paper's experiment takes a function with no class as sound.
type FunctionExample struct {
	Provenance
	Opcodes []float64
	Classes []string
}

// FunctionExamples returns the functions of SolidiFI, and of the training records that have a firm label on a function.
func (l *Lab) FunctionExamples(ctx context.Context) ([]FunctionExample, error) {
	records := Select(l.Data, solidifi)
	for _, set := range slices.Concat(TrainingSets, []string{"wild-scrawld"}) {
		records = append(records, corpus.Filter(Select(l.Data, set), func(record *corpus.Record) bool {
			return slices.ContainsFunc(record.Labels, func(label corpus.Label) bool { return label.Present && label.Firm() && len(label.Span) > 0 })
		})...)
	}
	examples, err := visit(ctx, l, records, func(compiled *subject) ([]FunctionExample, error) {
		return functionExamples(compiled), nil
	})
	return slices.Concat(examples...), err
}

func functionExamples(compiled *subject) []FunctionExample {
	sites := Sites(compiled.record, compiled.files)
	var examples []FunctionExample
	seen := map[*solc.Node]bool{}
	for _, compilation := range compiled.compilations {
		for _, contract := range compilation.Unit.Contracts {
			analysed := evm.Analyse(contract)
			for _, function := range contract.Definition.Children {
				if function.Kind != "FunctionDefinition" || seen[function] {
					continue
				}
				if features := analysed.Features(function); features[evm.FeatureInstructions] > 0 {
					seen[function] = true
					examples = append(examples, FunctionExample{compiled.provenance(), features[:], classesOf(compiled, function, sites)})
				}
			}
		}
	}
	return examples
}

func classesOf(compiled *subject, function *solc.Node, sites []Site) []string {
	place := compiled.place(function.Span)
	var classes []string
	for _, site := range sites {
		if site.Faulty && !site.Weak && site.Name != "" && site.Holds(place.File, place.Line) && !slices.Contains(classes, site.Rule) {
			classes = append(classes, site.Rule)
		}
	}
	return classes
}
