package solc

import (
	"context"
	"maps"
	"slices"
	"strings"

	"solward/solc/harness"
	"solward/solc/project"
	"solward/solc/syntax"
)

// maxSingleRescues bounds the runs spent on one deep function each, after no pipeline took them all.
const maxSingleRescues = 8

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

// A salvage is a subject's code from the first of several pipelines that could compile it.
type salvage struct {
	*Contract
	output *harness.Output
}

// firstToCompile has no Contract if all pipelines fail.
func (g *generator) firstToCompile(ctx context.Context, subject harness.Subject, changes harness.Changes, pipelines []pipeline) (salvage, error) {
	for _, how := range pipelines {
		result, err := g.codeRun(ctx, changes, how, subject)
		if err := cancellation(ctx, err); err != nil {
			return salvage{}, err
		}
		if err != nil || len(result.Errors) > 0 || len(result.program.Outputs) == 0 {
			continue
		}
		contracts, err := g.trees.contracts(result, changes.Blanked, nil)
		return salvage{contracts[subject], result.program.Outputs[0]}, err
	}
	return salvage{}, nil
}

// holds reports whether the code includes a function, which may have been inlined without a trace.
func (s salvage) holds(function *syntax.Function) bool {
	return s.Contract != nil && !s.output.Abandoned[function]
}

// rescue gets code for the deep functions of a subject.
func (g *generator) rescue(ctx context.Context, subject harness.Subject, functions []*syntax.Function) error {
	if len(functions) == 0 {
		return nil
	}
	if slices.ContainsFunc(functions, g.hasAssembly) {
		// This needs no stubs, and keeps the source map.
		changes := g.changesFor(subject)
		changes.Blanked, changes.Gutted = g.changes.Blanked, nil
		whole, err := g.firstToCompile(ctx, subject, changes, g.legacyPipelines())
		if whole.Contract != nil {
			g.results[subject] = []*Contract{whole.Contract}
		}
		if whole.Contract != nil || err != nil {
			return err
		}
	}
	pipelines := g.coarsePipelines(g.jobFor(subject).Targets...)
	lost, err := g.rescueTogether(ctx, subject, functions, pipelines)
	if len(lost) > 1 && len(lost) <= maxSingleRescues {
		// One that nothing can compile, such as a deep recursion, must not take the others with it.
		lost = slices.DeleteFunc(lost, func(function *syntax.Function) bool {
			still := []*syntax.Function{function}
			if err == nil {
				still, err = g.rescueTogether(ctx, subject, still, pipelines[:min(len(pipelines), 1)])
			}
			return len(still) == 0
		})
	}
	for _, function := range lost {
		g.skip(g.deep[function], function, g.reasons[function])
	}
	return err
}

// rescueTogether compiles a subject with some of its deep functions, and returns those that still have no code.
func (g *generator) rescueTogether(ctx context.Context, subject harness.Subject, functions []*syntax.Function, pipelines []pipeline) (lost []*syntax.Function, err error) {
	changes := g.changes
	changes.Blanked = maps.Clone(changes.Blanked)
	for _, other := range g.deepIn(g.results[subject][0]) {
		changes.Blanked[other] = !slices.Contains(functions, other)
	}
	saved, err := g.firstToCompile(ctx, subject, changes, pipelines)
	for _, function := range functions {
		if node := g.trees.function(g.deep[function], function); saved.holds(function) {
			saved.Rescues, g.rescued[node] = append(saved.Rescues, node), true
		} else {
			lost = append(lost, function)
		}
	}
	if len(lost) < len(functions) {
		g.results[subject] = append(g.results[subject], saved.Contract)
	}
	return lost, err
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
	if !failed.needsIR() {
		if result, err := g.packConstructor(ctx, subject, failed.pipeline); err != nil {
			return err
		} else if result != nil {
			return g.collect(ctx, result)
		}
		if found, err := g.findCulprit(ctx, subject, failed); err != nil {
			return err
		} else if found {
			return g.compile(ctx, failed.pipeline, subject)
		}
	}
	g.failures[subject] = failed.reason()
	saved, err := g.firstToCompile(ctx, subject, g.changes, g.coarsePipelines(g.jobFor(subject).Targets...))
	if saved.Contract == nil {
		return err
	}
	g.results[subject] = []*Contract{saved.Contract}
	for _, function := range subject.Functions() {
		g.rescued[g.trees.function(subject.File, function)] = saved.holds(function)
	}
	return err
}

// needsIR reports whether the code uses a feature that only viaIR has, such as the copy of an array of structs to storage.
func (r *run) needsIR() bool {
	return r.Errors[0].Type == "UnimplementedFeatureError"
}

// reason says why a run generated no code. Solc's own advice on a deep stack has been followed by then.
func (r *run) reason() string {
	summary := r.Errors[0].summary()
	if strings.Contains(summary, "too deep") {
		return "it is too deep for the stack"
	}
	return summary
}
