package solc

import (
	"context"
	"slices"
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

// attempt compiles one subject, whole, in a pipeline. The contract is nil if that fails.
func (g *generator) attempt(ctx context.Context, subject harness.Subject, how pipeline) (*Contract, *run, error) {
	result, err := g.codeRun(ctx, g.changes, how, subject)
	if err != nil || len(result.Errors) > 0 {
		return nil, result, cancellation(ctx, err)
	}
	contracts, err := g.trees.contracts(result, g.changes.Blanked, nil)
	return contracts[subject], result, err
}

// rescue gets code for the deep functions of a subject.
func (g *generator) rescue(ctx context.Context, subject harness.Subject, functions []*syntax.Function) error {
	if len(functions) == 0 {
		return nil
	}
	if g.canOptimizeYul() && slices.ContainsFunc(functions, g.hasAssembly) {
		// This needs no stubs, and keeps the source map.
		whole, _, err := g.attempt(ctx, subject, yulOptimized)
		if whole != nil {
			g.results[subject] = []*Contract{whole}
		}
		if whole != nil || err != nil {
			return err
		}
	}
	contract, result, err := g.throughIR(ctx, subject)
	if err != nil {
		return err
	}
	for _, function := range functions {
		// ViaIR emits only what an entry point calls.
		if contract == nil || result.program.Outputs[0].Forced[function] != harness.IfUnreached {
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
		if contract == nil && err == nil && project.Since(g.version, 8, 13) {
			contract, result, err = g.attempt(ctx, subject, how)
		}
	}
	return contract, result, err
}

func (g *generator) hasAssembly(function *syntax.Function) bool {
	return holdsAssembly(g.deep[function], function)
}

func holdsAssembly(file *project.File, function *syntax.Function) bool {
	return strings.Contains(function.Body.In(file.Text), "assembly")
}

// rescueUnplaced deals with a failure that solc places in no function: in assembly, or in the ABI coder.
func (g *generator) rescueUnplaced(ctx context.Context, failed *run) error {
	subject := failed.program.Outputs[0].Subject
	if found, err := g.findCulprit(ctx, subject, failed); err != nil {
		return err
	} else if found {
		return g.compile(ctx, failed.pipeline, subject)
	}
	g.failures[subject] = failed.Errors[0].summary()
	contract, result, err := g.throughIR(ctx, subject)
	if contract == nil {
		return err
	}
	g.results[subject] = []*Contract{contract}
	for _, function := range subject.Functions() {
		g.rescued[g.trees.function(subject.File, function)] = result.program.Outputs[0].Forced[function] == harness.IfUnreached
	}
	return nil
}

// A suspect is a function that may be too deep, by its assembly or, if wide, by its parameters.
type suspect struct {
	file     *project.File
	function *syntax.Function
	wide     bool
}

func (g *generator) suspects(subject harness.Subject, failed *run) []suspect {
	// Each dynamic calldata parameter takes two of the 16 slots, and the coder needs a few of its own.
	const manyParameters = 6
	var found []suspect
	for _, file := range g.jobFor(subject).Files() {
		for _, function := range file.Outline().AllFunctions() {
			if g.deep[function] == nil && holdsAssembly(file, function) {
				found = append(found, suspect{file, function, false})
			}
		}
	}
	for _, owner := range failed.program.Outputs[0].Lineage {
		for _, function := range owner.Functions() {
			isEntry := function.Kind == "function" && function.Implemented() && !function.Internal()
			if isEntry && !g.gutted[function] && max(len(function.Parameters), len(function.Returns)) >= manyParameters {
				found = append(found, suspect{owner.File, function, true})
			}
		}
	}
	return found
}

// findCulprit sets all suspects aside, and then restores them by halves until it finds the first that solc cannot take.
func (g *generator) findCulprit(ctx context.Context, subject harness.Subject, failed *run) (found bool, err error) {
	suspects := g.suspects(subject, failed)
	failsWith := func(restored int) bool {
		changes := g.withoutDeep()
		for _, aside := range suspects[restored:] {
			changes.Blanked[aside.function] = true
			changes.Gutted[aside.function] = changes.Gutted[aside.function] || aside.wide
		}
		var result *run
		if err == nil {
			result, err = g.codeRun(ctx, changes, failed.pipeline, subject)
		}
		return err != nil || len(result.Errors) > 0
	}
	if len(suspects) == 0 || failsWith(0) {
		return false, err
	}
	culprit := suspects[sort.Search(len(suspects)-1, func(last int) bool { return failsWith(last + 1) })]
	g.deep[culprit.function], g.gutted[culprit.function] = culprit.file, culprit.wide
	return true, err
}
