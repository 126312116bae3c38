package precisionloss

import (
	"solward/analyzers/fix"
	"solward/solc"
)

// multiplyFirst turns a / b * c into a * c / b. Only full words are rewritten, as the product needs the room.
func multiplyFirst(at fix.Site) [][]fix.Fix {
	for node := range at.Node.Walk() {
		if node.Operator != "/" || node.Type != "uint256" || node.Child("leftExpression").Type != node.Type {
			continue
		}
		quotient := node
		for quotient.Parent.Kind == "TupleExpression" && len(quotient.Parent.Children) == 1 {
			quotient = quotient.Parent
		}
		product := quotient.Parent
		if product.Operator != "*" {
			continue
		}
		for product.Parent.Operator == "*" && product.Role == "leftExpression" {
			product = product.Parent
		}
		if changesState(product) {
			continue
		}
		// The dividend takes the quotient's place, and the divisor goes after the last factor.
		dividend, divisor := node.Child("leftExpression"), node.Child("rightExpression")
		return [][]fix.Fix{{fix.New("Multiply before dividing", fix.Replace(quotient, grouped(dividend, quotient)), fix.Insert(product.Span.End, " / "+divisor.Span.Text()))}}
	}
	return nil
}

func grouped(dividend, quotient *solc.Node) string {
	if dividend.Kind == "BinaryOperation" && quotient.Role == "rightExpression" {
		return "(" + dividend.Span.Text() + ")"
	}
	return dividend.Span.Text()
}

// changesState reports whether the order in which an expression's parts are evaluated may matter.
func changesState(expression *solc.Node) bool {
	for node := range expression.Walk() {
		called := node.Declaration
		isWriter := called != nil && called.Kind == "FunctionDefinition" && called.Mutability != "view" && called.Mutability != "pure"
		if isWriter || node.Kind == "Assignment" || node.Operator == "++" || node.Operator == "--" {
			return true
		}
	}
	return false
}
