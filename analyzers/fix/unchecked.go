package fix

import (
	"slices"
	"strings"

	"solward/solc"
)

// removeUnchecked has the compiler check the flagged statement. Other arithmetic in the block may wrap by design,
// so that stays unchecked.
func removeUnchecked(at site) [][]Fix {
	block := at.node.Enclosing("UncheckedBlock")
	if block == nil || shadows(block, at.function) {
		return nil
	}
	statements := block.All("statements")
	index := slices.IndexFunc(statements, func(statement *solc.Node) bool { return statement.Span.Contains(at.node.Span) })
	if index < 0 {
		return nil
	}
	text, flagged := at.source.Text, statements[index]
	opening := block.Span.Start + strings.Index(block.Span.Text(), "{") + 1
	start, end := withLeadingComments(text, flagged.Span.Start), withTrailingComment(text, statementEnd(flagged))
	outer, inner := separator(text, block.Span.Start), separator(text, statements[0].Span.Start)

	var parts []string
	title := "Remove unchecked"
	for _, part := range []struct {
		text       string
		statements []*solc.Node
	}{{text[opening:start], statements[:index]}, {text[start:end], nil}, {text[end : block.Span.End-1], statements[index+1:]}} {
		code := strings.TrimSpace(part.text)
		switch {
		case slices.ContainsFunc(part.statements, canWrap):
			title = "Move this statement out of unchecked"
			closing := outer
			if inner == " " {
				closing = " "
			}
			parts = append(parts, "unchecked {"+inner+code+closing+"}")
		case code != "" && inner != " " && outer != " ":
			parts = append(parts, strings.ReplaceAll(code, inner, outer))
		case code != "":
			parts = append(parts, code)
		}
	}
	return [][]Fix{{newFix(title, replace(block, strings.Join(parts, outer)))}}
}

func canWrap(statement *solc.Node) bool {
	for node := range statement.Walk() {
		if node.Operator != "" && strings.ContainsAny(node.Operator, "+-*/") {
			return true
		}
	}
	return false
}

// shadows reports whether a variable of the block hides another that the function uses, so that moving the
// block's braces would change what a name means.
func shadows(block, function *solc.Node) bool {
	for _, statement := range block.All("statements") {
		for _, variable := range statement.All("declarations") {
			for node := range function.Walk() {
				if node.Kind == "Identifier" && node.Name == variable.Name && node.Declaration != variable {
					return true
				}
			}
			if slices.ContainsFunc(members(function), func(member *solc.Node) bool { return member.Name == variable.Name }) {
				return true
			}
		}
	}
	return false
}
