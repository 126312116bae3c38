package weaksignature

import (
	"fmt"

	"solward/analyzers/fix"
	"solward/solc"
)

// refuseZero adds the check that a failed recovery needs. What goes into a digest must also change where it is signed,
// so no edit of the contract alone repairs the other kinds.
func refuseZero(at fix.Site) [][]fix.Fix {
	const title = "Refuse a signature that recovers to the zero address"
	statement := fix.EnclosingStatement(at.Node)
	for node := range statement.Walk() {
		if !node.CallsBuiltin("ecrecover") {
			continue
		}
		check := func(text string) string {
			return fmt.Sprintf("require(%s != address(0), \"invalid signature\");", text)
		}
		text, start := at.Source.Text, statement.Span.Start
		if declared := statement.All("declarations"); len(declared) == 1 && declared[0].InitialValue() == node {
			end := fix.WithTrailingComment(text, fix.StatementEnd(statement))
			return [][]fix.Fix{{fix.New(title, fix.Insert(end, fix.Separator(text, start)+check(declared[0].Name)))}}
		}
		for _, expected := range node.Parent.Children {
			if node.Parent.Kind == "BinaryOperation" && expected != node && !expected.Has(func(part *solc.Node) bool { return part.Kind == "FunctionCall" }) {
				return [][]fix.Fix{{fix.New(title, fix.Insert(start, check(expected.Span.Text())+fix.Separator(text, start)))}}
			}
		}
	}
	return nil
}
