package harness

import (
	"cmp"
	"fmt"
	"strings"

	"solward/solc/syntax"
)

// writeCallers is writeKeeper for viaIR, which emits only what is called, and may inline it.
// Each forced function gets a wrapper that calls it. Their text is returned.
func (b *builder) writeCallers(output *Output, at int) (wrappers string) {
	for _, function := range output.Functions() {
		tactic, forced := output.Forced[function]
		if !forced {
			continue
		}
		callee, inner, wrapper := function.Name, b.newName(), b.newName()
		if tactic == ByCopy {
			callee = b.newName()
			output.Source.duplicate(function, callee)
		}
		types, locals, arguments := b.unknownArguments(function)
		text := fmt.Sprintf("%sfunction %s() internal { %s%s(%s); }", types, inner, locals, callee, strings.Join(arguments, ", "))
		output.Source.insert(at, text, &Part{Function: function, Subject: output.Subject})
		wrappers += fmt.Sprintf("function %s() external { %s(); }", wrapper, inner)
		output.Wrapped[wrapper] = function
	}
	return wrappers
}

// unknownArguments declares values for a function's parameters, of any type, of which the optimizer can know nothing.
func (b *builder) unknownArguments(function *syntax.Function) (types, locals string, arguments []string) {
	parameters, arguments := renamed(function.Parameters, "argument")
	for i, parameter := range parameters {
		if parameter.Type[0] == "mapping" {
			// A local mapping must be initialised, and a pointer to a struct need not.
			holder := b.newName()
			types += fmt.Sprintf("struct %s { %s held; } ", holder, strings.Join(parameter.Type, " "))
			parameter.Type, arguments[i] = []string{holder}, parameter.Name+".held"
		}
		alone := []syntax.Parameter{parameter}
		locals += declare(alone) + "; "
		if parameter.Type[0] != "function" {
			value := fmt.Sprintf(":= calldataload(%d)", 4+32*i)
			assignments := cmp.Or(strings.ReplaceAll(pointerAssignments(alone), ":= 0", value), parameter.Name+" "+value)
			locals += fmt.Sprintf("assembly %s{ %s } ", b.memorySafeFlag(), assignments)
		}
	}
	return types, locals, arguments
}
