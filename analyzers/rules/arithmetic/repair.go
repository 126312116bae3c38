package arithmetic

import (
	"slices"
	"strings"

	"solward/analyzers/fix"

	"solward/solc"
)

// removeUnchecked has the compiler check the flagged statement. Other arithmetic in the block may wrap by design,
// so that stays unchecked.
func removeUnchecked(at fix.Site) [][]fix.Fix {
	block := at.Node.Enclosing("UncheckedBlock")
	if block == nil || shadows(block, at.Function) {
		return nil
	}
	statements := block.All("statements")
	index := slices.IndexFunc(statements, func(statement *solc.Node) bool { return statement.Span.Contains(at.Node.Span) })
	if index < 0 {
		return nil
	}
	text, flagged := at.Source.Text, statements[index]
	opening := block.Span.Start + strings.Index(block.Span.Text(), "{") + 1
	start, end := fix.WithLeadingComments(text, flagged.Span.Start), fix.WithTrailingComment(text, fix.StatementEnd(flagged))
	outer, inner := fix.Separator(text, block.Span.Start), fix.Separator(text, statements[0].Span.Start)

	var parts []string
	title := "Remove unchecked"
	for _, part := range []struct {
		text       string
		statements []*solc.Node
	}{{text[opening:start], statements[:index]}, {text[start:end], nil}, {text[end : block.Span.End-1], statements[index+1:]}} {
		code := strings.TrimSpace(part.text)
		switch {
		case slices.ContainsFunc(part.statements, hasArithmetic):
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
	return [][]fix.Fix{{fix.New(title, fix.Replace(block, strings.Join(parts, outer)))}}
}

func hasArithmetic(statement *solc.Node) bool {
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
			if slices.ContainsFunc(fix.Members(function), func(member *solc.Node) bool { return member.Name == variable.Name }) {
				return true
			}
		}
	}
	return false
}
