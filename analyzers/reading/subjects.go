package reading

import (
	"slices"

	"solward/models/intent"
)

// longestExpression bounds how many words of one expression are searched, so that deep nesting costs linear time.
const longestExpression = 2000

// traceTransfers follows the parties and the amount from the standard functions through calls and local variables.
func (r *reader) traceTransfers() {
	standard := map[string][]intent.Subject{
		"transfer":     {intent.Recipient, intent.Amount},
		"transferFrom": {intent.Sender, intent.Recipient, intent.Amount},
	}
	for _, each := range r.functions {
		if subjects := standard[each.Name]; subjects != nil && !each.Internal() {
			r.pass(each, subjects)
		}
	}
}

// pass gives a function's parameters their subjects. The first one that a parameter gets stays, so recursion ends.
func (r *reader) pass(callee *function, arguments []intent.Subject) {
	if len(arguments) != len(callee.Parameters) {
		return
	}
	isNew := false
	for index, subject := range arguments {
		if name := callee.Parameters[index].Name; subject != intent.Nothing && callee.subjects[name] == intent.Nothing {
			callee.subjects[name], isNew = subject, true
		}
	}
	if isNew {
		r.trace(callee)
	}
}

func (r *reader) trace(f *function) {
	for index, word := range f.words {
		if isMember(f.words, index) {
			continue
		}
		f.words[index].Subject = f.subjects[word.Text]
		switch next := textAt(f.words, index+1); {
		case word.Role == intent.Local && next == "=" && f.subjects[word.Text] == intent.Nothing:
			f.subjects[word.Text] = f.subjectOf(f.words[index+2 : f.ends[index]])
			f.words[index].Subject = f.subjects[word.Text]
		case next == "(" && index > 1:
			for _, callee := range r.byName[word.Text] {
				r.pass(callee, f.argumentsAt(index+1))
			}
		}
	}
}

// subjectOf returns what an expression stands for: a name's own subject, or a share if it is worked out from the amount.
func (f *function) subjectOf(expression []intent.Word) intent.Subject {
	for _, word := range expression[:min(len(expression), longestExpression)] {
		switch subject := f.subjects[word.Text]; {
		case len(expression) == 1:
			return subject
		case subject == intent.Amount || subject == intent.Share:
			return intent.Share
		}
	}
	return intent.Nothing
}

func (f *function) argumentsAt(open int) (subjects []intent.Subject) {
	start, end := open+1, f.closers[open]
	for index := start; index <= end && start < end; index = max(index, f.closers[index]) + 1 {
		if index == end || f.words[index].Text == "," {
			subjects, start = append(subjects, f.subjectOf(f.words[start:index])), index+1
		}
	}
	return subjects
}

// pairBrackets gives each opening bracket the position of its partner, and all other words zero.
func pairBrackets(words []intent.Word) []int {
	closers, open := make([]int, len(words)), []int{}
	for index, word := range words {
		switch word.Text {
		case "(", "[", "{":
			open = append(open, index)
		case ")", "]", "}":
			if last := len(open) - 1; last >= 0 {
				closers[open[last]], open = index, open[:last]
			}
		}
	}
	return closers
}

// findEnds gives each word, and the end itself, the position of the next semicolon that is in no deeper bracket.
func findEnds(words []intent.Word, closers []int) []int {
	ends := make([]int, len(words)+1)
	ends[len(words)] = len(words)
	for index, word := range slices.Backward(words) {
		if ends[index] = index; word.Text != ";" {
			ends[index] = ends[max(index, closers[index])+1]
		}
	}
	return ends
}
