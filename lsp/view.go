package lsp

import (
	"iter"
	"slices"

	"go.lsp.dev/protocol"

	"solward/analyzers"
	"solward/analyzers/access"
	"solward/solc"
)

// A view is the last version of a file that compiled, with the edits made since.
type view struct {
	document *document
	tree     *solc.Node
	version  string
	profiles map[*solc.Node]*analyzers.Profile
	access   []access.Contract
	// resemblances holds the contracts that have been scored, as Markdown.
	resemblances map[*solc.Node]string
	shifts       []shift
}

// newView returns nil if no part of the file was analysed.
func newView(analysed *document, inspection *analyzers.Inspection) *view {
	if inspection.Analysis == nil {
		return nil
	}
	for _, source := range inspection.Unit.Sources {
		if source.Path == analysed.path && source.AST != nil {
			return &view{
				document: analysed, tree: source.AST, version: inspection.Unit.Version.String(),
				profiles: inspection.Analysis.Profiles(source), access: inspection.Access(), resemblances: map[*solc.Node]string{},
			}
		}
	}
	return nil
}

// nodeAt returns the innermost syntax at a position of the current text.
func (v *view) nodeAt(position protocol.Position) *solc.Node {
	offset := v.offsetOf(position)
	return solc.Span{Source: v.tree.Span.Source, Start: offset, End: offset + 1}.Node()
}

// profileAt returns the profile of the function in which a place starts, or nil.
func (v *view) profileAt(at place) *analyzers.Profile {
	if at.path != v.document.path {
		return nil
	}
	return v.profiles[v.nodeAt(at.Start).Enclosing("FunctionDefinition", "ModifierDefinition")]
}

func (v *view) offsetOf(position protocol.Position) int {
	for _, moved := range slices.Backward(v.shifts) {
		position = moved.reversed().point(position)
	}
	return v.document.offset(position)
}

// rangeOf returns where a span of the analysed text stands now. It fails if that text is gone.
func (v *view) rangeOf(span solc.Span) (protocol.Range, bool) {
	current, kept := v.document.rangeOf(span.Start, span.End), true
	for _, moved := range v.shifts {
		if current, kept = moved.span(current); !kept {
			break
		}
	}
	return current, kept
}

// functions yields the file's functions and modifiers, in the order of the text.
func (v *view) functions() iter.Seq[*solc.Node] {
	return func(yield func(*solc.Node) bool) {
		for _, top := range v.tree.Children {
			for _, node := range append([]*solc.Node{top}, top.Children...) {
				if (node.Kind == "FunctionDefinition" || node.Kind == "ModifierDefinition") && !yield(node) {
					return
				}
			}
		}
	}
}
