// Package constantcondition finds comparisons whose outcome is the same for all values.
package constantcondition

import (
	_ "embed"
	"math/big"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
)

//go:embed constant-condition.md
var page string

// Rule is constant-condition.
var Rule = &rule.Rule{
	Name: "constant-condition", Page: page, Severity: diag.Warning,
	Kinds:       []string{"self", "range", "literal", "either", "no-value"},
	Slither:     []string{"tautological-compare", "tautology", "boolean-cst", "msg-value-in-nonpayable"},
	Find:        find,
	NeedsSource: true,
}

func find(p *rule.Pass) {
	for node := range p.OwnSyntax() {
		if node.Kind == "MemberAccess" && node.Name == "value" && node.Child("expression").Type == "msg" {
			checkValue(p, node)
		}
		if node.Kind != "BinaryOperation" || node.Type != "bool" {
			continue
		}
		left, right := node.Child("leftExpression").Unwrapped(), node.Child("rightExpression").Unwrapped()
		report := func(kind string, outcome bool, severity diag.Severity, because string) {
			p.ReportAt(rule.PlaceOnSyntax(node), rule.Candidate{Kind: kind, Strength: rule.Textbook, Severity: severity,
				Message: facts.Sentence("%s is always %t, since %s. What it was meant to tell apart is treated alike.", rule.Excerpt(node, "This condition"), outcome, because)})
		}
		if node.Operator == "&&" || node.Operator == "||" {
			decisive := map[string]string{"&&": "false", "||": "true"}[node.Operator]
			if slices.ContainsFunc([]*solc.Node{left, right}, func(side *solc.Node) bool { return side.Kind == "Literal" && side.Span.Text() == decisive }) {
				report("literal", node.Operator == "||", diag.Warning, "one side is `"+decisive+"`")
			} else if excludeEachOther(node.Operator, left, right) {
				report("either", node.Operator == "||", diag.Warning, "no value equals two different constants")
			}
		} else if isSame(left, right) && !strings.Contains(left.Type, "_const") {
			report("self", strings.Contains(node.Operator, "=") && node.Operator != "!=", diag.Warning, "its two sides are the same")
		} else if outcome, isFixed := byRange(node.Operator, left, right); isFixed {
			report("range", outcome, rangeSeverity(node, left, right), "the type has no value beyond that bound")
		}
	}
}

// checkValue reports msg.value in a contract that has no payable function. The compiler only refuses it in a public one.
func checkValue(p *rule.Pass, value *solc.Node) {
	isRefusal := slices.ContainsFunc(value.Parent.Children, func(side *solc.Node) bool { return side.Type == "int_const 0" })
	if isRefusal || p.Definition.Variant != "contract" || p.Definition.Abstract || p.HasHeir() || slices.ContainsFunc(p.Definition.Bases, func(base *solc.Node) bool {
		return slices.ContainsFunc(base.Children, func(member *solc.Node) bool { return member.Mutability == "payable" })
	}) {
		return
	}
	p.ReportAt(rule.PlaceOnSyntax(value), rule.Candidate{Kind: "no-value", Strength: rule.Likely, Message: facts.Sentence(
		"`msg.value` is always zero here, since `%s` has no payable function. Callers cannot make the payment that this code expects.", p.Name)})
}

// isSame reports whether two expressions are spelled alike, and have no effect that would make them differ.
func isSame(x, y *solc.Node) bool {
	return slices.Equal(strings.Fields(x.Span.Text()), strings.Fields(y.Span.Text())) && !x.Has(func(node *solc.Node) bool {
		return node.Kind == "Assignment" || node.Operator == "++" || node.Operator == "--" || node.Variant == "functionCall"
	})
}

// excludeEachOther matches `x != A || x != B` and `x == A && x == B`.
func excludeEachOther(operator string, left, right *solc.Node) bool {
	comparison := map[string]string{"||": "!=", "&&": "=="}[operator]
	if left.Operator != comparison || right.Operator != comparison || !isSame(left.Child("leftExpression"), right.Child("leftExpression")) {
		return false
	}
	x, y := left.Child("rightExpression"), right.Child("rightExpression")
	isMember := func(value *solc.Node) bool {
		return value.Kind == "MemberAccess" && strings.HasPrefix(value.Child("expression").Type, "type(enum ")
	}
	return isMember(x) && isMember(y) && x.Name != y.Name || numberOf(x) != nil && numberOf(y) != nil && x.Type != y.Type
}

// numberOf returns the value of an expression of literals, if solc spells it out.
func numberOf(node *solc.Node) *big.Int {
	digits, isConstant := strings.CutPrefix(node.Type, "int_const ")
	if number, isWhole := new(big.Int).SetString(digits, 10); isConstant && isWhole {
		return number
	}
	return nil
}

var mirrored = map[string]string{"<": ">", ">": "<", "<=": ">=", ">=": "<="}

// byRange returns the outcome of an ordering that is the same at both ends of its operand's type.
func byRange(operator string, value, bound *solc.Node) (outcome, isFixed bool) {
	if numberOf(value) != nil {
		operator, value, bound = mirrored[operator], bound, value
	}
	bits, isSigned, isInteger := evm.IntegerType(value.Type)
	limit := numberOf(bound)
	if !isInteger || limit == nil || mirrored[operator] == "" {
		return false, false
	}
	least, beyond := new(big.Int), new(big.Int).Lsh(big.NewInt(1), uint(bits))
	if isSigned {
		least.Neg(beyond.Rsh(beyond, 1))
	}
	holds := func(number *big.Int) bool {
		order := number.Cmp(limit)
		return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2
	}
	return holds(least), holds(least) == holds(beyond.Sub(beyond, big.NewInt(1)))
}

// rangeSeverity tells a bound that is merely redundant from a loop that cannot end, or a test for an underflow that comes too late.
func rangeSeverity(comparison, left, right *solc.Node) diag.Severity {
	isLoop := comparison.Role == "condition" && comparison.Parent.Kind != "IfStatement" && comparison.Parent.Kind != "Conditional"
	if isLoop && !comparison.Parent.Has(func(node *solc.Node) bool { return node.Kind == "Break" || node.Kind == "Return" }) || left.Operator == "-" || right.Operator == "-" {
		return diag.Warning
	}
	return diag.Info
}
