package fix

import (
	"fmt"
	"slices"
	"strings"

	"solward/solc"
)

// moveWrites moves the writes that follow a call in front of it: first only those on the finding's path, then all.
func moveWrites(at site) [][]Fix {
	var variants []Fix
	for call := enclosingStatement(at.node); call != nil; call = enclosingStatement(call.Parent) {
		writes := writesAfter(at, call)
		onPath := slices.DeleteFunc(slices.Clone(writes), func(write *solc.Node) bool {
			return !slices.ContainsFunc(at.related, func(step *solc.Node) bool { return write.Span.Contains(step.Span) })
		})
		for _, chosen := range slices.CompactFunc([][]*solc.Node{onPath, writes}, slices.Equal) {
			if fix, ok := moveBefore(at, call, chosen); ok {
				variants = append(variants, fix)
			}
		}
	}
	return [][]Fix{variants}
}

// writesAfter returns the later statements of the call's block that write to storage and can be moved at all.
func writesAfter(at site, call *solc.Node) []*solc.Node {
	statements := call.Parent.All("statements")
	index := slices.Index(statements, call)
	setEarlier := assigned(at, statements[:index]...)
	var writes []*solc.Node
	for _, statement := range statements[index+1:] {
		does := effectsOf(at.unit, []*solc.Node{statement})
		// A value set before the call and again after it is meant to hold during the call, as a lock is.
		brackets := overlap(assigned(at, statement), setEarlier)
		if does.writesStorage() && !does.external && !does.escapes && !brackets && statement.Kind != "VariableDeclarationStatement" {
			writes = append(writes, statement)
		}
	}
	return writes
}

// assigned returns the storage that the statements write, leaving out the pointers that they only declare.
func assigned(at site, statements ...*solc.Node) []place {
	statements = slices.DeleteFunc(slices.Clone(statements), func(statement *solc.Node) bool {
		return statement.Kind == "VariableDeclarationStatement"
	})
	return slices.DeleteFunc(effectsOf(at.unit, statements).writes, func(written place) bool { return !written.inStorage() })
}

// moveBefore moves the writes in front of the call, if none of them passes a statement that it conflicts with.
func moveBefore(at site, call *solc.Node, writes []*solc.Node) (Fix, bool) {
	if len(writes) == 0 {
		return Fix{}, false
	}
	text := at.source.Text
	gap := separator(text, call.Span.Start)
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
		others := effectsOf(at.unit, passed, saved.uses...)
		if others.escapes || others.conflicts(effectsOf(at.unit, []*solc.Node{write})) {
			return Fix{}, false
		}
		start, end := write.Span.Start, statementEnd(write)
		if gap != " " && opensLine(text, start) {
			start, end = withLeadingComments(text, start), withTrailingComment(text, end)
		}
		front += text[start:end] + gap
		edits = append(edits, Edit{Start: start - len(spaceBefore(text, start)), End: end})
	}
	title := "Move the writes before the call"
	if written := assigned(at, writes...); len(written) == 1 && written[0].variable != nil {
		title = fmt.Sprintf("Move the write to %s before the call", written[0].variable.Name)
	}
	return newFix(title, append([]Edit{insert(withLeadingComments(text, call.Span.Start), front)}, edits...)...), true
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
	edits       []Edit
}

// saveOverwritten handles a call that sends the very number that the write then clears.
func saveOverwritten(at site, call, write *solc.Node) savedValue {
	assignment := write.Child("expression")
	target := assignment.Child("leftHandSide")
	if target == nil {
		target = assignment.Child("subExpression")
	}
	if target == nil || !strings.HasPrefix(target.Type, "uint") || strings.Contains(target.Type, "[") {
		return savedValue{}
	}
	var saved savedValue
	name := at.freshName("amount")
	for node := range call.Walk() {
		if node.Kind != target.Kind || node.Span.Text() != target.Span.Text() {
			continue
		}
		saved.uses = append(saved.uses, node)
		saved.edits = append(saved.edits, replace(node, name))
	}
	// The copy is the same number only if the call's statement changes nothing that the target is made of.
	reads := effectsOf(at.unit, []*solc.Node{target})
	if len(saved.uses) == 0 || len(reads.reached) > 0 || overlap(effectsOf(at.unit, []*solc.Node{call}).writes, reads.reads) {
		return savedValue{}
	}
	saved.declaration = fmt.Sprintf("%s %s = %s;", target.Type, name, target.Span.Text())
	return saved
}
