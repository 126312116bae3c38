package harness

import (
	"fmt"
	"slices"

	"solward/solc/syntax"
)

// expose returns the output that holds all of a subject's code, and writes the harness that it needs.
// It returns nil if there is no code.
func (b *builder) expose(subject Subject) *Output {
	contract := subject.Contract
	if !b.hasCode(subject) {
		return nil
	}
	output := &Output{Subject: subject, Lineage: b.lineage(subject), Source: b.sources[subject.File], Wrapped: map[string]*syntax.Function{}}
	var missing gaps
	switch {
	case contract == nil:
		output.Harnessed = true
	case contract.Kind == "library":
		output.Name = contract.Name
		output.Harnessed = !slices.ContainsFunc(b.present(subject), func(function *syntax.Function) bool {
			return function.Kind == "function" && !function.Internal()
		})
	default:
		missing = b.gapsOf(subject)
		output.Name, output.Harnessed = contract.Name, b.isAbstract(subject, missing)
	}
	if b.Bare[subject] && output.Harnessed {
		return nil
	}
	output.Forced, output.Abandoned = b.unreached(subject), map[*syntax.Function]bool{}
	for function, tactic := range output.Forced {
		if tactic == GivenUp || b.Bare[subject] {
			output.Abandoned[function] = true
			delete(output.Forced, function)
		}
	}
	modifiers := slices.DeleteFunc(b.unusedModifiers(subject), func(modifier *syntax.Function) bool {
		output.Abandoned[modifier] = b.Bare[subject] || b.Tactics[modifier] == GivenUp
		return output.Abandoned[modifier]
	})
	if !output.Harnessed && len(output.Forced)+len(modifiers) == 0 {
		return output
	}
	b.writeHarness(output, missing, modifiers)
	return output
}

// hasCode is true for a subject with a body of its own, and for a deployable contract that inherits one.
func (b *builder) hasCode(subject Subject) bool {
	implemented := func(owner Subject) bool { return slices.ContainsFunc(b.present(owner), (*syntax.Function).Implemented) }
	if subject.Contract != nil && !subject.Contract.Closed {
		return false
	}
	return implemented(subject) ||
		slices.ContainsFunc(b.lineage(subject), implemented) && !b.isAbstract(subject, b.gapsOf(subject))
}

func (b *builder) isAbstract(subject Subject, missing gaps) bool {
	constructor := subject.Contract.Constructor()
	if subject.Contract.Abstract || constructor != nil && constructor.Internal() {
		return true
	}
	// From 0.6 solc demands the keyword.
	lacksArguments := slices.ContainsFunc(missing.constructors, func(base Subject) bool { return base != subject })
	return !b.since(6, 0) && len(missing.functions) > 0 || lacksArguments
}

// writeHarness derives a contract from the subject, so that the subject's own heirs gain no entry point.
// What cannot have heirs takes the additions itself.
func (b *builder) writeHarness(output *Output, missing gaps, modifiers []*syntax.Function) {
	source, contract, whole := output.Source, output.Contract, &Part{Subject: output.Subject}
	end := len(output.File.Text)
	inside, wrappers := end, end
	if contract != nil {
		inside = contract.End - 1
	}
	final := contract != nil && (contract.Kind == "library" || output.HasLayout())
	if final {
		wrappers = inside
	}
	keeper := ""
	if contract != nil && len(output.Forced) > 0 {
		keeper = b.writeKeeper(output, inside)
	}
	switch {
	case contract == nil:
		output.Name = b.newName()
		source.insert(end, fmt.Sprintf("contract %s {", output.Name), whole)
		keeper = b.writeKeeper(output, end)
	case !final:
		output.Name = b.newName()
		b.openHeir(output, missing)
	}
	if keeper != "" {
		source.insert(wrappers, keeper, whole)
	}
	for _, modifier := range modifiers {
		b.writeModifierWrapper(output, modifier, wrappers)
	}
	if !final {
		source.insert(end, "}", whole)
	}
}

// HasLayout reports whether the subject is a contract that says "layout at", which forbids inheriting from it.
func (s Subject) HasLayout() bool {
	if s.Contract == nil {
		return false
	}
	header := s.File.Outline().TokensIn(syntax.Range{Start: s.Contract.Start, End: s.Contract.Body.Start})
	for i := 1; i < len(header); i++ {
		if header[i-1].In(s.File.Text) == "layout" && header[i].In(s.File.Text) == "at" {
			return true
		}
	}
	return false
}
