package harness

import (
	"fmt"
	"strings"

	"solward/solc/syntax"
)

// A Spill is a variable that lives in memory and not on the stack, of which legacy code reaches only the top 16 slots.
// The spills of a function become the members of one struct:
//
//	uint a = f(); g(a);   =>   Frame memory frame; { uint a = f(); frame.v0 = a; } g(frame.v0);
type Spill struct {
	// Declaration holds the type, any data location and the name.
	Declaration syntax.Range
	// Statement declares the variable, and includes its semicolon. It is the zero Range for a parameter.
	Statement syntax.Range
	Uses      []syntax.Range
}

// declareFrame adds a struct with a member for each spill, makes their uses those members of a variable, and returns the struct's name.
func (b *builder) declareFrame(source *Source, function *syntax.Function, spills []Spill, variable string) string {
	outline, shape := source.File.Outline(), b.newName()
	var members strings.Builder
	for i, spill := range spills {
		tokens := outline.TokensIn(spill.Declaration)
		for _, token := range tokens[:len(tokens)-1] {
			if word := token.In(outline.Text); word != "memory" {
				members.WriteString(word + " ")
			}
		}
		fmt.Fprintf(&members, "v%d; ", i)
		for _, use := range spill.Uses {
			source.replace(use, fmt.Sprintf("%s.v%d", variable, i))
		}
	}
	// As a part of the function's first word, the struct goes if the function is pruned.
	keyword := outline.TokensIn(function.Range)[0]
	source.replace(keyword.Range, fmt.Sprintf("struct %s { %s} %s", shape, &members, keyword.In(outline.Text)))
	return shape
}

// spill needs the spills of one statement to be neighbours.
func (b *builder) spill(source *Source, function *syntax.Function, spills []Spill) {
	const frame = Prefix + "frame"
	top, part := function.Body.Start+1, &Part{Function: function}
	source.insert(top, b.declareFrame(source, function, spills, frame)+" memory "+frame+";", part)
	for i, spill := range spills {
		tokens, statement := source.File.Outline().TokensIn(spill.Declaration), spill.Statement
		save := fmt.Sprintf("%s.v%d = %s;", frame, i, tokens[len(tokens)-1].In(source.File.Text))
		if statement.End == 0 {
			source.insert(top, save, part)
			continue
		}
		if i == 0 || spills[i-1].Statement != statement {
			source.insert(statement.Start, "{", part)
		}
		if i == len(spills)-1 || spills[i+1].Statement != statement {
			save += "}"
		}
		source.insert(statement.End, save, part)
	}
}

// pack replaces all of a constructor's parameters by one struct.
func (b *builder) pack(source *Source, constructor *syntax.Function, parameters []Spill) {
	packed := syntax.Parameter{Location: "memory", Name: Prefix + "arguments"}
	packed.Type = []string{b.declareFrame(source, constructor, parameters, packed.Name)}
	b.repacked[constructor] = []syntax.Parameter{packed}
	list := syntax.Range{Start: parameters[0].Declaration.Start, End: parameters[len(parameters)-1].Declaration.End}
	source.replace(list, declare(b.repacked[constructor]))
}

// parametersOf returns a constructor's parameters as solc gets them.
func (b *builder) parametersOf(constructor *syntax.Function) []syntax.Parameter {
	if packed := b.repacked[constructor]; packed != nil {
		return packed
	}
	return constructor.Parameters
}
