package wrongoperator

import (
	"strings"

	"solward/analyzers/fix"
)

// respell writes what was meant.
func respell(at fix.Site) [][]fix.Fix {
	text, node := at.Source.Text, at.Node
	switch {
	case isMeantAsPower(node):
		from := node.Child("leftExpression").Span.End
		start := from + strings.IndexByte(text[from:], '^')
		return [][]fix.Fix{{fix.New("Use ** for the power", fix.Edit{Start: start, End: start + 1, Text: "**"})}}
	case isMeantAsCompound(node):
		value := node.Child("rightHandSide")
		return [][]fix.Fix{{fix.New("Use "+value.Operator+"=", fix.Edit{Start: value.Span.Start - 1, End: value.Span.Start + 1, Text: value.Operator + "="})}}
	}
	if match := swappedShift.FindStringSubmatchIndex(at.Span.Text()); match != nil {
		start, found := at.Span.Start, at.Span.Text()
		return [][]fix.Fix{{fix.New("Swap the operands",
			fix.Edit{Start: start + match[2], End: start + match[3], Text: found[match[4]:match[5]]},
			fix.Edit{Start: start + match[4], End: start + match[5], Text: found[match[2]:match[3]]})}}
	}
	return nil
}
