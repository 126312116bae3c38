package harness

import (
	"strconv"
	"strings"

	"solward/solc/syntax"
)

// rewrite makes the edits that add no harness.
func (b *builder) rewrite(source *Source) {
	file, outline := source.File, source.File.Outline()
	// The plan has already weighed the pragmas, and may have put a later build in place of a missing one.
	for _, pragma := range file.Versions {
		source.replace(pragma.Range, "")
	}
	for _, other := range outline.Others {
		// The model checker can run for minutes, and changes no code.
		if other.Keyword == "pragma" && strings.Contains(other.In(file.Text), "SMTChecker") {
			source.replace(other.Range, "")
		}
	}
	for i, directive := range file.Imports {
		source.replace(directive.Literal, strconv.Quote(b.sources[file.Imported[i]].Name))
	}
	for member := range b.Removed {
		if member.File == file {
			source.replace(member.Range, "")
		}
	}
	for _, respelling := range b.Respelled[file] {
		source.replace(respelling.Range, respelling.Text)
	}
	for _, function := range outline.AllFunctions() {
		b.rewriteFunction(source, function)
	}
	for member := range b.Hidden {
		if member.File == file {
			b.hideGetter(source, member.Range)
		}
	}
	if flag := b.memorySafeFlag(); flag != "" {
		flagAssembly(source, flag)
	}
}

func (b *builder) rewriteFunction(source *Source, function *syntax.Function) {
	switch {
	case b.Gutted[function] && !function.Implemented():
		source.replace(function.Range, "")
	case b.Gutted[function]:
		source.replace(function.Range, "function "+b.newName()+"() external {}")
	// These have no instructions of their own, by which to know that they are stubs.
	case b.Blanked[function] && function.Kind == "modifier":
		source.replace(function.Body, "{ if (false) revert(); _; }")
	case b.Blanked[function] && function.Kind == "constructor":
		source.replace(function.Body, "{ if (false) revert(); }")
	case b.Blanked[function]:
		source.replace(function.Body, blankBody(function))
	case len(b.Spilled[function]) > 0 && b.Packed[function] == nil:
		b.spill(source, function, b.Spilled[function])
	}
	if parameters := b.Packed[function]; parameters != nil {
		b.pack(source, function, parameters)
	}
}

func (b *builder) hideGetter(source *Source, variable syntax.Range) {
	for _, token := range source.File.Outline().TokensIn(variable) {
		if token.In(source.File.Text) == "public" {
			source.replace(token.Range, "internal")
		}
	}
}

func (b *builder) memorySafeFlag() string {
	if b.ViaIR && b.since(8, 13) {
		return ` ("memory-safe") `
	}
	return ""
}

func flagAssembly(source *Source, flag string) {
	text, tokens := source.File.Text, source.File.Outline().Tokens
	for i := 1; i < len(tokens); i++ {
		before := tokens[i-1].In(text)
		if tokens[i].In(text) == "{" && (before == "assembly" || before == `"evmasm"`) {
			source.replace(tokens[i-1].Range, before+flag)
		}
	}
}
