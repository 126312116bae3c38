package fix

import (
	"strings"

	"solward/solc"
)

// addMemory puts in memory a local that points at storage only because it was never set.
func addMemory(at site) [][]Fix {
	variable := unsetPointer(at)
	// Once the pointer is set, writes through it are meant to reach storage, and a copy would lose them.
	if variable == nil || isReassigned(variable) || variable.Child("typeName") == nil {
		return nil
	}
	afterType := variable.Child("typeName").Span.End
	edit := insert(afterType, " memory")
	if variable.Location == "storage" {
		keyword := afterType + strings.Index(at.source.Text[afterType:], "storage")
		edit = Edit{Start: keyword, End: keyword + len("storage"), Text: "memory"}
	}
	return [][]Fix{{newFix("Declare "+variable.Name+" in memory", edit)}}
}

// unsetPointer returns the first storage pointer with no initial value that the finding's path declares or uses.
func unsetPointer(at site) *solc.Node {
	for _, step := range at.path() {
		for node := range enclosingStatement(step).Walk() {
			if node.Declaration != nil {
				node = node.Declaration
			}
			if node.Role == "declarations" && node.Parent.Child("initialValue") == nil && isStoragePointer(node) {
				return node
			}
		}
	}
	return nil
}
