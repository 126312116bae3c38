// Package baseline records accepted findings, and recognises them again after the code has moved.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"solward/solc/syntax"
)

// maxCode is the length in bytes past which an entry's code is cut short.
const maxCode = 160

// An Entry identifies one finding without a line number. Equal findings get one entry each.
type Entry struct {
	Rule string `json:"rule"`
	// File is absolute in memory, and relative to the baseline on disk.
	File     string `json:"file"`
	Contract string `json:"contract"`
	Function string `json:"function"`
	// Code is for the reviewer. Only Hash is compared.
	Code string `json:"code"`
	Hash string `json:"hash"`
}

// formatterSpellings maps the words that formatters rewrite to one spelling.
var formatterSpellings = map[string]string{"uint": "uint256", "int": "int256"}

// NewEntry identifies a finding of rule on the given tokens of the file at path.
func NewEntry(rule, path string, file *syntax.File, tokens []syntax.Token) Entry {
	entry := Entry{Rule: rule, File: path}
	if len(tokens) > 0 {
		contract, function := file.At(tokens[0].Start)
		if contract != nil {
			entry.Contract = contract.Name
		}
		if function != nil {
			entry.Function = cmp.Or(function.Name, function.Kind)
		}
	}
	var code strings.Builder
	hash := sha256.New()
	for index, token := range tokens {
		if word := canonical(token, file.Text); word != "" {
			hash.Write([]byte(word + "\x00"))
		}
		if code.Len() < maxCode {
			if index > 0 && token.Start > tokens[index-1].End {
				code.WriteByte(' ')
			}
			code.WriteString(token.In(file.Text))
		}
	}
	entry.Code = strings.ToValidUTF8(code.String()[:min(code.Len(), maxCode)], "")
	entry.Hash = hex.EncodeToString(hash.Sum(nil)[:8])
	return entry
}

// canonical spells a token the same way before and after formatting. It is empty for what formatters add or drop.
func canonical(token syntax.Token, text string) string {
	switch word := token.In(text); {
	case token.Kind == syntax.String:
		return `"` + strings.NewReplacer(`\"`, "", `\'`, "", `"`, "", `'`, "").Replace(word)
	case token.Kind == syntax.Number:
		return strings.ToLower(strings.ReplaceAll(word, "_", ""))
	case token.Kind == syntax.Punctuation && strings.ContainsAny(word, "(){}"):
		return ""
	default:
		return cmp.Or(formatterSpellings[word], word)
	}
}

// Match pairs current findings with accepted entries, one to one. An entry matches in its own file. Once moved says
// that its contract has left that file it matches in any file, preferably in a contract of the same name.
// Match reports which of the current findings are accepted, and returns the entries that are left over.
func Match(accepted, current []Entry, moved func(Entry) bool) (matched []bool, left []Entry) {
	matched, left = make([]bool, len(current)), accepted
	pair := func(eligible func(Entry) bool, keyOf func(Entry) Entry) {
		waiting := map[Entry][]int{}
		for index, entry := range current {
			if !matched[index] {
				waiting[keyOf(entry)] = append(waiting[keyOf(entry)], index)
			}
		}
		var rest []Entry
		for _, entry := range left {
			key := keyOf(entry)
			if queue := waiting[key]; len(queue) > 0 && eligible(entry) {
				matched[queue[0]], waiting[key] = true, queue[1:]
			} else {
				rest = append(rest, entry)
			}
		}
		left = rest
	}
	pair(func(Entry) bool { return true }, func(e Entry) Entry { e.Code = ""; return e })
	pair(moved, func(e Entry) Entry { e.Code, e.File = "", ""; return e })
	pair(moved, func(e Entry) Entry { e.Code, e.File, e.Contract = "", "", ""; return e })
	return matched, left
}
