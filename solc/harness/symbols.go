package harness

import (
	"slices"
	"strings"

	"solward/solc/project"
	"solward/solc/syntax"
)

// A symbol is a file-level declaration. With no name, it is the file itself, imported as a module.
type symbol struct {
	file     *project.File
	name     string
	contract *syntax.Contract
}

// symbols resolves names from outlines. Where it errs, solc rejects the harness, not the user's code.
type symbols struct {
	declared map[*project.File]map[string]symbol
	lineages map[Subject][]Subject
}

func newSymbols() *symbols {
	return &symbols{map[*project.File]map[string]symbol{}, map[Subject][]Subject{}}
}

func (s *symbols) declaredIn(file *project.File) map[string]symbol {
	if s.declared[file] == nil {
		declared := map[string]symbol{}
		for _, other := range file.Outline().Others {
			declared[other.Name] = symbol{file, other.Name, nil}
		}
		for _, contract := range file.Outline().Contracts {
			declared[contract.Name] = symbol{file, contract.Name, contract}
		}
		s.declared[file] = declared
	}
	return s.declared[file]
}

// lookUp returns what a name means at the top of a file, or the zero symbol.
func (s *symbols) lookUp(file *project.File, name string) symbol {
	return s.search(file, name, map[symbol]bool{})
}

func (s *symbols) search(file *project.File, name string, visited map[symbol]bool) symbol {
	if found, ok := s.declaredIn(file)[name]; ok || visited[symbol{file: file, name: name}] {
		return found
	}
	visited[symbol{file: file, name: name}] = true
	for i, directive := range file.Imports {
		var found symbol
		switch original, listed := directive.Symbols[name]; {
		case directive.Alias == name:
			found = symbol{file: file.Imported[i]}
		case listed:
			found = s.search(file.Imported[i], original, visited)
		case directive.Alias == "" && directive.Symbols == nil:
			found = s.search(file.Imported[i], name, visited)
		}
		if found.file != nil {
			return found
		}
	}
	return symbol{}
}

// contractNamed follows a name such as "Module.Base". The result has no Contract if it names none.
func (s *symbols) contractNamed(file *project.File, path string) Subject {
	found := symbol{file: file}
	for name := range strings.SplitSeq(path, ".") {
		if found.file == nil || found.name != "" {
			return Subject{}
		}
		found = s.lookUp(found.file, name)
	}
	return Subject{found.file, found.contract}
}

// lineage returns a contract and all of its bases, each before its own bases.
func (s *symbols) lineage(subject Subject) []Subject {
	if known := s.lineages[subject]; known != nil {
		return known
	}
	var order []Subject
	seen := map[Subject]bool{}
	var visit func(Subject)
	visit = func(current Subject) {
		if current.Contract == nil || seen[current] {
			return
		}
		seen[current] = true
		for _, base := range current.Contract.Bases {
			visit(s.contractNamed(current.File, base.Name))
		}
		order = append(order, current)
	}
	visit(subject)
	slices.Reverse(order)
	s.lineages[subject] = order
	return order
}

// inherits reports whether a contract or one of its bases declares a type or constant of this name.
func (s *symbols) inherits(subject Subject, name string) bool {
	return slices.ContainsFunc(s.lineage(subject), func(base Subject) bool {
		return slices.ContainsFunc(base.Contract.Others, func(other syntax.Declaration) bool { return other.Name == name })
	})
}

// signature is equal for two functions if one overrides the other.
func (s *symbols) signature(file *project.File, function *syntax.Function) string {
	signature := []string{function.Kind, function.Name}
	if function.Kind != "function" {
		return strings.Join(signature, " ")
	}
	for _, parameter := range function.Parameters {
		for i, word := range parameter.Type {
			qualifies := word == "." || i+1 < len(parameter.Type) && parameter.Type[i+1] == "."
			if !qualifies && word != "payable" {
				signature = append(signature, s.canonical(file, word))
			}
		}
		signature = append(signature, ",")
	}
	return strings.Join(signature, " ")
}

func (s *symbols) canonical(file *project.File, word string) string {
	switch {
	case word == "uint" || word == "int":
		return word + "256"
	case word == "byte":
		return "bytes1"
	case isBuiltIn(word):
		return word
	}
	if found := s.lookUp(file, word); found.name != "" {
		return found.name
	}
	return word
}

// isBuiltIn reports whether a word of a type is punctuation, a number or a keyword.
func isBuiltIn(word string) bool {
	switch strings.TrimRight(word, "0123456789") {
	case "", "uint", "int", "bytes", "byte", "address", "bool", "string", "payable", "mapping", "[", "]", "(", ")", ",", "=>", ".":
		return true
	}
	return false
}
