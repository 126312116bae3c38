package solc

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"solward/solc/harness"
	"solward/solc/project"
	"solward/solc/syntax"
)

// A generator gets the bytecode of valid code. One function that is too deep for the stack makes
// solc drop all bytecode, so the generator finds such functions and compiles them another way.
type generator struct {
	*compilation
	// results holds the contracts of each subject, and failures why a subject has none.
	results  map[harness.Subject][]*Contract
	failures map[harness.Subject]string
	// deep holds the functions that the plain pipeline cannot compile, with their file.
	deep map[*syntax.Function]*project.File
	// reasons says why of each.
	reasons map[*syntax.Function]string
	// spills holds the variables that were moved to memory, so that their functions are not deep.
	spills map[*syntax.Function][]harness.Spill
	// narrowed holds the entry points of each subject that are too wide for the ABI coder. Other subjects may still call them.
	narrowed map[harness.Subject][]suspect
	// packed holds the parameters of each subject's constructor, if they go in one struct.
	packed map[harness.Subject][]harness.Spill
	// rescued holds the functions whose code comes from a pipeline that may map none of it to their lines.
	rescued map[*Node]bool
}

func (c *compilation) generate(ctx context.Context) error {
	g := &generator{
		compilation: c, results: map[harness.Subject][]*Contract{}, failures: map[harness.Subject]string{},
		deep: map[*syntax.Function]*project.File{}, rescued: map[*Node]bool{},
		reasons: map[*syntax.Function]string{}, narrowed: map[harness.Subject][]suspect{},
		packed: map[harness.Subject][]harness.Spill{}, spills: map[*syntax.Function][]harness.Spill{},
	}
	err := g.all(ctx)
	if err != nil && cancellation(ctx, err) == nil {
		for _, target := range c.remaining.Targets {
			c.blame(target, fault{message: err.Error()})
		}
		return nil
	}
	return err
}

func (g *generator) all(ctx context.Context) error {
	first := g.latest
	if err := g.plantTrees(ctx); err != nil {
		return err
	}
	if err := g.collect(ctx, first); err != nil {
		return err
	}
	if err := g.completeMistaken(ctx, first); err != nil {
		return err
	}
	if err := g.forceUnemitted(ctx); err != nil {
		return err
	}
	for _, subject := range g.subjects() {
		g.contracts = append(g.contracts, g.results[subject]...)
		g.reportUnemitted(subject)
	}
	return nil
}

// plantTrees decodes the syntax trees, which some compilers withhold when they fail to generate code.
func (g *generator) plantTrees(ctx context.Context) (err error) {
	source := g.latest
	if !source.hasTrees() {
		if source, err = g.analysisRun(ctx, false); err != nil {
			return err
		}
	}
	if !source.hasTrees() {
		return nil
	}
	return g.trees.plant(source, g.memory)
}

func (g *generator) subjects() []harness.Subject {
	var subjects []harness.Subject
	for _, target := range g.remaining.Targets {
		subjects = append(subjects, harness.SubjectsOf(target.File)...)
	}
	return slices.DeleteFunc(subjects, func(subject harness.Subject) bool { return !g.includes(subject) })
}

// changesFor returns the changes so far, with all that legacy code generation cannot take in the subjects set aside.
func (g *generator) changesFor(subjects ...harness.Subject) harness.Changes {
	changes := g.changes
	changes.Blanked, changes.Spilled = maps.Clone(changes.Blanked), g.spills
	changes.Gutted, changes.Hidden = map[*syntax.Function]bool{}, map[harness.Member]bool{}
	for function := range g.deep {
		changes.Blanked[function] = true
	}
	changes.Packed = map[*syntax.Function][]harness.Spill{}
	for _, subject := range subjects {
		if parameters := g.packed[subject]; parameters != nil {
			changes.Packed[subject.Contract.Constructor()] = parameters
		}
		for _, culprit := range g.narrowed[subject] {
			culprit.setAside(changes)
		}
	}
	return changes
}

// compile gets the code of some subjects.
func (g *generator) compile(ctx context.Context, how pipeline, subjects ...harness.Subject) error {
	result, err := g.codeRun(ctx, g.changesFor(subjects...), how, subjects...)
	if err != nil {
		return err
	}
	return g.collect(ctx, result)
}

// recompile gets the code of a run's subjects from the same text, in another pipeline.
func (g *generator) recompile(ctx context.Context, failed *run, how pipeline) error {
	result, err := g.send(ctx, &run{program: failed.program, pipeline: how, treesKnown: g.trees.comeFrom(failed)})
	if err != nil {
		return err
	}
	return g.collect(ctx, result)
}

// collect takes the code from a run. If the run failed, it narrows down the cause and runs again.
func (g *generator) collect(ctx context.Context, result *run) error {
	subjects := make([]harness.Subject, len(result.program.Outputs))
	for i, output := range result.program.Outputs {
		subjects[i] = output.Subject
	}
	untried := g.legacyPipelines()
	untried = untried[slices.Index(untried, result.pipeline)+1:]
	switch {
	case len(subjects) == 0:
		return nil
	case len(result.Errors) == 0:
		return g.accept(ctx, result)
	case result.needsIR() && g.respellRequires(), !result.needsIR() && g.relieve(result):
		return g.compile(ctx, result.pipeline, subjects...)
	// Only the one contract that needs another pipeline gets it, so that no contract's code depends on its batch.
	case !result.needsIR() && len(untried) > 0 && len(subjects) == 1:
		return g.recompile(ctx, result, untried[0])
	case len(subjects) == 1:
		return g.rescueUnplaced(ctx, result)
	}
	if err := g.compile(ctx, result.pipeline, subjects[:len(subjects)/2]...); err != nil {
		return err
	}
	return g.compile(ctx, result.pipeline, subjects[len(subjects)/2:]...)
}

func (g *generator) accept(ctx context.Context, result *run) error {
	contracts, err := g.trees.contracts(result, g.changes.Blanked, g.deep)
	if err != nil {
		return err
	}
	for subject, contract := range contracts {
		g.results[subject] = []*Contract{contract}
	}
	for _, output := range result.program.Outputs {
		if contract := contracts[output.Subject]; contract != nil && len(g.deep) > 0 {
			if err := g.rescue(ctx, output.Subject, g.deepIn(contract)); err != nil {
				return err
			}
		}
	}
	return nil
}

// relieve makes the function in which a run failed shallower, or else sets it aside. It reports whether there was one.
func (g *generator) relieve(result *run) bool {
	for _, rejected := range result.rejections() {
		if rejected.file == nil || rejected.part != nil && g.spills[rejected.part.Function] == nil {
			continue
		}
		_, function := rejected.file.Outline().At(rejected.extent.Start)
		if function == nil || !function.Implemented() || g.deep[function] != nil || g.changes.Blanked[function] {
			continue
		}
		if !g.spillMore(rejected.file, function) {
			g.deep[function], g.reasons[function] = rejected.file, result.reason()
		}
		return true
	}
	return false
}

// completeMistaken compiles again the contracts that the harness took for abstract, and solc does not.
func (g *generator) completeMistaken(ctx context.Context, first *run) error {
	var again []harness.Subject
	for _, subject := range first.program.Incomplete {
		if node := g.trees.contract(subject); node != nil && !node.Abstract {
			g.changes.Complete[subject], again = true, append(again, subject)
		}
	}
	if len(again) == 0 {
		return nil
	}
	return g.compile(ctx, plain, again...)
}

// forceUnemitted has another try at functions that seemed to be called, but only from dead code.
func (g *generator) forceUnemitted(ctx context.Context) error {
	var again []harness.Subject
	for _, subject := range g.subjects() {
		for _, function := range g.unemitted(subject) {
			if len(g.results[subject]) == 1 && g.failures[subject] == "" && g.changes.Tactics[function] == harness.IfUnreached && g.deep[function] == nil {
				g.changes.Tactics[function] = harness.ByCall
				again = append(again, subject)
			}
		}
	}
	if len(again) == 0 {
		return nil
	}
	return g.compile(ctx, plain, again...)
}

// unemitted returns the subject's functions that hold statements, yet have no instructions and no problem.
func (g *generator) unemitted(subject harness.Subject) []*syntax.Function {
	var missing []*syntax.Function
	var emitted map[*Node]bool
	for _, function := range subject.Functions() {
		body := subject.File.Outline().TokensIn(function.Body)
		isEmpty := len(body) <= 2 || function.Kind == "modifier" && len(body) <= 4
		// Solc merges a receive or fallback function that only reverts into the dispatcher's own revert.
		isMerged := (function.Kind == "receive" || function.Kind == "fallback") && len(g.results[subject]) > 0
		if isEmpty || isMerged || g.changes.Blanked[function] || g.changes.Removed[harness.Member{File: subject.File, Range: function.Range}] {
			continue
		}
		if emitted == nil {
			emitted = Emitted(g.results[subject]...)
		}
		if node := g.trees.function(subject.File, function); !emitted[node] && !g.rescued[node] {
			missing = append(missing, function)
		}
	}
	return missing
}

// reportUnemitted makes sure that no function passes for analysed without having been.
func (g *generator) reportUnemitted(subject harness.Subject) {
	file, reason := subject.File, g.failures[subject]
	if reason != "" && len(g.results[subject]) == 0 && subject.Contract != nil {
		header := syntax.Range{Start: subject.Contract.Start, End: subject.Contract.Body.Start}
		g.faults = append(g.faults, fault{file.Path, file, header, nil, "solc cannot generate code for this contract: " + reason, false})
		return
	}
	for _, function := range g.unemitted(subject) {
		g.skip(file, function, cmp.Or(g.reasons[function], reason))
	}
}

func (g *generator) skip(file *project.File, function *syntax.Function, reason string) {
	message := "solc generates no code for this " + function.Kind
	if reason != "" {
		message += ": " + reason
	}
	header := syntax.Range{Start: function.Start, End: function.Body.Start}
	g.faults = append(g.faults, fault{file.Path, file, header, function, message, false})
}
