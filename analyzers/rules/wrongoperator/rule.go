// Package wrongoperator finds operators that compile, and do something else than they seem to.
package wrongoperator

import (
	_ "embed"
	"regexp"
	"strconv"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
	"solward/solc"
	"solward/solc/syntax"
)

//go:embed wrong-operator.md
var page string

// Rule is wrong-operator.
var Rule = &rule.Rule{
	Name: "wrong-operator", Page: page, Severity: diag.Warning,
	Kinds:       []string{"caret", "shift", "unary"},
	Slither:     []string{"incorrect-exp", "incorrect-shift", "incorrect-unary"},
	Find:        find,
	Repairs:     []fix.Proposer{respell},
	NeedsSource: true,
}

func find(p *rule.Pass) {
	for node := range p.OwnSyntax() {
		switch {
		case isMeantAsPower(node):
			reportCaret(p, node)
		case node.Declaration != nil && node.Declaration.Mutability == "constant" && !node.Declaration.Span.Source.Dependency:
			// A file or a library that only holds constants has no code, and so no pass of its own.
			for part := range node.Declaration.Walk() {
				if isMeantAsPower(part) {
					reportCaret(p, part)
				}
			}
		case isMeantAsCompound(node):
			sign := node.Child("rightHandSide").Operator
			p.ReportAt(rule.PlaceOnSyntax(node), rule.Candidate{Kind: "unary", Strength: rule.Likely, Message: facts.Sentence(
				"`=%s` replaces %s, and the old value is lost. `%s=` would change it by the amount.", sign, rule.Excerpt(node.Child("leftHandSide"), "the variable"), sign)})
		case node.Kind == "InlineAssembly":
			checkShifts(p, node)
		}
	}
}

func reportCaret(p *rule.Pass, node *solc.Node) {
	p.ReportAt(rule.PlaceOnSyntax(node), rule.Candidate{Kind: "caret", Strength: rule.Textbook, Message: facts.Sentence(
		"`^` is exclusive or, so %s is no power, and every amount made from it is wrong. The power is `**`.", rule.Excerpt(node, "this"))})
}

// isMeantAsPower matches a caret after the decimal 2 or 10, which is how nobody writes a mask.
func isMeantAsPower(node *solc.Node) bool {
	if node.Kind != "BinaryOperation" || node.Operator != "^" {
		return false
	}
	// The caret binds less tightly than a product, so `amount * 10 ^ 18` has the product on its left.
	base := node.Child("leftExpression")
	for base.Operator == "*" || base.Operator == "/" {
		base = base.Child("rightExpression")
	}
	for base = base.Unwrapped(); base.Variant == "typeConversion"; {
		base = base.Child("arguments")
	}
	exponent := node.Child("rightExpression")
	isDecimal := exponent.Kind == "Literal" && !strings.HasPrefix(exponent.Span.Text(), "0x")
	isComputed := exponent.Kind != "Literal"
	return base.Span.Text() == "10" && (isDecimal || isComputed) || base.Span.Text() == "2" && (isDecimal || isComputed && strings.HasPrefix(exponent.Type, "int_const"))
}

// isMeantAsCompound matches `x =- y`, where the sign leans on the assignment and not on the value.
func isMeantAsCompound(node *solc.Node) bool {
	value := node.Child("rightHandSide")
	if node.Operator != "=" || value.Kind != "UnaryOperation" || value.Operator != "-" && value.Operator != "+" {
		return false
	}
	text := node.Span.Source.Text
	return text[value.Span.Start-1] == '=' && text[value.Span.Start+1] == ' '
}

// swappedShift matches a shift of a small number by a variable.
var swappedShift = regexp.MustCompile(`^(?:shl|shr|sar)\(\s*([A-Za-z_$][\w$.]*)\s*,\s*(\d+)\s*\)`)

// isBitCount tells a distance, such as 96 or 224, from a one or a mask that is meant to be shifted.
func isBitCount(digits string) bool {
	count, err := strconv.Atoi(digits)
	return err == nil && count%8 == 0 && count > 0 && count < 256
}

func checkShifts(p *rule.Pass, assembly *solc.Node) {
	text := assembly.Span.Text()
	if !strings.Contains(text, "sh") && !strings.Contains(text, "sar") {
		return
	}
	// `shl(flag, 16)` picks between two widths.
	for token := range syntax.Tokens(text) {
		word := token.In(text)
		if word != "shl" && word != "shr" && word != "sar" {
			continue
		}
		if match := swappedShift.FindStringSubmatch(text[token.Start:]); match != nil && isBitCount(match[2]) && (word != "shl" || match[2] != "16") {
			at := rule.PlaceOnSyntax(assembly)
			at.Span.Start += token.Start
			at.Span.End = at.Span.Start + len(match[0])
			p.ReportAt(at, rule.Candidate{Kind: "shift", Strength: rule.Likely, Message: facts.Sentence(
				"`%s` takes the distance first, so this shifts the number %s by `%s` bits, and not `%s` by %s.", word, match[2], match[1], match[1], match[2])})
		}
	}
}
