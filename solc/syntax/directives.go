package syntax

import (
	"strconv"
	"strings"
)

// Directives are what a file says about other files and about the compiler.
type Directives struct {
	Imports []Import
	// Versions holds each "pragma solidity".
	Versions []VersionPragma
}

// An Import is one import directive.
type Import struct {
	Range
	Path string
	// Literal is where the path is spelled, with its quotes.
	Literal Range
	// Alias is the X of `import "a" as X` and of `import * as X from "a"`.
	Alias string
	// Symbols maps local to original names for `import {A, B as C} from "a"`. It is nil for the other forms.
	Symbols map[string]string
}

// A VersionPragma is one "pragma solidity" directive.
type VersionPragma struct {
	Range
	// Constraint is the text after "solidity", with one space for each run of spaces and comments.
	Constraint string
}

// maxDirectiveTokens stops a directive that lacks its semicolon from swallowing the file.
const maxDirectiveTokens = 4096

// ScanDirectives finds the imports and version pragmas of text. It is much cheaper than Parse.
func ScanDirectives(text string) Directives {
	var found Directives
	var open []Token
	for token := range Tokens(text) {
		switch word := token.In(text); {
		case token.Kind == Comment:
		case word == "import" || word == "pragma":
			open = append(open[:0], token)
		case len(open) == 0:
		case word == ";":
			found.add(text, append(open, token))
			open = open[:0]
		case len(open) > maxDirectiveTokens || startsContract(word):
			open = open[:0]
		default:
			open = append(open, token)
		}
	}
	return found
}

func (d *Directives) add(text string, tokens []Token) {
	whole := Range{tokens[0].Start, tokens[len(tokens)-1].End}
	inner := tokens[1 : len(tokens)-1]
	if tokens[0].In(text) == "import" {
		if directive, ok := parseImport(text, inner); ok {
			directive.Range = whole
			d.Imports = append(d.Imports, directive)
		}
	} else if len(inner) > 0 && inner[0].In(text) == "solidity" {
		d.Versions = append(d.Versions, VersionPragma{whole, spell(text, inner[1:])})
	}
}

// spell joins tokens, with a space wherever the text sets them apart.
func spell(text string, tokens []Token) string {
	var joined strings.Builder
	for i, token := range tokens {
		if i > 0 && tokens[i-1].End < token.Start {
			joined.WriteByte(' ')
		}
		joined.WriteString(token.In(text))
	}
	return joined.String()
}

func parseImport(text string, tokens []Token) (directive Import, ok bool) {
	inBraces, original := false, ""
	for i, token := range tokens {
		word := token.In(text)
		renames := i > 0 && tokens[i-1].In(text) == "as"
		switch {
		case token.Kind == String && !ok:
			directive.Path, directive.Literal, ok = unquote(word), token.Range, true
		case word == "{":
			inBraces, directive.Symbols = true, map[string]string{}
		case word == "}":
			inBraces = false
		case token.Kind != Identifier || word == "as":
		case inBraces && renames:
			if directive.Symbols[original] == original {
				delete(directive.Symbols, original)
			}
			directive.Symbols[word] = original
		case inBraces:
			original = word
			if _, taken := directive.Symbols[word]; !taken {
				directive.Symbols[word] = word
			}
		case renames:
			directive.Alias = word
		}
	}
	return directive, ok
}

func unquote(literal string) string {
	inner := strings.TrimSuffix(literal[1:], literal[:1])
	if plain, err := strconv.Unquote(`"` + inner + `"`); err == nil {
		return plain
	}
	return inner
}
