package reading

import (
	"slices"

	"solward/models/intent"
)

// markScopes notes which words stand in a condition or a check, and whom the if statements around them single out.
// A window of a long function does not reach back to those statements.
func (f *function) markScopes() {
	for index, word := range f.words {
		isCheck := word.Text == "require" || word.Text == "assert"
		if !isCheck && word.Text != "if" || textAt(f.words, index+1) != "(" || f.closers[index+1] == 0 {
			continue
		}
		body := f.closers[index+1] + 1
		if isCheck {
			f.mark(index, body, intent.InCheck)
			continue
		}
		end := f.closers[min(body, len(f.words)-1)]
		if textAt(f.words, body) != "{" {
			end = f.ends[body]
		}
		scope, first := intent.InCondition, textAt(f.words, body)
		if first == "{" {
			first = textAt(f.words, body+1)
		}
		if first == "revert" || first == "require" {
			scope |= intent.BeforeCheck
		}
		f.mark(index, body, scope)
		f.mark(body, end, f.singledOut(index+2, body-1))
	}
}

func (f *function) mark(from, to int, scope intent.Scope) {
	// Statements nest, so where the first word has the scope already, all have.
	if from >= to || f.words[from].Scope&scope == scope {
		return
	}
	for index := from; index < to; index++ {
		f.words[index].Scope |= scope
	}
}

// singledOut reads a condition for a party that is compared with an address or looked up in a list.
func (f *function) singledOut(from, to int) (scope intent.Scope) {
	for index := from; index < min(to, from+longestExpression); index++ {
		before, after := textAt(f.words, index-1), textAt(f.words, index+1)
		isListed := before == "[" && textAt(f.words, index-3) != "!" && textAt(f.words, index+2) != "=="
		isUnlike := after == "!=" && index+2 < to && f.words[index+2].Role >= intent.StateFlag
		switch subject := f.words[index].Subject; {
		case subject == intent.Recipient && (isListed || before == "==" || after == "=="):
			scope |= intent.ForRecipient
		case subject == intent.Sender && (isListed || before == "==" || after == "=="):
			scope |= intent.ForSender
		case subject == intent.Sender && isUnlike:
			scope |= intent.ExceptSender
		}
	}
	return scope
}

// noteDuties notes what the checks and sums of a transfer do with each state variable, and whether a caller picks its value.
func (r *reader) noteDuties(f *function) {
	isAmount := func(word intent.Word) bool { return word.Subject == intent.Amount || word.Subject == intent.Share }
	isArgument := func(word intent.Word) bool { return word.Role >= intent.FirstParameter && word.Role <= intent.Local }
	for start, end := 0, 0; start < len(f.words); start = end + 1 {
		for end = start; end < len(f.words) && !endsClause(f.words[end].Text); {
			end++
		}
		clause := f.words[start:end]
		meetsAmount, takesArgument := slices.ContainsFunc(clause, isAmount), slices.ContainsFunc(clause, isArgument)
		for index := start; index < end; index++ {
			if word := f.words[index]; word.Role >= intent.StateFlag {
				r.variables[word.Text].Duty |= dutyOf(word, f.reach, isAssigned(f.words, index), meetsAmount, takesArgument)
			}
		}
	}
}

func endsClause(word string) bool {
	return word == ";" || word == "{" || word == "}" || word == "&&" || word == "||"
}

func dutyOf(word intent.Word, reach intent.Reach, isAssigned, meetsAmount, takesArgument bool) (duty intent.Duty) {
	switch onTransfer := reach&intent.FromTransfer != 0; {
	case !onTransfer && isAssigned && takesArgument:
		return intent.SetAtWill
	case !onTransfer && isAssigned:
		return intent.SetToPreset
	case !onTransfer || isAssigned:
		return 0
	}
	if meetsAmount {
		duty |= intent.MeetsAmount
	}
	switch isSale := word.Scope&(intent.ForRecipient|intent.ExceptSender) != 0 && word.Scope&intent.ForSender == 0; {
	case word.Scope&(intent.InCheck|intent.BeforeCheck) == 0:
	case isSale:
		duty |= intent.ChecksSales
	default:
		duty |= intent.ChecksOthers
	}
	return duty
}
