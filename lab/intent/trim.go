package intent

import (
	"regexp"
	"strings"

	"solward/solc/syntax"
)

var pragma = regexp.MustCompile(`pragma\s+solidity\s*=?\s*(0\.\d+\.\d+)\s*;`)

// trim cheapens the compilation of a token and changes none of its code. It blanks the comments, and the functions of
// interfaces and libraries and the internal ones that nothing names. Every offset stays as it is.
func trim(files map[string]string) map[string]string {
	texts, mentions := map[string][]byte{}, map[string]int{}
	outlines := map[string]*syntax.File{}
	for path, text := range files {
		outlines[path], texts[path] = syntax.Parse(text), []byte(strings.Repeat(" ", len(text)))
		for _, token := range outlines[path].Tokens {
			copy(texts[path][token.Start:], token.In(text))
			mentions[token.In(text)]++
		}
		for contract, function := range outlines[path].AllFunctions() {
			if contract != nil && contract.Kind == "library" {
				// A library's overloads do not need each other.
				mentions[function.Name]--
			}
		}
	}
	removed := map[*syntax.Function]bool{}
	for before := -1; before < len(removed); {
		before = len(removed)
		for path, outline := range outlines {
			for contract, function := range outline.AllFunctions() {
				isOptional := contract != nil && function.Kind == "function" && (contract.Kind != "contract" || function.Internal())
				if !isOptional || removed[function] || mentions[function.Name] > ownMentions(contract) {
					continue
				}
				removed[function] = true
				for _, token := range outline.TokensIn(function.Body) {
					mentions[token.In(outline.Text)]--
				}
				copy(texts[path][function.Start:], strings.Repeat(" ", function.End-function.Start))
			}
		}
	}
	trimmed := map[string]string{}
	for path, text := range texts {
		trimmed[path] = string(text)
	}
	return trimmed
}

func ownMentions(contract *syntax.Contract) int {
	if contract.Kind == "library" {
		return 0
	}
	return 1
}

// relax lets a whole release series share one warm compiler, which also keeps every offset.
func relax(files map[string]string) map[string]string {
	relaxed := map[string]string{}
	for path, text := range files {
		relaxed[path] = pragma.ReplaceAllStringFunc(text, func(exact string) string {
			loose := pragma.ReplaceAllString(exact, "pragma solidity^$1;")
			return loose + strings.Repeat(" ", max(0, len(exact)-len(loose)))
		})
	}
	return relaxed
}
