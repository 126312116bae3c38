// Package suppress reads the comments that silence findings: solward's own, and Slither's.
package suppress

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"solward/internal/spelling"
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

// A Directive is one comment that silences findings.
type Directive struct {
	Comment syntax.Range
	// Slither is true when Names are Slither's detectors, not solward's rules.
	Slither bool
	// Names is empty when one of solward's comments silences every rule.
	Names []string
	// Covers is the code that is silenced.
	Covers syntax.Range
	// Fault says why the comment silences nothing, if it is malformed.
	Fault string

	verb string
}

// Mentioned reports whether text may hold a directive. It is much faster than Parse.
func Mentioned(text string) bool {
	return strings.Contains(text, ownPrefix) || strings.Contains(text, slitherPrefix)
}

// Parse returns the directives of a file in source order.
func Parse(file *syntax.File) []*Directive {
	var directives, open []*Directive
	assembly := assemblyBlocks(file)
	for token := range syntax.Tokens(file.Text) {
		if token.Kind != syntax.Comment {
			continue
		}
		directive := parseComment(token.Range, file.Text)
		if directive == nil {
			continue
		}
		switch directive.verb {
		case nextLine:
			directive.Covers = followingLine(file, token.Range, assembly)
		case thisLine:
			directive.Covers = linesOf(file.Text, token.Range)
		case thisFunction:
			directive.coverFunction(file)
		case rangeStart:
			open = append(open, directive)
		case rangeEnd:
			before := len(open)
			if open = slices.DeleteFunc(open, directive.closes); len(open) < before {
				continue
			}
			directive.Fault = "no `" + ownPrefix + rangeStart + "` with the same rules comes before it"
		default:
			meant := spelling.Nearest(directive.verb, []string{nextLine, thisLine, thisFunction, rangeStart, rangeEnd})
			directive.Fault = fmt.Sprintf("`%s` is unknown; did you mean `%s`?", ownPrefix+directive.verb, ownPrefix+meant)
		}
		directives = append(directives, directive)
	}
	for _, start := range open {
		if start.Slither {
			// Slither lets an open range run to the end of the file.
			start.Covers = syntax.Range{Start: start.Comment.End, End: len(file.Text)}
		} else {
			start.Fault = "no `" + ownPrefix + rangeEnd + "` follows it"
		}
	}
	return slices.DeleteFunc(directives, func(directive *Directive) bool {
		return directive.Slither && (directive.Fault != "" || !slices.Contains([]string{nextLine, rangeStart}, directive.verb))
	})
}

// parseComment returns nil unless the comment starts with a directive, so prose that mentions one has no effect.
func parseComment(comment syntax.Range, text string) *Directive {
	body := strings.TrimLeft(strings.TrimSuffix(comment.In(text), "*/"), "/* \t\r\n")
	body, own := strings.CutPrefix(body, ownPrefix)
	body, slither := strings.CutPrefix(body, slitherPrefix)
	if own == slither || !strings.HasPrefix(body, "dis") && !strings.HasPrefix(body, "enable") && !strings.HasPrefix(body, "ignore") {
		return nil
	}
	separates := func(char rune) bool { return char == ',' || char == ':' || unicode.IsSpace(char) }
	verb := strings.FieldsFunc(body, separates)[0]
	// A colon right after the verb introduces names. Taking them for a reason would silence every rule.
	names := strings.TrimPrefix(body[len(verb):], ":")
	for _, reasonMark := range []string{"\n", "--", " - ", ":", "—", "//"} {
		names, _, _ = strings.Cut(names, reasonMark)
	}
	return &Directive{Comment: comment, Slither: slither, verb: verb, Names: strings.FieldsFunc(names, separates)}
}

// closes ends the range that start opened, if the two belong together.
func (d *Directive) closes(start *Directive) bool {
	shared := slices.ContainsFunc(start.Names, func(name string) bool { return slices.Contains(d.Names, name) })
	if start.Slither != d.Slither || len(d.Names) > 0 && !shared {
		return false
	}
	start.Covers = syntax.Range{Start: start.Comment.End, End: d.Comment.Start}
	return true
}

// coverFunction covers the function that the comment stands in, or directly above.
func (d *Directive) coverFunction(file *syntax.File) {
	if following := tokensAfter(file, d.Comment.End); len(following) > 0 {
		if _, function := file.At(following[0].Start); function != nil {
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
