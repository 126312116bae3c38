package reentrancy

import (
	"fmt"
	"slices"
	"strings"

	"solward/analyzers/fix"

	"solward/solc"
)

// moveWrites moves the writes that follow a call in front of it: first only those on the finding's path, then all.
func moveWrites(at fix.Site) [][]fix.Fix {
	var variants []fix.Fix
	for call := fix.EnclosingStatement(at.Node); call != nil; call = fix.EnclosingStatement(call.Parent) {
		writes := writesAfter(at, call)
		onPath := slices.DeleteFunc(slices.Clone(writes), func(write *solc.Node) bool {
			return !slices.ContainsFunc(at.Related, func(step *solc.Node) bool { return write.Span.Contains(step.Span) })
		})
		for _, chosen := range slices.CompactFunc([][]*solc.Node{onPath, writes}, slices.Equal) {
			if moved, ok := moveBefore(at, call, chosen); ok {
				variants = append(variants, moved)
			}
		}
	}
	return [][]fix.Fix{variants}
}

// writesAfter returns the later statements of the call's block that write to storage and can be moved at all.
func writesAfter(at fix.Site, call *solc.Node) []*solc.Node {
	statements := call.Parent.All("statements")
	index := slices.Index(statements, call)
	setEarlier := fix.Assigned(at, statements[:index]...)
	var writes []*solc.Node
	for _, statement := range statements[index+1:] {
		does := fix.EffectsOf(at.Unit, []*solc.Node{statement})
		// A value set before the call and again after it is meant to hold during the call, as a lock is.
		brackets := fix.Overlap(fix.Assigned(at, statement), setEarlier)
		if does.WritesStorage() && !does.External && !does.Escapes && !brackets && statement.Kind != "VariableDeclarationStatement" {
			writes = append(writes, statement)
		}
	}
	return writes
}

// moveBefore moves the writes in front of the call, if none of them passes a statement that it conflicts with.
func moveBefore(at fix.Site, call *solc.Node, writes []*solc.Node) (fix.Fix, bool) {
	if len(writes) == 0 {
		return fix.Fix{}, false
	}
	text := at.Source.Text
	gap := fix.Separator(text, call.Span.Start)
	saved := saveOverwritten(at, call, writes[0])
	front, edits := saved.declaration, saved.edits
	if front != "" {
		front += gap
	}
	statements := call.Parent.All("statements")
	for _, write := range writes {
		index := slices.Index(statements, write)
		passed := slices.DeleteFunc(slices.Clone(statements[slices.Index(statements, call):index]),
			func(statement *solc.Node) bool { return slices.Contains(writes, statement) })
		others := fix.EffectsOf(at.Unit, passed, saved.uses...)
		if others.Escapes || others.Conflicts(fix.EffectsOf(at.Unit, []*solc.Node{write})) {
			return fix.Fix{}, false
		}
		start, end := write.Span.Start, fix.StatementEnd(write)
		if gap != " " && fix.OpensLine(text, start) {
			start, end = fix.WithLeadingComments(text, start), fix.WithTrailingComment(text, end)
		}
		front += text[start:end] + gap
		edits = append(edits, fix.Edit{Start: start - len(spaceBefore(text, start)), End: end})
	}
	title := "Move the writes before the call"
	if written := fix.Assigned(at, writes...); len(written) == 1 && written[0].Variable != nil {
		title = fmt.Sprintf("Move the write to %s before the call", written[0].Variable.Name)
	}
	return fix.New(title, append([]fix.Edit{fix.Insert(fix.WithLeadingComments(text, call.Span.Start), front)}, edits...)...), true
}

// spaceBefore returns the white space that goes with the statement at the offset when it is taken out.
func spaceBefore(text string, offset int) string {
	before := text[:offset]
	return before[len(strings.TrimRight(before, " \t\r\n")):]
}

// A savedValue is a local that keeps the old value of a written place, for the call to use in its stead.
type savedValue struct {
	declaration string
	uses        []*solc.Node
	edits       []fix.Edit
}

// saveOverwritten handles a call that sends the very number that the write then clears.
func saveOverwritten(at fix.Site, call, write *solc.Node) savedValue {
	assignment := write.Child("expression")
	target := assignment.Child("leftHandSide")
	if target == nil {
		target = assignment.Child("subExpression")
	}
	if target == nil || !strings.HasPrefix(target.Type, "uint") || strings.Contains(target.Type, "[") {
		return savedValue{}
	}
	var saved savedValue
	name := at.FreshName("amount")
	for node := range call.Walk() {
		if node.Kind != target.Kind || node.Span.Text() != target.Span.Text() {
			continue
		}
		saved.uses = append(saved.uses, node)
		saved.edits = append(saved.edits, fix.Replace(node, name))
	}
	// The copy is the same number only if the call's statement changes nothing that the target is made of.
	reads := fix.EffectsOf(at.Unit, []*solc.Node{target})
	if len(saved.uses) == 0 || len(reads.Reached) > 0 || fix.Overlap(fix.EffectsOf(at.Unit, []*solc.Node{call}).Writes, reads.Reads) {
		return savedValue{}
	}
	saved.declaration = fmt.Sprintf("%s %s = %s;", target.Type, name, target.Span.Text())
	return saved
}
