// Package suppress reads the comments that silence findings: solward's own, and Slither's.
package suppress

import (
	"slices"
	"strings"

	"solward/solc/syntax"
)

const (
	ownPrefix     = "solward-"
	slitherPrefix = "slither-"

	nextLine     = "disable-next-line"
	thisLine     = "disable-line"
	thisFunction = "disable-function"
	rangeStart   = "disable-start"
	rangeEnd     = "disable-end"
)

var verbs = []string{nextLine, thisLine, thisFunction, rangeStart, rangeEnd}

// A Directive is one comment that silences findings.
type Directive struct {
	Comment syntax.Range
	// Slither is true when Names are Slither's detectors, not solward's rules.
	Slither bool
	// Names is empty when one of solward's comments silences every rule.
	Names []string
	// Covers is the code that is silenced. It is empty if there is a Fault.
	Covers syntax.Range
	// Fault says why the comment silences nothing, if it is malformed.
	Fault string

	verb string
}

// Parse returns the directives of a file in source order. Rules lists the names that solward's own may hold.
func Parse(file *syntax.File, rules []string) []*Directive {
	var directives []*Directive
	var open ranges
	assembly := assemblyBlocks(file)
	for token := range syntax.Tokens(file.Text) {
		if token.Kind != syntax.Comment {
			continue
		}
		directive := parseComment(token.Range, file.Text, rules)
		switch {
		case directive == nil:
			continue
		case directive.Fault != "":
			open.abandonAt(directive)
		case directive.verb == nextLine:
			directive.Covers = followingLine(file, token.Range, assembly)
		case directive.verb == thisLine:
			directive.Covers = linesOf(file.Text, token.Range)
		case directive.verb == thisFunction:
			directive.coverFunction(file)
		case directive.verb == rangeStart:
			open.start(directive)
		case open.end(directive):
			continue
		}
		directives = append(directives, directive)
	}
	open.finish(len(file.Text))
	return slices.DeleteFunc(directives, func(directive *Directive) bool {
		return directive.Slither && (directive.Fault != "" || directive.verb != nextLine && directive.verb != rangeStart)
	})
}

// coverFunction covers the function that the comment stands in, or directly above.
func (d *Directive) coverFunction(file *syntax.File) {
	if following := tokensAfter(file, d.Comment.End); len(following) > 0 {
		_, function := file.At(following[0].Start)
		// A comment at the end of another declaration's line speaks of that one.
		trails := len(file.TokensIn(syntax.Range{Start: linesOf(file.Text, d.Comment).Start, End: d.Comment.Start})) > 0
		if function != nil && (!trails || function.Start < linesOf(file.Text, d.Comment).End) {
			d.Covers = function.Range
			return
		}
	}
	d.Fault = "it stands neither in a function nor directly above one"
}

// followingLine covers the next line of code. Where a statement or a header goes on past that line it covers
// all of it, so that a formatter's wrapping changes nothing.
func followingLine(file *syntax.File, comment syntax.Range, assembly []syntax.Range) syntax.Range {
	tokens := tokensAfter(file, linesOf(file.Text, comment).End)
	if len(tokens) == 0 {
		return syntax.Range{}
	}
	covered := linesOf(file.Text, tokens[0].Range)
	if slices.ContainsFunc(assembly, func(block syntax.Range) bool { return block.Contains(tokens[0].Start) }) {
		// Yul has no semicolons to end a statement.
		return covered
	}
	head := Head(file, tokens)
	covered.End = max(covered.End, head[len(head)-1].End)
	return covered
}

// Head returns the leading tokens up to the end of a simple statement, or to the brace that opens a body.
func Head(file *syntax.File, tokens []syntax.Token) []syntax.Token {
	word := func(index int) string {
		if index >= len(tokens) {
			return ""
		}
		return tokens[index].In(file.Text)
	}
	depth := 0
	for index := range tokens {
		switch word(index) {
		case "(", "[":
			depth++
		case "{":
			if isCallOptions := word(index+2) == ":"; depth == 0 && !isCallOptions {
				return tokens[:index+1]
			}
			depth++
		case ")", "]", "}":
			if depth--; depth < 0 {
				return tokens[:index+1]
			}
		case ";":
			if depth == 0 {
				return tokens[:index+1]
			}
		}
	}
	return tokens
}

// assemblyBlocks returns the bodies of a file's assembly statements, in source order. An open one runs to the end.
func assemblyBlocks(file *syntax.File) []syntax.Range {
	var blocks []syntax.Range
	depth, pending := 0, false
	for _, token := range file.Tokens {
		switch word := token.In(file.Text); {
		case word == "assembly" && depth == 0:
			pending = true
		case word == "{" && pending:
			blocks, depth, pending = append(blocks, syntax.Range{Start: token.End, End: len(file.Text)}), 1, false
		case word == "{" && depth > 0:
			depth++
		case word == "}" && depth > 0:
			if depth--; depth == 0 {
				blocks[len(blocks)-1].End = token.End
			}
		}
	}
	return blocks
}

func tokensAfter(file *syntax.File, offset int) []syntax.Token {
	return file.TokensIn(syntax.Range{Start: offset, End: len(file.Text)})
}

// linesOf widens a range to whole lines.
func linesOf(text string, within syntax.Range) syntax.Range {
	lines := syntax.Range{Start: strings.LastIndexAny(text[:within.Start], "\r\n") + 1, End: len(text)}
	if end := strings.IndexAny(text[within.End:], "\r\n"); end >= 0 {
		lines.End = within.End + end
	}
	return lines
}
