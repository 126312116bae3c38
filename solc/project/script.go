package project

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"solward/solc/syntax"
)

// A script is what can be told of a JavaScript or TypeScript file without running it: its literals, followed through
// variables, members, spreads and conditions. A value is a string, an int64, a bool, a []any, an object, or nil if it is unknown.
// An unknown condition counts as false, since most ask for an environment variable.
type script struct {
	text string
	// tokens come from Solidity's lexer, which has the same comments and quotes.
	tokens      []syntax.Token
	next, depth int
	variables   map[string]any
	// objects holds every object literal, inner ones first.
	objects []object
	// copied counts the elements that spreads have copied.
	copied int
}

type object = map[string]any

// Each spread can double a list, so they have a limit too.
const (
	maxScriptDepth  = 64
	maxScriptCopies = 100_000
)

func readLiterals(text string) *script {
	s := &script{text: strings.ReplaceAll(text, "`", `"`), variables: map[string]any{}}
	for token := range syntax.Tokens(s.text) {
		if token.Kind != syntax.Comment {
			s.tokens = append(s.tokens, token)
		}
	}
	s.statements("")
	return s
}

func (s *script) peek(ahead int) string {
	if s.next+ahead >= len(s.tokens) {
		return ""
	}
	return s.tokens[s.next+ahead].In(s.text)
}

func (s *script) take() string {
	word := s.peek(0)
	s.next++
	return word
}

func (s *script) accept(words ...string) bool {
	for ahead, word := range words {
		if s.peek(ahead) != word {
			return false
		}
	}
	s.next += len(words)
	return true
}

// statements reads up to and including a closing bracket, and returns the values of what it met.
func (s *script) statements(closer string) (values []any) {
	for s.peek(0) != "" && !s.accept(closer) {
		switch {
		case s.accept(",") || s.accept(";"):
		case s.accept(".", ".", "."):
			spread, _ := s.expression().([]any)
			if s.copied += len(spread); s.copied < maxScriptCopies {
				values = append(values, spread...)
			}
		case s.accept("const") || s.accept("let") || s.accept("var"):
			s.declaration()
		default:
			values = append(values, s.expression())
		}
	}
	return values
}

func (s *script) declaration() {
	if next := s.peek(1); next != ":" && next != "=" {
		return
	}
	name := s.take()
	// A type may come before the value.
	for s.peek(0) != "" && s.peek(0) != ";" && s.peek(0) != "=" {
		s.next++
	}
	if s.accept("=") {
		s.variables[name] = s.expression()
	}
}

// expression reads at least one token.
func (s *script) expression() any {
	if s.depth++; s.depth > maxScriptDepth {
		s.depth--
		s.next++
		return nil
	}
	defer func() { s.depth-- }()
	value := s.operand()
	for {
		switch {
		case s.accept("||") || s.accept("?", "?"):
			if other := s.operand(); value == nil {
				value = other
			}
		case s.accept("?"):
			chosen := s.expression()
			s.accept(":")
			if other := s.expression(); value != true {
				chosen = other
			}
			return chosen
		case s.accept("as") || s.accept("satisfies"):
			s.operand()
		case slices.Contains([]string{"==", "!=", "&&", "+", "-", "*", "<", ">"}, s.peek(0)):
			s.next++
			s.accept("=")
			s.operand()
			value = nil
		default:
			return value
		}
	}
}

func (s *script) operand() any {
	negations := 0
	for s.accept("!") {
		negations++
	}
	value := s.postfixed()
	if negations > 0 {
		return (value == true) == (negations%2 == 0)
	}
	return value
}

func (s *script) postfixed() any {
	value := s.primary()
	for {
		switch {
		case s.peek(1) != "." && s.accept(".") || s.accept("?", "."):
			members, _ := value.(object)
			value = members[s.take()]
		case s.accept("("):
			// A wrapper such as defineConfig returns what it is given.
			value = append(s.nested(")"), nil)[0]
		case s.accept("["):
			s.nested("]")
			value = nil
		default:
			return value
		}
	}
}

func (s *script) nested(closer string) []any {
	if s.depth >= maxScriptDepth {
		return nil
	}
	return s.statements(closer)
}

func (s *script) primary() any {
	switch word := s.take(); {
	case word == "":
		return nil
	case word == "{":
		return s.object()
	case word == "[":
		return s.nested("]")
	case word == "(":
		return append(s.nested(")"), nil)[0]
	case word == "true" || word == "false":
		return word == "true"
	case word[0] == '"' || word[0] == '\'':
		return strings.Trim(word, `"'`)
	default:
		if number, err := strconv.ParseFloat(strings.ReplaceAll(word, "_", ""), 64); err == nil && word[0] <= '9' {
			return int64(number)
		}
		return s.variables[word]
	}
}

// object also reads a block of statements, whose members then mean nothing.
func (s *script) object() object {
	members := object{}
	for s.peek(0) != "" && !s.accept("}") {
		switch key := strings.Trim(s.peek(0), `"'`); {
		case s.accept(",") || s.accept(";"):
		case s.accept(".", ".", "."):
			spread, _ := s.expression().(object)
			if s.copied += len(spread); s.copied < maxScriptCopies {
				maps.Copy(members, spread)
			}
		case s.peek(1) == ":":
			s.next += 2
			members[key] = s.expression()
		case s.accept("const") || s.accept("let") || s.accept("var"):
			s.declaration()
		default:
			members[key] = s.expression()
		}
	}
	s.objects = append(s.objects, members)
	return members
}

// member follows keys into a value.
func member[T any](value any, keys ...string) T {
	for _, key := range keys {
		members, _ := value.(object)
		value = members[key]
	}
	typed, _ := value.(T)
	return typed
}

// setting returns the value of a key in the last object that has it.
func (s *script) setting(key string) any {
	for _, members := range slices.Backward(s.objects) {
		if members[key] != nil {
			return members[key]
		}
	}
	return nil
}

// listOf makes a list of a value that may be given alone.
func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
