package harness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"solward/solc/project"
	"solward/solc/syntax"
)

// PreludeName sorts before the names of all sources.
const PreludeName = "a.sol"

// Solc takes each file after those that it imports, so where files import each other, their order depends on
// where it enters the cycle. That order decides whether a base precedes its heir, and which imported names a file sees.

// prelude returns a source that enters each cycle at a file that works, or "" if no order can be wrong.
func (b *builder) prelude(files []*project.File) string {
	var text strings.Builder
	matters := false
	for i, cycle := range importCycles(files) {
		needs := b.needsIn(cycle)
		matters = matters || len(needs) > 0
		entry, fewest := cycle[0], len(needs)+1
		for _, candidate := range cycle {
			if unmet := b.unmet(needs, orderFrom(candidate, cycle)); unmet < fewest {
				entry, fewest = candidate, unmet
			}
			if fewest == 0 {
				break
			}
		}
		fmt.Fprintf(&text, "import %q as cycle%d;\n", b.sources[entry].Name, i)
	}
	if !matters {
		return ""
	}
	return text.String()
}

// importCycles returns the groups of files that all import each other, each sorted by path and after those that it imports.
// This is Tarjan's algorithm.
func importCycles(files []*project.File) (cycles [][]*project.File) {
	var stack []*project.File
	// lowest holds the first place on the stack that a file is known to reach.
	lowest := map[*project.File]int{}
	var visit func(*project.File) int
	visit = func(file *project.File) int {
		if place, seen := lowest[file]; seen {
			return place
		}
		own := len(stack)
		stack, lowest[file] = append(stack, file), own
		for _, imported := range file.Imported {
			lowest[file] = min(visit(imported), lowest[file])
		}
		if lowest[file] == own {
			for _, member := range stack[own:] {
				lowest[member] = len(files)
			}
			if len(stack) > own+1 {
				cycles = append(cycles, slices.SortedFunc(slices.Values(stack[own:]), func(a, b *project.File) int { return cmp.Compare(a.Path, b.Path) }))
			}
			stack = stack[:own]
		}
		return lowest[file]
	}
	for _, file := range files {
		visit(file)
	}
	return cycles
}

// An order gives each file of a cycle its place, from 1. All that the cycle imports comes before, at 0.
type order map[*project.File]int

func orderFrom(entry *project.File, cycle []*project.File) order {
	places, waiting := order{}, map[*project.File]bool{}
	for _, file := range cycle {
		waiting[file] = true
	}
	var visit func(*project.File)
	visit = func(file *project.File) {
		delete(waiting, file)
		for _, imported := range file.Imported {
			if waiting[imported] {
				visit(imported)
			}
		}
		places[file] = len(places) + 1
	}
	visit(entry)
	return places
}

// A need is something that a file has only in some orders: the file of a base before it, or else an imported name in sight.
type need struct {
	file, base *project.File
	name       string
}

func (b *builder) needsIn(cycle []*project.File) (needs []need) {
	declared := map[string]bool{}
	for file := range b.sources {
		for name := range b.declaredIn(file) {
			declared[name] = true
		}
	}
	// In this order no file of the cycle comes before another.
	worst := order{}
	for _, file := range cycle {
		worst[file] = 1
	}
	for _, file := range cycle {
		for _, contract := range file.Outline().Contracts {
			for _, invocation := range contract.Bases {
				if base := b.contractNamed(file, invocation.Name).File; base != file && worst[base] > 0 {
					needs = append(needs, need{file: file, base: base})
				}
			}
		}
		checked := map[string]bool{}
		for _, token := range file.Outline().Tokens {
			if name := token.In(file.Text); token.Kind == syntax.Identifier && declared[name] && !checked[name] {
				if checked[name] = true; !b.sees(file, name, worst) && b.lookUp(file, name).file != nil {
					needs = append(needs, need{file: file, name: name})
				}
			}
		}
	}
	return needs
}

func (b *builder) unmet(needs []need, places order) (count int) {
	for _, need := range needs {
		if need.base != nil && places[need.base] > places[need.file] || need.base == nil && !b.sees(need.file, need.name, places) {
			count++
		}
	}
	return count
}

// sees reports whether a name is in a file's scope. An import of a file that comes later brings only that file's own declarations.
func (b *builder) sees(file *project.File, name string, places order) bool {
	return b.search(file, name, map[symbol]bool{}, func(importer, imported *project.File) bool {
		return places[imported] == 0 || places[imported] < places[importer]
	}).file != nil
}
