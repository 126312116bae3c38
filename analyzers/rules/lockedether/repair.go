package lockedether

import (
	"strings"

	"solward/analyzers/fix"
	"solward/solc"
)

// requireExactPrice turns "at least the price" into "the price".
func requireExactPrice(at fix.Site) [][]fix.Fix {
	isValue := func(node *solc.Node) bool { return node.Span.Text() == "msg.value" }
	for node := range at.Node.Walk() {
		if node.Kind != "BinaryOperation" || at.Node == at.Function {
			continue
		}
		left, right := node.Child("leftExpression"), node.Child("rightExpression")
		exact := ""
		switch {
		case isValue(left) && node.Operator == ">=", isValue(right) && node.Operator == "<=":
			exact = "=="
		case isValue(left) && node.Operator == "<", isValue(right) && node.Operator == ">":
			exact = "!="
		default:
			continue
		}
		start := left.Span.End + strings.Index(at.Source.Text[left.Span.End:], node.Operator)
		return [][]fix.Fix{{fix.New("Require the exact amount", fix.Edit{Start: start, End: start + len(node.Operator), Text: exact})}}
	}
	return nil
}

// dropPayable makes a function that has no use for Ether refuse it.
func dropPayable(at fix.Site) [][]fix.Fix {
	if at.Node != at.Function || at.Function.Variant != "function" {
		return nil
	}
	return fix.DropPayable(at.Function)
}
