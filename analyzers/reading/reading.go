// Package reading prepares a contract's source for the intent models. It needs no compiler,
// so training reads thousands of contracts with the code that the product uses.
package reading

import (
	"slices"
	"strings"

	"solward/models/intent"
	"solward/solc/syntax"
)

// A Part is a contract or one of its bases.
type Part struct {
	File     *syntax.File
	Contract *syntax.Contract
}

// A Place says where a function of a Reading stands.
type Place struct {
	// Part indexes the parts that were read.
	Part int
	*syntax.Function
}

// A Reading is the code that a deployed contract can run: its own and inherited functions and modifiers,
// less constructors and whatever no entry point names.
type Reading struct {
	Functions []intent.Function
	Places    []Place
}

type function struct {
	Place
	words   []intent.Word
	reach   intent.Reach
	reached bool
	// closers pairs the brackets among the words, and ends finds their statements' ends.
	closers, ends []int
	// subjects says what the local names stand for in a transfer.
	subjects map[string]intent.Subject
}

type reader struct {
	functions []*function
	byName    map[string][]*function
	variables map[string]*intent.Word
}

// Read reads a contract from its parts, the most basic first.
func Read(parts []Part) Reading {
	r := reader{byName: map[string][]*function{}, variables: map[string]*intent.Word{}}
	for index, part := range parts {
		r.declare(index, part)
	}
	for _, each := range r.functions {
		if !each.Internal() && each.Kind != "modifier" {
			r.spread(each, entryReach(each.Function))
		}
	}
	r.functions = slices.DeleteFunc(r.functions, func(each *function) bool { return !each.reached })
	for _, each := range r.functions {
		r.assignRoles(each)
		r.noteUses(each)
	}
	r.traceTransfers()
	for _, each := range r.functions {
		each.markScopes()
		r.noteDuties(each)
	}
	var reading Reading
	for _, each := range r.functions {
		for index, word := range each.words {
			if word.Role >= intent.StateFlag {
				each.words[index].Use, each.words[index].Duty = r.variables[word.Text].Use, r.variables[word.Text].Duty
			}
		}
		reading.Functions = append(reading.Functions, intent.Function{Words: each.words, Reach: each.reach})
		reading.Places = append(reading.Places, each.Place)
	}
	return reading
}

func (r *reader) declare(index int, part Part) {
	for _, declaration := range part.Contract.Others {
		switch declaration.Keyword {
		case "struct", "enum", "event", "error", "type", "using":
			continue
		}
		variable := &intent.Word{Role: stateRole(wordsIn(part.File, declaration.Range))}
		if declaration.Public {
			variable.Use = readUse(reachOfName(declaration.Name))
		}
		r.variables[declaration.Name] = variable
	}
	for _, declared := range part.Contract.Functions {
		if declared.Implemented() && declared.Kind != "constructor" {
			each := &function{Place: Place{index, declared}, words: wordsIn(part.File, declared.Range), subjects: map[string]intent.Subject{}}
			each.closers = pairBrackets(each.words)
			each.ends = findEnds(each.words, each.closers)
			r.functions = append(r.functions, each)
			r.byName[declared.Name] = append(r.byName[declared.Name], each)
		}
	}
}

// wordsIn blanks strings and hexadecimal numbers: a message is as easy to fake as a comment, and an address says nothing.
func wordsIn(file *syntax.File, extent syntax.Range) []intent.Word {
	tokens := file.TokensIn(extent)
	words := make([]intent.Word, len(tokens))
	for index, token := range tokens {
		text := token.In(file.Text)
		if token.Kind == syntax.String {
			text = `""`
		} else if strings.HasPrefix(text, "0x") {
			text = "0x"
		}
		words[index].Text = text
	}
	return words
}

func reachOfName(name string) intent.Reach {
	switch name {
	case "transfer", "transferFrom":
		return intent.FromTransfer
	case "balanceOf":
		return intent.FromBalanceOf
	case "totalSupply":
		return intent.FromTotalSupply
	}
	return 0
}

func entryReach(entry *syntax.Function) intent.Reach {
	if reach := reachOfName(entry.Name); reach != 0 || entry.Mutability != "" && entry.Mutability != "payable" {
		return reach
	}
	return intent.FromOther
}

// spread follows calls by name, so it reaches every overload and override.
func (r *reader) spread(from *function, reach intent.Reach) {
	if from.reached && from.reach&reach == reach {
		return
	}
	from.reached = true
	from.reach |= reach
	for index, word := range from.words {
		if !isMember(from.words, index) {
			for _, callee := range r.byName[word.Text] {
				r.spread(callee, reach)
			}
		}
	}
}

// Find returns the parts of the named contract, or of the likeliest token if the name is not there.
// It resolves bases by name alone, for source that has not been compiled.
func Find(files []*syntax.File, name string) []Part {
	byName, secondary := map[string]Part{}, map[string]bool{}
	var all []Part
	for _, file := range files {
		for _, contract := range file.Contracts {
			if contract.Kind == "contract" {
				byName[contract.Name] = Part{file, contract}
				all = append(all, Part{file, contract})
			}
			for _, base := range contract.Bases {
				secondary[base.Name] = true
			}
		}
	}
	if named, known := byName[name]; known {
		return lineage(named, byName, map[string]bool{})
	}
	var best []Part
	for _, part := range all {
		if parts := lineage(part, byName, map[string]bool{}); !secondary[part.Contract.Name] && tokenRank(parts) >= tokenRank(best) {
			best = parts
		}
	}
	return best
}

func lineage(part Part, byName map[string]Part, seen map[string]bool) (parts []Part) {
	seen[part.Contract.Name] = true
	for _, base := range part.Contract.Bases {
		if inherited, known := byName[base.Name]; known && !seen[base.Name] {
			parts = append(parts, lineage(inherited, byName, seen)...)
		}
	}
	return append(parts, part)
}

// tokenRank prefers a contract that can transfer, then the one with the most code on the way of a transfer.
func tokenRank(parts []Part) (rank int) {
	for _, each := range Read(parts).Functions {
		if rank += len(each.Words); each.Reach&intent.FromTransfer != 0 {
			rank += 1000 * len(each.Words)
		}
	}
	return rank
}
