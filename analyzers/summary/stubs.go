package summary

import (
	"slices"

	"solward/analyzers/evm"
	"solward/solc"
)

// stubsOf names the functions and modifiers with no code of their own that an entry point may run: those that are not
// implemented, do not compile, or are too deep for the stack. It goes by names, since an override may be the one that runs.
func (s *Summariser) stubsOf(entry *evm.Entry) (names []string) {
	if s.stubs == nil {
		s.stubs = map[string]bool{}
		for _, mapping := range s.Runtime.Map {
			if mapping.Stub {
				s.stubs[evm.FunctionName(mapping.Span.Node().Enclosing("FunctionDefinition", "ModifierDefinition"))] = true
			}
		}
	}
	seen := map[*solc.Node]bool{nil: true}
	for work := []*solc.Node{entry.Function}; len(work) > 0 && len(s.stubs) > 0; work = work[1:] {
		function := work[0]
		if seen[function] {
			continue
		}
		seen[function] = true
		if name := evm.FunctionName(function); s.stubs[name] && !slices.Contains(names, name) {
			names = append(names, name)
		}
		for node := range function.Walk() {
			if called := node.Declaration; called != nil && (called.Kind == "ModifierDefinition" || called.Kind == "FunctionDefinition" && called.Visibility != "external") {
				work = append(append(work, called), s.overridesOf(called)...)
			}
		}
	}
	return names
}

func (s *Summariser) overridesOf(function *solc.Node) (found []*solc.Node) {
	for _, base := range s.Definition.Bases[:max(0, slices.Index(s.Definition.Bases, function.Parent))] {
		for _, member := range base.Children {
			if member.Kind == function.Kind && member.Name == function.Name {
				found = append(found, member)
			}
		}
	}
	return found
}
