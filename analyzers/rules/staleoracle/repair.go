package staleoracle

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/fix"
	"solward/solc"
)

// The places of the answer and of its time among the five results of latestRoundData.
const (
	answerAt, timeAt = 1, 3
	roundValues      = 5
)

// heartbeats are the two usual times within which a feed is renewed.
var heartbeats = []struct{ words, code string }{{"an hour", "1 hours"}, {"a day", "1 days"}}

// checkAnswer adds the checks that are missing after a statement that takes a round apart.
func checkAnswer(at fix.Site) [][]fix.Fix {
	statement := at.Node.Enclosing("VariableDeclarationStatement")
	if statement == nil || statement.Role != "statements" {
		return nil
	}
	called := evm.CalledExpression(statement.Child("initialValue"))
	slots, declared := tupleOf(statement)
	if called == nil || called.Name != "latestRoundData" || len(slots) != roundValues || declared[answerAt] == nil {
		return nil
	}
	text, start := at.Source.Text, statement.Span.Start
	end := fix.StatementEnd(statement)
	if fix.OpensLine(text, start) {
		end = fix.WithTrailingComment(text, end)
	}
	checks := func(conditions ...string) fix.Edit {
		return fix.Insert(end, fix.Separator(text, start)+strings.Join(conditions, fix.Separator(text, start)))
	}
	var sign []string
	if answer := declared[answerAt]; !isCompared(answer, at.Function) {
		sign = append(sign, fmt.Sprintf("require(%s > 0, \"bad price\");", answer.Name))
	}
	var alternatives [][]fix.Fix
	var naming []fix.Edit
	time := at.FreshName("updatedAt")
	if declared[timeAt] == nil {
		naming = append(naming, nameSlot(slots[timeAt], "uint256 "+time))
	} else if time = declared[timeAt].Name; len(sign) > 0 {
		alternatives = append(alternatives, []fix.Fix{fix.New("Require a price above zero", checks(sign...))})
	}
	for _, heartbeat := range heartbeats {
		age := fmt.Sprintf("require(block.timestamp <= %s + %s, \"stale price\");", time, heartbeat.code)
		edits := append(slices.Clone(naming), checks(append(slices.Clone(sign), age)...))
		alternatives = append(alternatives, []fix.Fix{fix.New("Refuse an answer older than "+heartbeat.words, edits...)})
	}
	return alternatives
}

// nameSlot declares a variable in an empty place of a tuple, instead of the comment that may name what is left out there.
func nameSlot(slot solc.Span, declaration string) fix.Edit {
	if at := comment.FindStringIndex(slot.Text()); at != nil && strings.HasPrefix(slot.Text()[at[0]:], "/*") {
		return fix.Edit{Start: slot.Start + at[0], End: slot.Start + at[1], Text: declaration}
	}
	if strings.HasSuffix(slot.Text(), " ") || strings.HasSuffix(slot.Text(), "\t") {
		return fix.Insert(slot.End, declaration)
	}
	return fix.Insert(slot.End, " "+declaration)
}

var comment = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)

// tupleOf returns the text between the commas of a declaration's tuple, and the variable in each, if any.
func tupleOf(statement *solc.Node) (slots []solc.Span, declared []*solc.Node) {
	head, _, _ := strings.Cut(comment.ReplaceAllStringFunc(statement.Span.Text(), func(found string) string { return strings.Repeat(" ", len(found)) }), ")")
	if !strings.HasPrefix(head, "(") {
		return nil, nil
	}
	start := statement.Span.Start + 1
	for _, part := range strings.Split(head[1:], ",") {
		slot := solc.Span{Source: statement.Span.Source, Start: start, End: start + len(part)}
		slots, declared, start = append(slots, slot), append(declared, nil), slot.End+1
		for _, variable := range statement.All("declarations") {
			if slot.Contains(variable.Span) {
				declared[len(declared)-1] = variable
			}
		}
	}
	return slots, declared
}

func isCompared(variable, function *solc.Node) bool {
	for node := range function.Walk() {
		if node.Declaration == variable && strings.ContainsAny(node.Parent.Operator, "<>") && node.Parent.Type == "bool" {
			return true
		}
	}
	return false
}
