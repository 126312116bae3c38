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

// Each dynamic calldata parameter takes two of the 16 slots, and the coder needs a few of its own.
const manyValues = 6

// A suspect may be too deep for the stack: a function by its body or, if wide, by its parameters, or else a variable's getter.
type suspect struct {
	file     *project.File
	function *syntax.Function
	// namesakes holds a wide function and the declarations that it implements, which must go with it.
	namesakes []*syntax.Function
	getter    syntax.Range
}

func (g *generator) suspects(subject harness.Subject, failed *run) []suspect {
	var found []suspect
	files := g.jobFor(subject).Files()
	for _, file := range files {
		for _, function := range file.Outline().AllFunctions() {
			if g.deep[function] == nil && holdsAssembly(file, function) {
				found = append(found, suspect{file: file, function: function})
			}
		}
	}
	wideStructs, lineage, aside := wideStructsIn(files), failed.program.Outputs[0].Lineage, g.changesFor(subject)
	for _, owner := range lineage {
		outline := owner.File.Outline()
		for _, function := range owner.Functions() {
			isEntry := function.Kind == "function" && function.Implemented() && !function.Internal()
			if isEntry && !aside.Gutted[function] && max(len(function.Parameters), len(function.Returns)) >= manyValues {
				found = append(found, suspect{file: owner.File, function: function, namesakes: namesakesIn(lineage, function)})
			}
		}
		for _, variable := range owner.Contract.Others {
			isWide := func(token syntax.Token) bool { return wideStructs[token.In(outline.Text)] }
			if variable.Public && !aside.Hidden[harness.Member{File: owner.File, Range: variable.Range}] && slices.ContainsFunc(outline.TokensIn(variable.Range), isWide) {
				found = append(found, suspect{file: owner.File, getter: variable.Range})
			}
		}
	}
	return found
}

// namesakesIn leaves out overridden functions that have a body, which are suspects of their own.
func namesakesIn(lineage []harness.Subject, function *syntax.Function) []*syntax.Function {
	namesakes := []*syntax.Function{function}
	for _, owner := range lineage {
		for _, other := range owner.Functions() {
			if other.Name == function.Name && len(other.Parameters) == len(function.Parameters) && !other.Implemented() {
				namesakes = append(namesakes, other)
			}
		}
	}
	return namesakes
}

// wideStructsIn returns the names of the structs with many members, each of which a getter returns by itself.
func wideStructsIn(files []*project.File) map[string]bool {
	wide := map[string]bool{}
	for _, file := range files {
		declarations := slices.Clip(file.Outline().Others)
		for _, contract := range file.Outline().Contracts {
			declarations = append(declarations, contract.Others...)
		}
		for _, declaration := range declarations {
			if declaration.Keyword == "struct" && strings.Count(declaration.In(file.Text), ";") >= manyValues {
				wide[declaration.Name] = true
			}
		}
	}
	return wide
}

func (s suspect) setAside(changes harness.Changes) {
	if s.function == nil {
		changes.Hidden[harness.Member{File: s.file, Range: s.getter}] = true
		return
	}
	changes.Blanked[s.function] = true
	for _, function := range s.namesakes {
		changes.Gutted[function] = true
	}
}

// findCulprit reports whether it has set aside something that solc cannot take. It tries the widest functions
// first. Then it sets all suspects aside, and restores them by halves.
func (g *generator) findCulprit(ctx context.Context, subject harness.Subject, failed *run) (found bool, err error) {
	failsWithout := func(suspects []suspect) bool {
		if len(suspects) == 0 || err != nil {
			return true
		}
		changes := g.changesFor(subject)
		for _, aside := range suspects {
			aside.setAside(changes)
		}
		var result *run
		result, err = g.codeRun(ctx, changes, failed.pipeline, subject)
		return err != nil || len(result.Errors) > 0
	}
	suspects := g.suspects(subject, failed)
	culprits := slices.DeleteFunc(slices.Clone(suspects), func(s suspect) bool { return s.namesakes == nil || !harness.CrowdsCoder(s.function) })
	if failsWithout(culprits) {
		if failsWithout(suspects) {
			return false, err
		}
		at := sort.Search(len(suspects)-1, func(last int) bool { return failsWithout(suspects[last+1:]) })
		culprits = suspects[at : at+1]
	}
	g.narrowed[subject] = append(g.narrowed[subject], culprits...)
	for _, culprit := range culprits {
		// A getter holds none of the user's code, so nothing is lost with it.
		if culprit.function != nil {
			g.deep[culprit.function], g.reasons[culprit.function] = culprit.file, failed.reason()
		}
	}
	return true, err
}
