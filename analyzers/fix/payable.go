package fix

import (
	"solward/solc"
	"solward/solc/syntax"
)

// DropPayable proposes that a function refuse Ether.
func DropPayable(function *solc.Node) [][]Fix {
	from := function.Child("parameters").Span.End
	header, previous := function.Span.Source.Text[from:function.Child("body").Span.Start], 0
	for token := range syntax.Tokens(header) {
		if token.In(header) == "payable" {
			return [][]Fix{{New("Make "+function.Name+" refuse Ether", Edit{Start: from + previous, End: from + token.End})}}
		}
		if token.Kind != syntax.Comment {
			previous = token.End
		}
	}
	return nil
}
