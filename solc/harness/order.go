package harness

import (
	"slices"

	"solward/solc/project"
)

// crowdedStack is the number of variables at which a function is likely to be too deep for the 16 reachable slots.
const crowdedStack = 14

// crowdedFirst moves to the front the targets that are likely to be too deep for the stack. Solc generates
// code in the order of the files and discards it all at the first failure, so an early one wastes least.
func crowdedFirst(files []*project.File, isTarget map[*project.File]bool) []*project.File {
	var crowded, others []*project.File
	for _, file := range files {
		if isTarget[file] && len(isTarget) > 1 && isCrowded(file) {
			crowded = append(crowded, file)
		} else {
			others = append(others, file)
		}
	}
	return slices.Concat(crowded, others)
}

func isCrowded(file *project.File) bool {
	for _, function := range file.Outline().AllFunctions() {
		variables := len(function.Parameters) + len(function.Returns)
		for _, token := range file.Outline().TokensIn(function.Body) {
			if token.In(file.Text) == "let" {
				variables++
			}
		}
		if function.Implemented() && variables >= crowdedStack {
			return true
		}
	}
	return false
}
