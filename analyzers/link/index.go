package link

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"solward/analyzers/summary"
	"solward/solc/project"
	"solward/solc/syntax"
)

// An Index says, from the text alone, which files can bear on a question. Only those are compiled to answer it, and the
// answer is the same whatever else was checked.
type Index struct {
	targets []*project.Target
	// heirs and implementers list the contracts that can be deployed, by the name of each base and of each entry point.
	heirs, implementers map[string][]summary.Ref
	// callers lists the files with such contracts, by each name that they or their imports use after a dot or `new`.
	callers map[string][]string
	lookups map[lookup]*declared
}

type declared struct {
	file *project.File
	*syntax.Contract
}

type lookup struct {
	file *project.File
	name string
}

// NewIndex reads the files of one project.
func NewIndex(targets []*project.Target) *Index {
	targets = slices.DeleteFunc(slices.Clone(targets), func(target *project.Target) bool { return target.File == nil })
	slices.SortFunc(targets, func(a, b *project.Target) int { return cmp.Compare(a.Path, b.Path) })
	x := &Index{targets: targets, heirs: map[string][]summary.Ref{}, implementers: map[string][]summary.Ref{}, lookups: map[lookup]*declared{}}
	for _, target := range targets {
		for _, contract := range target.File.Outline().Contracts {
			if isDeployable(contract) {
				x.add(summary.Ref{Path: target.Path, Name: contract.Name}, &declared{target.File, contract}, map[*syntax.Contract]bool{})
			}
		}
	}
	return x
}

func isDeployable(contract *syntax.Contract) bool {
	return contract.Kind == "contract" && !contract.Abstract
}

func (x *Index) add(heir summary.Ref, base *declared, seen map[*syntax.Contract]bool) {
	if base == nil || seen[base.Contract] {
		return
	}
	seen[base.Contract] = true
	appendOnce(x.heirs, base.Name, heir)
	for _, name := range EntryNames(base.Contract) {
		appendOnce(x.implementers, name, heir)
	}
	for _, inherited := range base.Bases {
		name := inherited.Name[strings.LastIndexByte(inherited.Name, '.')+1:]
		appendOnce(x.heirs, name, heir)
		x.add(heir, x.find(base.file, name), seen)
	}
}

// EntryNames lists the entry points that a contract's own text implements.
func EntryNames(contract *syntax.Contract) (names []string) {
	for _, function := range contract.Functions {
		if function.Implemented() && !function.Internal() && function.Kind != "modifier" && function.Kind != "constructor" {
			names = append(names, cmp.Or(function.Name, function.Kind))
		}
	}
	for _, variable := range contract.Others {
		if variable.Public {
			names = append(names, variable.Name)
		}
	}
	return names
}

// appendOnce relies on all the entries for one item being made in a row.
func appendOnce[T comparable](lists map[string][]T, key string, item T) {
	if list := lists[key]; len(list) == 0 || list[len(list)-1] != item {
		lists[key] = append(list, item)
	}
}

// find returns the contract that a name stands for in a file, or nil.
func (x *Index) find(file *project.File, name string) *declared {
	start := lookup{file, name}
	if found, known := x.lookups[start]; known {
		return found
	}
	seen := map[lookup]bool{start: true}
	for work := []lookup{start}; len(work) > 0; work = work[1:] {
		at := work[0]
		for _, contract := range at.file.Outline().Contracts {
			if contract.Name == at.name {
				x.lookups[start] = &declared{at.file, contract}
				return x.lookups[start]
			}
		}
		for i, imported := range at.file.Imported {
			next := lookup{imported, at.name}
			if symbols := at.file.Imports[i].Symbols; symbols != nil {
				next.name = symbols[at.name]
			}
			if imported != nil && next.name != "" && !seen[next] {
				seen[next], work = true, append(work, next)
			}
		}
	}
	x.lookups[start] = nil
	return nil
}

// implementing returns the contracts that have entry points of all the names.
func (x *Index) implementing(names []string) []summary.Ref {
	if len(names) == 0 {
		return nil
	}
	rarest := slices.MinFunc(names, func(a, b string) int { return len(x.implementers[a]) - len(x.implementers[b]) })
	return slices.DeleteFunc(slices.Clone(x.implementers[rarest]), func(ref summary.Ref) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !x.implements(ref, name) })
	})
}

func (x *Index) implements(ref summary.Ref, name string) bool {
	list := x.implementers[name]
	at, _ := slices.BinarySearchFunc(list, ref.Path, func(each summary.Ref, path string) int { return cmp.Compare(each.Path, path) })
	for ; at < len(list) && list[at].Path == ref.Path; at++ {
		if list[at] == ref {
			return true
		}
	}
	return false
}

// calling returns the files whose contracts may call a function of a name, or create a contract of that name.
func (x *Index) calling(name string) []string {
	x.readCalls()
	return x.callers[name]
}

func (x *Index) readCalls() {
	if x.callers != nil {
		return
	}
	x.callers = map[string][]string{}
	used := map[*project.File][]string{}
	for _, target := range x.targets {
		if !slices.ContainsFunc(target.File.Outline().Contracts, isDeployable) {
			continue
		}
		for _, file := range target.Closure {
			if _, known := used[file]; !known {
				used[file] = x.namesCalledIn(file.Outline())
			}
			for _, name := range used[file] {
				appendOnce(x.callers, name, target.Path)
			}
		}
	}
}

func (x *Index) namesCalledIn(file *syntax.File) []string {
	var names []string
	for i := 1; i < len(file.Tokens); i++ {
		before, name := file.Tokens[i-1].In(file.Text), file.Tokens[i].In(file.Text)
		if before == "." && x.implementers[name] != nil || before == "new" && x.heirs[name] != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// IsInherited reports whether a contract that can be deployed has a base of that name.
func (x *Index) IsInherited(name string) bool { return len(x.heirs[name]) > 0 }

// Paths lists the files that hold contracts which can be deployed.
func (x *Index) Paths() (paths []string) {
	for _, target := range x.targets {
		if slices.ContainsFunc(target.File.Outline().Contracts, isDeployable) {
			paths = append(paths, target.Path)
		}
	}
	return paths
}

// Around returns the files that calls may connect with some files, however indirectly, and those files themselves.
func (x *Index) Around(paths []string) []string {
	x.readCalls()
	names := map[string][]string{}
	members := func(name string) []string {
		return slices.Concat(x.callers[name], pathsOf(x.implementers[name]), pathsOf(x.heirs[name]))
	}
	for name := range x.callers {
		for _, path := range members(name) {
			names[path] = append(names[path], name)
		}
	}
	reached, followed := map[string]bool{}, map[string]bool{}
	for work := slices.Clone(paths); len(work) > 0; work = work[1:] {
		if reached[work[0]] {
			continue
		}
		reached[work[0]] = true
		for _, name := range names[work[0]] {
			if !followed[name] {
				followed[name], work = true, append(work, members(name)...)
			}
		}
	}
	// Contracts that share storage need no call to bear on each other.
	if x.implementers["fallback"] != nil {
		return x.Paths()
	}
	return slices.Sorted(maps.Keys(reached))
}

func pathsOf(refs []summary.Ref) []string {
	paths := make([]string, len(refs))
	for i, ref := range refs {
		paths[i] = ref.Path
	}
	return paths
}
