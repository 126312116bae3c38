package harness

import (
	"cmp"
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
	return s.search(file, name, map[symbol]bool{}, func(_, _ *project.File) bool { return true })
}

// search looks past the declarations of an imported file only if follows allows it.
func (s *symbols) search(file *project.File, name string, visited map[symbol]bool, follows func(importer, imported *project.File) bool) symbol {
	if found, ok := s.declaredIn(file)[name]; ok || visited[symbol{file: file, name: name}] {
		return found
	}
	visited[symbol{file: file, name: name}] = true
	for i, directive := range file.Imports {
		imported := file.Imported[i]
		original, listed := directive.Symbols[name]
		var found symbol
		switch original = cmp.Or(original, name); {
		case directive.Alias == name:
			found = symbol{file: imported}
		case !listed && (directive.Alias != "" || directive.Symbols != nil):
		case follows(file, imported):
			found = s.search(imported, original, visited, follows)
		default:
			found = s.declaredIn(imported)[original]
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

// unknownWord stands in a signature for what can be spelled in many ways: an array's length that is no plain number, or a function type.
const unknownWord = "?"

// signature is equal for two functions if one overrides the other, unless it holds unknownWord.
func (s *symbols) signature(file *project.File, function *syntax.Function) string {
	signature := []string{function.Kind, function.Name}
	if function.Kind != "function" {
		return strings.Join(signature, " ")
	}
	for _, parameter := range function.Parameters {
		signature = append(append(signature, s.canonicalType(file, parameter.Type)...), ",")
	}
	return strings.Join(signature, " ")
}

func (s *symbols) canonicalType(file *project.File, words []string) (canonical []string) {
	for i := 0; i < len(words); i++ {
		word, next := words[i], ""
		if i+1 < len(words) {
			next = words[i+1]
		}
		// The key and the value of a mapping may have names.
		isLabel := i > 0 && !isBuiltIn(word) && (next == "=>" || next == ")") && !slices.Contains([]string{"(", "=>", "."}, words[i-1])
		switch {
		case word == "function":
			return append(canonical, unknownWord)
		case word == "." || next == "." || word == "payable" || isLabel:
		case word == "[" && next != "]":
			length := slices.Index(words[i:], "]")
			if length != 2 || strings.Trim(next, "0123456789") != "" {
				next = unknownWord
			}
			canonical, i = append(canonical, "[", next, "]"), i+max(length, 0)
		default:
			canonical = append(canonical, s.canonical(file, word))
		}
	}
	return canonical
}

// mayOverride reports whether two signatures may be those of one function.
func mayOverride(a, b string) bool {
	return slices.EqualFunc(strings.Fields(a), strings.Fields(b), func(a, b string) bool { return a == b || a == unknownWord || b == unknownWord })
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
