package lostguard

import (
	"cmp"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/rule"
	"solward/analyzers/summary"
	"solward/solc/syntax"
)

// place returns a finding on the function or modifier whose edit lost a guard: the innermost on the guard's old route
// that has changed, and that the entry point still runs. Otherwise it stands on the entry point.
func place(change *rule.Change, now *summary.Function, route []summary.Frame) diag.Finding {
	entry := diag.Finding{Location: change.New.Locate(now.Site), Contract: now.Site.Name, Function: now.Name(), Inherited: now.IsInherited}
	finding := entry
	for i, frame := range route {
		frame = overriding(change, frame)
		functions := functionsOf(change.New, frame)
		words := wordsOf(change.New.Outline(frame.Path), functions)
		if len(functions) == 0 || i == 0 && !now.IsInherited && frame.Ref != now.Site.Ref {
			break
		}
		if i > 0 && !frame.IsDependency && !slices.Equal(words, wordsOf(change.Old.Outline(frame.Path), functionsOf(change.Old, frame))) {
			finding = diag.Finding{Location: change.New.At(frame.Path, change.New.Outline(frame.Path).NameOf(functions[0])), Contract: frame.Name, Function: frame.Function}
			finding.Related = []diag.Step{{Location: entry.Location, Message: facts.Quote(now.Name()) + " relied on it"}}
		}
		if i+1 < len(route) && !slices.Contains(words, route[i+1].Function) {
			break
		}
	}
	return finding
}

// overriding returns the frame of a new override that now runs in a function's place, or else the function's own.
func overriding(change *rule.Change, frame summary.Frame) summary.Frame {
	for _, base := range change.After.Bases[:max(0, slices.Index(change.After.Bases, frame.Ref))] {
		override := summary.Frame{Ref: base, Function: frame.Function}
		if len(functionsOf(change.New, override)) > 0 && len(functionsOf(change.Old, override)) == 0 && slices.Contains(change.Before.Bases, base) {
			return override
		}
	}
	return frame
}

// functionsOf returns a frame's function with its overloads.
func functionsOf(sources *link.Sources, frame summary.Frame) []*syntax.Function {
	members := sources.Outline(frame.Path).Members
	if contract := sources.Declaration(frame.Ref); contract != nil {
		members = contract.Members
	}
	return slices.DeleteFunc(slices.Clone(members.Functions), func(f *syntax.Function) bool { return cmp.Or(f.Name, f.Kind) != frame.Function })
}

func wordsOf(file *syntax.File, functions []*syntax.Function) (words []string) {
	for _, function := range functions {
		for _, token := range file.TokensIn(function.Range) {
			words = append(words, token.In(file.Text))
		}
	}
	return words
}
