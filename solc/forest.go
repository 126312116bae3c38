package solc

import (
	"maps"

	"solward/solc/harness"
	"solward/solc/project"
	"solward/solc/syntax"
)

// functionKinds are the nodes that have a body of their own.
var functionKinds = []string{"FunctionDefinition", "ModifierDefinition"}

// A forest holds the sources of a compilation, with their trees.
type forest struct {
	// sources is keyed by path.
	sources map[string]*Source
	// declarations maps the ids that solc gave in the run that the trees come from.
	declarations map[int]*Node
	origin       *run
}

func newForest() *forest {
	return &forest{sources: map[string]*Source{}, declarations: map[int]*Node{}}
}

func (f *forest) sourceOf(file *project.File, target bool) *Source {
	if f.sources[file.Path] == nil {
		f.sources[file.Path] = &Source{Path: file.Path, Text: file.Text, Target: target, Dependency: file.Dependency}
	}
	return f.sources[file.Path]
}

func (f *forest) span(file *project.File, extent syntax.Range) Span {
	return Span{f.sources[file.Path], extent.Start, extent.End}
}

// function returns the node of a function, or nil if it was not compiled.
func (f *forest) function(file *project.File, function *syntax.Function) *Node {
	return f.span(file, syntax.Range{Start: function.Start, End: function.Start + 1}).Node().Enclosing(functionKinds...)
}

// contract returns the node of a subject, or nil if it was not compiled.
func (f *forest) contract(subject harness.Subject) *Node {
	if subject.Contract == nil {
		return f.span(subject.File, syntax.Range{}).Node().Enclosing("SourceUnit")
	}
	return f.span(subject.File, subject.Contract.Range).Node().Enclosing("ContractDefinition")
}

func (r *run) hasTrees() bool {
	last := r.program.Sources[len(r.program.Sources)-1]
	return len(r.Sources[last.Name].AST) > len("null")
}

// plant decodes the trees of a run, and takes those of the imported files from memory if it can.
func (f *forest) plant(r *run, kept *memory) error {
	f.origin = r
	// The JSON is most of a run, and the run is kept until all code is in.
	defer clear(r.Sources)
	if r.imports != nil {
		f.sources, f.declarations = maps.Clone(r.imports.sources), maps.Clone(r.imports.declarations)
	} else if r.importsKey != nil {
		if err := f.decode(r, func(source *harness.Source) bool { return !source.Target }); err != nil {
			return err
		}
		kept.remember(*r.importsKey, &forest{sources: maps.Clone(f.sources), declarations: maps.Clone(f.declarations)})
	}
	return f.decode(r, func(source *harness.Source) bool { return f.sources[source.File.Path] == nil })
}

func (f *forest) decode(r *run, wanted func(*harness.Source) bool) error {
	decoder := newTreeDecoder(f.declarations)
	for _, prepared := range r.program.Sources {
		if !wanted(prepared) {
			continue
		}
		source := f.sourceOf(prepared.File, prepared.Target)
		tree, err := decoder.decode(r.Sources[prepared.Name].AST, prepared, source)
		if err != nil {
			return err
		}
		source.AST = tree
	}
	decoder.link()
	return nil
}

func (f *forest) comeFrom(r *run) bool { return f.origin != nil && f.origin.program == r.program }

// declarationsIn maps the ids of any run to the forest's nodes. Ids differ as soon as one body is blanked.
func (f *forest) declarationsIn(r *run) (map[int]*Node, error) {
	if f.comeFrom(r) {
		return f.declarations, nil
	}
	twins := map[int]*Node{}
	decoder := newTreeDecoder(twins)
	for _, prepared := range r.program.Sources {
		if tree := r.Sources[prepared.Name].AST; len(tree) > 0 && r.wantsTree(prepared) {
			if _, err := decoder.decode(tree, prepared, f.sourceOf(prepared.File, prepared.Target)); err != nil {
				return nil, err
			}
		}
	}
	for id, twin := range twins {
		twins[id] = Span{f.sources[twin.Span.Source.Path], twin.Span.Start, twin.Span.End}.Node().Enclosing(twin.Kind)
	}
	return twins, nil
}
