// Package baseline records accepted findings, and recognises them again after the code has moved.
package baseline

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"solward/analyzers/diag"
	"solward/solc/syntax"
)

// maxCode is the length in bytes past which an entry's code is cut short.
const maxCode = 160

// An Entry identifies one finding without a line number. Equal findings get one entry each.
type Entry struct {
	Rule string `json:"rule"`
	Kind string `json:"kind,omitempty"`
	// Grade is the severity that the rule gave, whatever solward.toml makes of it. An entry from a version 1 file has
	// none, and covers every kind and grade, as it did then.
	Grade diag.Severity `json:"grade,omitempty"`
	// Shown is the severity that was reported. It is not stored, so a baseline outlasts a change of solward.toml.
	Shown diag.Severity `json:"-"`
	// File is absolute in memory, and relative to the baseline on disk.
	File     string `json:"file"`
	Contract string `json:"contract"`
	Function string `json:"function"`
	// Inherited names the dependency's function, for a finding that stands on a base in the inheritance list.
	Inherited string `json:"inherited,omitempty"`
	// Code is for the reviewer. Only Hash is compared.
	Code string `json:"code"`
	Hash string `json:"hash"`
}

// covers reports whether accepting e also accepts a finding at the same place: one of the same kind, and no worse.
func (e Entry) covers(found Entry) bool {
	return e.Grade == "" || e.Kind == found.Kind && e.Inherited == found.Inherited &&
		found.Grade.Compare(e.Grade) <= 0 && (e.Shown == "" || found.Shown.Compare(e.Shown) <= 0)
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
