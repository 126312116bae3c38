package solc

import (
	"context"
	"sort"
	"strings"

	"solward/solc/harness"
	"solward/solc/project"
	"solward/solc/syntax"
)

// deepIn returns the functions that are stubs in a contract because they are too deep, in source order.
func (g *generator) deepIn(contract *Contract) []*syntax.Function {
	stubs := map[*Node]bool{}
	for _, code := range []*Code{contract.Runtime, contract.Creation} {
		for _, mapping := range code.mappings() {
			if mapping.Stub {
				stubs[mapping.Span.Node().Enclosing(functionKinds...)] = true
			}
		}
	}
	var found []*syntax.Function
	for _, file := range g.remaining.Files() {
		for _, function := range file.Outline().AllFunctions() {
			if g.deep[function] != nil && stubs[g.trees.function(file, function)] {
				found = append(found, function)
			}
		}
	}
	return found
}

// attempt compiles one subject, whole, in a pipeline. Without a contract it returns solc's reason.
func (g *generator) attempt(ctx context.Context, subject harness.Subject, how pipeline) (*Contract, *run, error) {
	result, err := g.run(ctx, g.changes, how, among(subject))
	if err != nil || len(result.Errors) > 0 {
		return nil, result, cancellation(ctx, err)
	}
	contracts, err := g.trees.contracts(result, g.changes.Blanked, nil)
	return contracts[subject], result, err
}

// optimizeYul is the first resort, because it needs no stubs and keeps the source map.
func (g *generator) optimizeYul(ctx context.Context, subject harness.Subject) (bool, error) {
	if !since(g.version, 5, 5) {
		return false, nil
	}
	contract, _, err := g.attempt(ctx, subject, yulOptimized)
	if contract != nil {
		g.results[subject] = []*Contract{contract}
	}
	return contract != nil, err
}

// rescue gets code for the deep functions of a subject.
func (g *generator) rescue(ctx context.Context, subject harness.Subject, functions []*syntax.Function) error {
	if len(functions) == 0 {
		return nil
	}
	if done, err := g.optimizeYul(ctx, subject); done || err != nil {
		return err
	}
	contract, result, err := g.throughIR(ctx, subject)
	if err != nil {
		return err
	}
	for _, function := range functions {
		// ViaIR emits only what an entry point calls.
		if contract == nil || result.outputs[0].Forced[function] != harness.IfUnreached {
			g.skip(g.deep[function], function, "it is too deep for the stack")
			continue
		}
		node := g.trees.function(g.deep[function], function)
		contract.Rescues, g.rescued[node] = append(contract.Rescues, node), true
	}
	if contract != nil && len(contract.Rescues) > 0 {
		g.results[subject] = append(g.results[subject], contract)
	}
	return nil
}

func (g *generator) throughIR(ctx context.Context, subject harness.Subject) (contract *Contract, result *run, err error) {
	for _, how := range []pipeline{viaIR, viaIROptimized} {
		// Earlier releases call the pipeline experimental, and lack memory-safe assembly.
		if contract == nil && err == nil && since(g.version, 8, 13) {
			contract, result, err = g.attempt(ctx, subject, how)
		}
	}
	return contract, result, err
}

// rescueUnplaced deals with a failure that solc places in no function: in assembly, or in the ABI coder.
func (g *generator) rescueUnplaced(ctx context.Context, failed *run) error {
	subject := failed.outputs[0].Subject
	g.failures[subject] = failed.Errors[0].summary()
	if done, err := g.optimizeYul(ctx, subject); done || err != nil {
		return err
	}
	if found, err := g.findDeepAssembly(ctx, subject); err != nil {
		return err
	} else if found {
		return g.compile(ctx, []harness.Subject{subject})
	}
	contract, result, err := g.throughIR(ctx, subject)
	if contract == nil {
		return err
	}
	// The ABI coder cannot be blanked, so all of the contract comes from viaIR.
	g.results[subject] = []*Contract{contract}
	for _, function := range subject.Functions() {
		g.rescued[g.trees.function(subject.File, function)] = result.outputs[0].Forced[function] == harness.IfUnreached
	}
	return nil
}

// findDeepAssembly looks for a function whose assembly is at fault. It blanks all that have
// assembly, and then halves the list until it finds the first that must stay blank.
func (g *generator) findDeepAssembly(ctx context.Context, subject harness.Subject) (bool, error) {
	files := map[*syntax.Function]*project.File{}
	var suspects []*syntax.Function
	for _, file := range g.remaining.Files() {
		for _, function := range file.Outline().AllFunctions() {
			if g.deep[function] == nil && strings.Contains(function.Body.In(file.Text), "assembly") {
				suspects, files[function] = append(suspects, function), file
			}
		}
	}
	var err error
	firstFailing := sort.Search(len(suspects)+1, func(restored int) bool {
		var result *run
		if err == nil {
			result, err = g.run(ctx, g.withBlanks(suspects[restored:]...), plain, among(subject))
		}
		return err != nil || len(result.Errors) > 0
	})
	if err != nil || firstFailing == 0 || firstFailing > len(suspects) {
		return false, err
	}
	culprit := suspects[firstFailing-1]
	g.deep[culprit] = files[culprit]
	return true, nil
}
