package uninitializedstorage

import (
	"strings"

	"solward/analyzers/fix"

	"solward/solc"
)

// addMemory puts in memory a local that points at storage only because it was never set.
func addMemory(at fix.Site) [][]fix.Fix {
	variable := unsetPointer(at)
	// Once the pointer is set, writes through it are meant to reach storage, and a copy would lose them.
	if variable == nil || fix.IsReassigned(variable) || variable.Child("typeName") == nil {
		return nil
	}
	afterType := variable.Child("typeName").Span.End
	edit := fix.Insert(afterType, " memory")
	if variable.Location == "storage" {
		keyword := afterType + strings.Index(at.Source.Text[afterType:], "storage")
		edit = fix.Edit{Start: keyword, End: keyword + len("storage"), Text: "memory"}
	}
	return [][]fix.Fix{{fix.New("Declare "+variable.Name+" in memory", edit)}}
}

// unsetPointer returns the first storage pointer with no initial value that the finding's path declares or uses.
func unsetPointer(at fix.Site) *solc.Node {
	for _, step := range at.Path() {
		for node := range fix.EnclosingStatement(step).Walk() {
			if node.Declaration != nil {
				node = node.Declaration
			}
			if node.Role == "declarations" && node.Parent.Child("initialValue") == nil && fix.IsStoragePointer(node) {
				return node
			}
		}
	}
	return nil
}
