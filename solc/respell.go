package solc

import (
	"context"
	"slices"

	"solward/solc/harness"
	"solward/solc/syntax"
)

// These rewrites let legacy code generation take code for which a whole contract would otherwise need viaIR.

// respellRequires turns `require(ok, Failed());`, which solc 0.8.26 has only in viaIR, into `{ if (ok) {} else revert Failed(); }`.
// It reports whether there was any.
func (g *generator) respellRequires() bool {
	if len(g.changes.Respelled) > 0 {
		return false
	}
	for _, file := range g.remaining.Files() {
		for node := range g.trees.sourceOf(file, false).AST.Walk() {
			arguments := node.All("arguments")
			if len(arguments) != 2 || node.Child("expression").Span.Text() != "require" || node.Parent.Kind != "ExpressionStatement" {
				continue
			}
			if failure := arguments[1].Child("expression"); failure == nil || failure.Declaration == nil || failure.Declaration.Kind != "ErrorDefinition" {
				continue
			}
			after := func(offset int) []syntax.Token {
				return file.Outline().TokensIn(syntax.Range{Start: offset, End: len(file.Text)})
			}
			closing := after(node.Span.End - 1)
			g.changes.Respelled[file] = append(g.changes.Respelled[file],
				harness.Respelling{Range: after(node.Span.Start)[0].Range, Text: "{ if"},
				harness.Respelling{Range: after(arguments[0].Span.End)[0].Range, Text: ") {} else revert"},
				harness.Respelling{Range: syntax.Range{Start: closing[0].Start, End: closing[1].End}, Text: "; }"})
		}
	}
	return len(g.changes.Respelled) > 0
}

// packConstructor gives a subject's wide constructor one struct in place of its parameters, which the ABI coder can take.
// It returns the run that follows, or nil if that cannot help.
func (g *generator) packConstructor(ctx context.Context, subject harness.Subject, how pipeline) (*run, error) {
	if subject.Contract == nil {
		return nil, nil
	}
	constructor := subject.Contract.Constructor()
	if constructor == nil || !harness.CrowdsCoder(constructor) || g.packed[subject] != nil {
		return nil, nil
	}
	node := g.trees.function(subject.File, constructor)
	uses := usesIn(subject.File.Outline(), node)
	for _, parameter := range node.Child("parameters").All("parameters") {
		if parameter.Name == "" {
			delete(g.packed, subject)
			return nil, nil
		}
		g.packed[subject] = append(g.packed[subject], harness.Spill{Declaration: parameter.Span.extent(), Uses: uses.places[parameter]})
	}
	changes := g.changesFor(subject)
	changes.Blanked[constructor] = g.changes.Blanked[constructor]
	result, err := g.codeRun(ctx, changes, how, subject)
	// An heir in the same file, or a `new`, still passes the arguments one by one.
	if err != nil || slices.ContainsFunc(result.rejections(), func(rejected rejection) bool { return !rejected.duringGeneration() }) {
		delete(g.packed, subject)
		return nil, err
	}
	delete(g.deep, constructor)
	return result, nil
}
