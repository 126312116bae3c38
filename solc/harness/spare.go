package harness

import "solward/solc/syntax"

// spareUnwanted marks as abstract the contracts whose own code is not wanted: imported ones, and those that an
// heir stands for. Once a file's tree is asked for, solc generates code for all that it can in that file.
func (b *builder) spareUnwanted(program *Program) {
	if !b.since(6, 0) {
		return
	}
	needed := createdNames(program.Sources)
	wanted := map[Subject]bool{}
	for _, output := range program.Outputs {
		wanted[output.Subject] = output.Contract != nil && output.Name == output.Contract.Name
	}
	for _, source := range program.Sources {
		outline := source.File.Outline()
		for _, contract := range outline.Contracts {
			if subject := (Subject{source.File, contract}); !wanted[subject] && !needed[contract.Name] && b.mayBeAbstract(subject) {
				source.replace(outline.TokensIn(contract.Range)[0].Range, "abstract contract")
			}
		}
	}
}

// mayBeAbstract is true where the keyword neither causes an error nor hides one of the user's.
func (b *builder) mayBeAbstract(subject Subject) bool {
	contract := subject.Contract
	if contract.Kind != "contract" || contract.Abstract || !contract.Closed || subject.HasLayout() {
		return false
	}
	if constructor := contract.Constructor(); constructor != nil && constructor.Visibility != "" && b.since(7, 0) {
		return false
	}
	missing := b.gapsOf(subject)
	return len(missing.functions) == 0 && !b.isAbstract(subject, missing)
}

// createdNames returns the names that may stand for a contract in `new C` or `type(C).creationCode`.
func createdNames(sources []*Source) map[string]bool {
	names := map[string]bool{}
	for _, source := range sources {
		for _, directive := range source.File.Imports {
			for local, original := range directive.Symbols {
				names[original] = names[original] || local != original
			}
		}
		outline, creating := source.File.Outline(), false
		for i, token := range outline.Tokens {
			switch word := token.In(outline.Text); {
			case word == "new" || word == "type":
				creating = true
			case !creating:
			case token.Kind == syntax.Identifier:
				names[word] = true
			case word != "." && outline.Tokens[i-1].In(outline.Text) != "type":
				creating = false
			}
		}
	}
	return names
}
