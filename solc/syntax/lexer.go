// Package syntax reads Solidity without a compiler: its tokens, its imports and pragmas, and an
// outline of its contracts and functions. It accepts every language version and any broken text.
package syntax

import (
	"iter"
	"strings"
)

// A Range is a half-open range of bytes.
type Range struct{ Start, End int }

// In returns the part of text that r covers.
func (r Range) In(text string) string { return text[r.Start:r.End] }

// Contains reports whether the byte at offset lies in r.
func (r Range) Contains(offset int) bool { return r.Start <= offset && offset < r.End }

// Kind classifies a token.
type Kind uint8

// The kinds of token. Keywords are identifiers. A String includes its quotes.
const (
	Identifier Kind = iota
	Number
	String
	Punctuation
	Comment
)

// A Token is one word, literal, operator or comment.
type Token struct {
	Range
	Kind Kind
}

// Tokens yields the tokens of text, comments included. An unclosed string ends with its line,
// and an unclosed comment with the text.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		for start := 0; start < len(text); {
			if isSpace(text[start]) {
				start++
				continue
			}
			kind, length := scan(text[start:])
			if !yield(Token{Range{start, start + length}, kind}) {
				return
			}
			start += length
		}
	}
}

// scan measures the token that rest starts with.
func scan(rest string) (Kind, int) {
	switch first := rest[0]; {
	case isDigit(first):
		return Number, numberLength(rest)
	case isWordByte(first):
		return Identifier, wordLength(rest)
	case first == '"' || first == '\'':
		return String, stringLength(rest)
	case strings.HasPrefix(rest, "//"):
		return Comment, lineLength(rest)
	case strings.HasPrefix(rest, "/*"):
		if inside := strings.Index(rest[2:], "*/"); inside >= 0 {
			return Comment, inside + len("/**/")
		}
		return Comment, len(rest)
	default:
		return Punctuation, operatorLength(rest)
	}
}

func isSpace(char byte) bool { return char == ' ' || char == '\n' || char == '\t' || char == '\r' }

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

// isWordByte admits non-ASCII bytes, so that no token ends inside a character.
func isWordByte(char byte) bool {
	lower := char | 0x20
	return 'a' <= lower && lower <= 'z' || isDigit(char) || char == '_' || char == '$' || char >= 0x80
}

func wordLength(rest string) int {
	length := 0
	for length < len(rest) && isWordByte(rest[length]) {
		length++
	}
	return length
}

func numberLength(rest string) int {
	length := wordLength(rest)
	if length+1 < len(rest) && rest[length] == '.' && isDigit(rest[length+1]) {
		length += 1 + wordLength(rest[length+1:])
	}
	return length
}

func lineLength(rest string) int {
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return end
	}
	return len(rest)
}

func stringLength(rest string) int {
	for at := 1; at < len(rest); at++ {
		switch rest[at] {
		case rest[0]:
			return at + 1
		case '\r', '\n':
			return at
		case '\\':
			at++
			if strings.HasPrefix(rest[at:], "\r\n") {
				at++
			}
		}
	}
	return len(rest)
}

// operators lists those of more than one byte, longest first.
var operators = [...]string{
	">>>=", ">>>", ">>=", "<<=",
	"==", "!=", "<=", ">=", "&&", "||", "++", "--", "**", "<<", ">>",
	"+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "=>", "->", ":=",
}

func operatorLength(rest string) int {
	if len(rest) > 1 && strings.IndexByte("=&|+-*<>", rest[1]) >= 0 {
		for _, operator := range operators {
			if strings.HasPrefix(rest, operator) {
				return len(operator)
			}
		}
	}
	return 1
}
