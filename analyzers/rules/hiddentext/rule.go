// Package hiddentext finds characters that make source read differently from how it compiles.
package hiddentext

import (
	_ "embed"
	"strings"
	"unicode/utf8"

	"solward/analyzers/diag"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
)

//go:embed hidden-text.md
var page string

// Rule is hidden-text.
var Rule = &rule.Rule{
	Name: "hidden-text", Page: page, Severity: diag.Warning,
	Kinds:       []string{"direction"},
	Slither:     []string{"rtlo"},
	Find:        find,
	NeedsSource: true,
}

// reorders matches the embeddings, overrides and isolates of Unicode's bidirectional algorithm. The characters that end them do no harm alone.
func reorders(char rune) bool {
	return char >= 0x202a && char <= 0x202e && char != 0x202c || char >= 0x2066 && char <= 0x2068
}

func find(p *rule.Pass) {
	share := shareOf(p.Definition)
	for rest := share.Text(); ; {
		i := strings.IndexFunc(rest, reorders)
		if i < 0 {
			return
		}
		char, size := utf8.DecodeRuneInString(rest[i:])
		start := share.End - len(rest) + i
		span := solc.Span{Source: share.Source, Start: start, End: start + size}
		at := rule.PlaceOnSyntax(span.Node())
		at.Span = span
		p.ReportAt(at, rule.Candidate{Kind: "direction", Strength: rule.Textbook, Message: facts.Sentence(
			"The invisible character %U changes the order in which this line is shown. A reviewer may read other code than the compiler does.", char)})
		// One finding a line is enough.
		_, rest, _ = strings.Cut(rest[i:], "\n")
	}
}

// shareOf divides a file among its contracts that have code. Each takes the text since the one before, and the last takes the rest.
func shareOf(contract *solc.Node) solc.Span {
	file := contract.Enclosing("SourceUnit")
	share := file.Span
	for _, other := range file.Children {
		switch {
		case other.Kind != "ContractDefinition" || !other.HasCode() || other == contract:
		case contract == file:
			return solc.Span{}
		case other.Span.Start < contract.Span.Start:
			share.Start = other.Span.End
		default:
			share.End = contract.Span.End
		}
	}
	return share
}
