package lostwrite

import (
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/fix"
	"solward/solc"
	"solward/solc/syntax"
)

// pointAtStorage turns the copy into a reference. A call in between, or another write to storage, could then change what
// the function reads through it.
func pointAtStorage(at fix.Site) [][]fix.Fix {
	if len(at.Related) == 0 {
		return nil
	}
	variable := at.Related[len(at.Related)-1]
	if variable.Kind != "VariableDeclaration" || variable.Location != "memory" {
		return nil
	}
	origin, _ := evm.AccessPath(variable.InitialValue())
	written := fix.EffectsOf(at.Unit, at.Function.All("body")).Writes
	for _, place := range written {
		if origin != nil && place.Variable == origin {
			return nil
		}
	}
	text := variable.Span.Text()
	for token := range syntax.Tokens(text) {
		if token.In(text) == "memory" {
			start := variable.Span.Start
			return [][]fix.Fix{{fix.New("Make "+variable.Name+" refer to storage", fix.Edit{Start: start + token.Start, End: start + token.End, Text: "storage"})}}
		}
	}
	return nil
}

// assignResult stores the dropped value of `x.add(y);`, `x + y;` or `x == y;` in x.
func assignResult(at fix.Site) [][]fix.Fix {
	expression := at.Node.Enclosing("ExpressionStatement").Child("expression")
	if expression == nil {
		return nil
	}
	isStorable := func(target *solc.Node) bool {
		variable, _ := evm.AccessPath(target)
		return variable != nil && variable.Mutability == "mutable" && !target.Has(func(part *solc.Node) bool { return part.Kind == "FunctionCall" })
	}
	if left := expression.Child("leftExpression"); isStorable(left) && (expression.Operator == "==" || expression.Type == left.Type) {
		start := left.Span.End + strings.Index(at.Source.Text[left.Span.End:], expression.Operator)
		assignment := strings.TrimPrefix(expression.Operator, "==") + "="
		return [][]fix.Fix{{fix.New("Assign with "+assignment, fix.Edit{Start: start, End: start + len(expression.Operator), Text: assignment})}}
	}
	if receiver := expression.Child("expression").Child("expression"); isStorable(receiver) && receiver.Type == expression.Type {
		return [][]fix.Fix{{fix.New("Store the result in "+receiver.Span.Text(), fix.Insert(expression.Span.Start, receiver.Span.Text()+" = "))}}
	}
	return nil
}
