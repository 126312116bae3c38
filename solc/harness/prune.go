package harness

import (
	"slices"

	"solward/solc/project"
	"solward/solc/syntax"
)

// A pruner finds the contracts, library functions and free functions of imported files whose names
// no kept code mentions. Nothing can reach them, so the targets' bytecode is the same without them.
type pruner struct {
	// waiting holds the declarations not yet mentioned, by name.
	waiting map[string][]*declaration
	queue   []*declaration
}

// A declaration is a file or something prunable in it.
type declaration struct {
	source *Source
	syntax.Range
	// inner holds the prunable declarations directly inside, in order.
	inner []*declaration
	outer *declaration
	// mentioned is true once its name has been seen, and kept once its own mentions count.
	mentioned, kept bool
}

func prune(sources []*Source) {
	for _, file := range findKept(sources) {
		file.removeUnkept()
	}
}

// findKept returns a declaration for each source.
func findKept(sources []*Source) []*declaration {
	p := pruner{waiting: map[string][]*declaration{}}
	var files []*declaration
	for _, source := range sources {
		files = append(files, p.addFile(source))
	}
	if len(p.waiting) == 0 {
		return files
	}
	for _, file := range files {
		p.keep(file)
	}
	for len(p.queue) > 0 {
		next := p.queue[0]
		p.queue = p.queue[1:]
		p.scan(next)
	}
	return files
}

func (p *pruner) addFile(source *Source) *declaration {
	file := &declaration{source: source, Range: syntax.Range{End: len(source.File.Text)}}
	if source.Target {
		return file
	}
	outline := source.File.Outline()
	functions := outline.Functions
	for _, contract := range outline.Contracts {
		for ; len(functions) > 0 && functions[0].Start < contract.Start; functions = functions[1:] {
			p.add(file, functions[0].Name, functions[0].Range)
		}
		if !contract.Closed {
			continue
		}
		added := p.add(file, contract.Name, contract.Range)
		for _, function := range contract.Functions {
			if contract.Kind == "library" {
				p.add(added, function.Name, function.Range)
			}
		}
	}
	for _, function := range functions {
		p.add(file, function.Name, function.Range)
	}
	return file
}

func (p *pruner) add(outer *declaration, name string, extent syntax.Range) *declaration {
	added := &declaration{source: outer.source, Range: extent, outer: outer}
	outer.inner = append(outer.inner, added)
	p.waiting[name] = append(p.waiting[name], added)
	return added
}

func (p *pruner) keep(d *declaration) {
	d.kept = true
	p.queue = append(p.queue, d)
	for _, inner := range d.inner {
		if inner.mentioned {
			p.keep(inner)
		}
	}
}

// scan notes the names that a declaration mentions outside its inner ones.
func (p *pruner) scan(d *declaration) {
	from := d.Start
	for _, inner := range d.inner {
		p.mention(d.source, syntax.Range{Start: from, End: inner.Start})
		from = inner.End
	}
	p.mention(d.source, syntax.Range{Start: from, End: d.End})
}

func (p *pruner) mention(source *Source, extent syntax.Range) {
	outline := source.File.Outline()
	for _, token := range outsideAssembly(outline, extent) {
		if token.Kind != syntax.Identifier {
			continue
		}
		name := token.In(outline.Text)
		for _, named := range p.waiting[name] {
			if named.mentioned = true; named.outer.kept {
				p.keep(named)
			}
		}
		delete(p.waiting, name)
	}
}

func (d *declaration) removeUnkept() {
	for _, inner := range d.inner {
		if inner.kept {
			inner.removeUnkept()
		} else {
			d.source.replace(inner.Range, "")
		}
	}
}

// Reaches returns a test for whether solc gets to see a place in a target's imports when it has the target alone.
func Reaches(target *project.Target) func(path string, offset int) bool {
	files := findKept(sourcesOf(target))
	return func(path string, offset int) bool {
		at := slices.IndexFunc(files, func(file *declaration) bool { return file.source.File.Path == path })
		return at >= 0 && (isTorn(files[at].source.File.Outline()) || files[at].keeps(offset))
	}
}

func sourcesOf(target *project.Target) []*Source {
	sources := make([]*Source, len(target.Closure))
	for i, file := range target.Closure {
		sources[i] = &Source{File: file, Target: file == target.File}
	}
	return sources
}

func (d *declaration) keeps(offset int) bool {
	at := slices.IndexFunc(d.inner, func(inner *declaration) bool { return inner.Contains(offset) })
	return at < 0 || d.inner[at].kept && d.inner[at].keeps(offset)
}
