package harness

import (
	"slices"

	"solward/solc/project"
	"solward/solc/syntax"
)

// The numbers of variables at which a body, and the ABI coder, are likely to be too deep for the 16 reachable slots.
const (
	crowdedStack = 14
	crowdedCoder = 12
)

// crowdedFirst returns a job's files, and first the targets that are likely to be too deep for the stack. Solc
// generates code in the order of the files, imports first, and discards it all at the first failure, so an early one wastes least.
func crowdedFirst(job *project.Job) []*project.File {
	files := job.Files()
	if len(job.Targets) < 2 {
		return files
	}
	wide := wideFunctions(files)
	crowded := job.Only(func(target *project.Target) bool { return isCrowded(target.File.Outline(), wide) }).Targets
	slices.SortStableFunc(crowded, func(a, b *project.Target) int { return len(a.Closure) - len(b.Closure) })
	var first []*project.File
	for _, target := range crowded {
		first = append(first, target.File)
	}
	return append(first, slices.DeleteFunc(files, func(file *project.File) bool { return slices.Contains(first, file) })...)
}

// wideFunctions returns the names of the entry points whose results crowd the coder of a caller.
func wideFunctions(files []*project.File) map[string]bool {
	wide := map[string]bool{}
	for _, file := range files {
		for _, function := range file.Outline().AllFunctions() {
			if !function.Internal() && len(function.Returns) >= crowdedCoder {
				wide[function.Name] = true
			}
		}
	}
	return wide
}

func isCrowded(outline *syntax.File, wide map[string]bool) bool {
	for _, function := range outline.AllFunctions() {
		variables := len(function.Parameters) + len(function.Returns)
		for _, token := range outline.TokensIn(function.Body) {
			if word := token.In(outline.Text); word == "let" {
				variables++
			} else if wide[word] {
				return true
			}
		}
		if function.Implemented() && (variables >= crowdedStack || CrowdsCoder(function)) {
			return true
		}
	}
	return false
}

// CrowdsCoder reports whether a function is an entry point whose parameters are likely to be too many for the ABI coder.
func CrowdsCoder(function *syntax.Function) bool {
	return !function.Internal() && slots(function.Parameters) >= crowdedCoder
}

// slots estimates the stack that parameters take. Most in calldata have a length too.
func slots(parameters []syntax.Parameter) int {
	count := len(parameters)
	for _, parameter := range parameters {
		if parameter.Location == "calldata" {
			count++
		}
	}
	return count
}
