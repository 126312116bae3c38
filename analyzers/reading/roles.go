package reading

import (
	"slices"
	"strings"

	"solward/models/intent"
)

func textAt(words []intent.Word, index int) string {
	if index < 0 || index >= len(words) {
		return ""
	}
	return words[index].Text
}

// isMember reports whether a name belongs to something other than this contract.
func isMember(words []intent.Word, index int) bool {
	return textAt(words, index-1) == "." && textAt(words, index-2) != "super" && textAt(words, index-2) != "this"
}

func isNumberType(word string) bool {
	return strings.Trim(word, "0123456789") == "uint" || strings.Trim(word, "0123456789") == "int"
}

func stateRole(declaration []intent.Word) intent.Role {
	first := textAt(declaration, 0)
	if first == "mapping" {
		switch value := textAt(declaration, slices.Index(declaration, intent.Word{Text: "=>"})+1); {
		case value == "bool":
			return intent.MapToFlag
		case isNumberType(value):
			return intent.MapToNumber
		default:
			return intent.MapToMap
		}
	}
	switch {
	case textAt(declaration, 1) == "[":
		return intent.StateOther
	case first == "bool":
		return intent.StateFlag
	case isNumberType(first):
		return intent.StateNumber
	case first == "address":
		return intent.StateAddress
	}
	return intent.StateOther
}

func declaresNext(word string) bool {
	return word == "address" || word == "bool" || word == "memory" || word == "storage" || isNumberType(word)
}

func (r *reader) assignRoles(f *function) {
	locals := map[string]intent.Role{}
	for index, parameter := range f.Parameters {
		locals[parameter.Name] = intent.FirstParameter + intent.Role(min(index, 3))
	}
	for index, word := range f.words {
		if isMember(f.words, index) {
			continue
		}
		if locals[word.Text] == intent.Plain && declaresNext(textAt(f.words, index-1)) && isName(word.Text) {
			locals[word.Text] = intent.Local
		}
		switch callees := r.byName[word.Text]; {
		case locals[word.Text] != intent.Plain:
			f.words[index].Role = locals[word.Text]
		case r.variables[word.Text] != nil:
			f.words[index].Role = r.variables[word.Text].Role
		case len(callees) > 0 && callees[0].Kind == "modifier":
			f.words[index].Role = intent.Modifier
		case len(callees) > 0:
			f.words[index].Role = intent.Callee
		}
	}
}

func isName(word string) bool {
	return word != "payable" && (word[0] >= 'A' && word[0] <= 'Z' || word[0] >= 'a' && word[0] <= 'z' || word[0] == '_')
}

func readUse(reach intent.Reach) (use intent.Use) {
	if reach&intent.FromTransfer != 0 {
		use |= intent.ReadOnTransfer
	}
	if reach&intent.FromBalanceOf != 0 {
		use |= intent.ReadByBalanceOf
	}
	if reach&intent.FromTotalSupply != 0 {
		use |= intent.ReadByTotalSupply
	}
	return use
}

func (r *reader) noteUses(f *function) {
	for index, word := range f.words {
		if word.Role < intent.StateFlag {
			continue
		}
		variable := r.variables[word.Text]
		if !isAssigned(f.words, index) {
			variable.Use |= readUse(f.reach)
			continue
		}
		if f.reach&intent.FromTransfer != 0 {
			variable.Use |= intent.WrittenOnTransfer
		}
		if f.reach&intent.FromOther != 0 {
			variable.Use |= intent.WrittenElsewhere
		}
	}
}

// isAssigned looks past the indices and members that follow a name for an operator that changes it.
func isAssigned(words []intent.Word, index int) bool {
	if before := textAt(words, index-1); before == "delete" || before == "++" || before == "--" {
		return true
	}
	for depth, next := 0, index+1; next < len(words); next++ {
		switch word := words[next].Text; {
		case word == "[":
			depth++
		case word == "]" && depth > 0:
			depth--
		case depth > 0 || word == ".":
		case words[next-1].Text != "." || word == "push" || word == "pop":
			return slices.Contains([]string{"=", "+=", "-=", "*=", "/=", "|=", "&=", "++", "--", "push", "pop"}, word)
		}
	}
	return false
}
