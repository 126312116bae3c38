package harmless

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"solward/analyzers/facts"
	"solward/solc"
)

var refactorings = []Edit{
	{Name: "move each body into a helper", since: "0.6.9", splices: eachEntryPoint(intoHelper)},
	{Name: "move the first check into a modifier", splices: eachEntryPoint(intoModifier)},
	{Name: "return early", splices: eachEntryPoint(returnEarly)},
	{Name: "run each body in a loop of one round", since: "0.5.0", splices: eachEntryPoint(intoLoop)},
	{Name: "keep the caller in a variable", since: "0.8.0", splices: eachEntryPoint(cacheCaller)},
	{Name: "revert in an if statement", splices: eachNode(intoIf)},
	{Name: "spell compound assignments out", splices: eachNode(spellOut)},
	{Name: "swap the sides of comparisons", splices: eachNode(swapSides)},
	{Name: "check in a library", splices: checkInLibrary},
	{Name: "get the caller in assembly", since: "0.8.0", splices: callerInAssembly},
	{Name: "keep the state in a struct", since: "0.6.0", affects: append([]string{"uninitialized-storage"}, onDeclarations...), splices: eachContract(intoStruct(false))},
	{Name: "keep the state in a namespace", since: "0.8.0", affects: onDeclarations, splices: eachContract(intoStruct(true))},
	{Name: "use another compiler", since: "0.8.0", splices: pinCompiler},
}

// onDeclarations are the rules that judge declared state variables, of which a struct's members are none.
var onDeclarations = []string{"unsafe-upgrade", "unset-state"}

func eachContract(edit func(*solc.Node) []splice) func(*solc.Source) []splice {
	return func(source *solc.Source) (splices []splice) {
		for _, contract := range contracts(source) {
			splices = append(splices, edit(contract)...)
		}
		return splices
	}
}

func eachEntryPoint(edit func(*solc.Node) []splice) func(*solc.Source) []splice {
	return eachContract(func(contract *solc.Node) (splices []splice) {
		for _, function := range entryPoints(contract) {
			splices = append(splices, edit(function)...)
		}
		return splices
	})
}

func eachNode(edit func(*solc.Node) (text string)) func(*solc.Source) []splice {
	return func(source *solc.Source) (splices []splice) {
		for node := range source.AST.Walk() {
			if text := edit(node); text != "" {
				splices = append(splices, splice{node.Span, text})
			}
		}
		return splices
	}
}

func partOf(function *solc.Node, part string) string {
	return fmt.Sprint(function.Name, mark, part, function.Parent.Name, function.Span.Start)
}

func intoHelper(function *solc.Node) []splice {
	var names []string
	for _, parameter := range function.Child("parameters").Children {
		names = append(names, parameter.Name)
	}
	if slices.Contains(names, "") {
		return nil
	}
	body, name := function.Child("body"), partOf(function, "body")
	call, returns := name+"("+strings.Join(names, ", ")+");", ""
	if results := function.Child("returnParameters"); len(results.Children) > 0 {
		call, returns = "return "+call, "returns "+results.Span.Text()
	}
	return []splice{at(body.Span.Source, body.Span.Start, fmt.Sprintf("{ %s } function %s%s private %s ", call, name, function.Child("parameters").Span.Text(), returns))}
}

func intoModifier(function *solc.Node) []splice {
	first := function.Child("body").Children[0]
	isLocal := func(node *solc.Node) bool { return node.Declaration.Enclosing("FunctionDefinition") == function }
	if condition(first) == nil || len(find(first, isLocal)) > 0 {
		return nil
	}
	last, name := function.Child("parameters"), partOf(function, "check")
	for _, modifier := range function.All("modifiers") {
		last = modifier
	}
	return []splice{after(last, " "+name), {first.Span, "true"}, after(function, fmt.Sprintf(" modifier %s() { %s; _; }", name, first.Span.Text()))}
}

func returnEarly(function *solc.Node) []splice {
	body := function.Child("body")
	if len(function.Child("returnParameters").Children) > 0 {
		return nil
	}
	splices := []splice{afterFirst(body, " if (block.number == 0) return;")}
	if last := body.Children[len(body.Children)-1]; last.Kind == "IfStatement" && last.Child("falseBody") == nil {
		head := last.Span
		head.End = last.Child("trueBody").Span.Start
		splices = append(splices, splice{head, "if (!(" + last.Child("condition").Span.Text() + ")) return; "})
	}
	return splices
}

func intoLoop(function *solc.Node) []splice {
	body := function.Child("body")
	return []splice{afterFirst(body, " do {"), beforeLast(body, "} while (false); ")}
}

func cacheCaller(function *solc.Node) (splices []splice) {
	for _, node := range find(function.Child("body"), facts.NamesCaller) {
		splices = append(splices, splice{node.Span, "who" + mark})
	}
	return append(splices, afterFirst(function.Child("body"), " address who"+mark+" = msg.sender;"))
}

func intoIf(statement *solc.Node) string {
	if test := condition(statement); test != nil && statement.Parent.Kind == "Block" {
		return "if (!(" + test.Span.Text() + ")) revert()"
	}
	return ""
}

func hasEffect(node *solc.Node) bool {
	return len(find(node, func(part *solc.Node) bool {
		return part.Variant == "functionCall" || part.Kind == "Assignment" || part.Operator == "++" || part.Operator == "--"
	})) > 0
}

func spellOut(node *solc.Node) string {
	if node.Kind != "Assignment" || node.Operator == "=" || hasEffect(node.Child("leftHandSide")) {
		return ""
	}
	left := node.Child("leftHandSide").Span.Text()
	return fmt.Sprintf("%s = %s %s (%s)", left, left, strings.TrimSuffix(node.Operator, "="), node.Child("rightHandSide").Span.Text())
}

var mirrored = map[string]string{"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}

func swapSides(node *solc.Node) string {
	if node.Kind != "BinaryOperation" || mirrored[node.Operator] == "" || hasEffect(node) {
		return ""
	}
	return node.Child("rightExpression").Span.Text() + " " + mirrored[node.Operator] + " " + node.Child("leftExpression").Span.Text()
}

func checkInLibrary(source *solc.Source) []splice {
	library := uniqueTo(source, "Checks")
	splices := eachNode(func(node *solc.Node) string {
		if test := condition(node); test != nil {
			return library + ".that(" + test.Span.Text() + ")"
		}
		return ""
	})(source)
	return append(splices, atEnd(source, "library "+library+" { function that(bool holds) internal pure { require(holds); } }"))
}

func callerInAssembly(source *solc.Source) (splices []splice) {
	name := uniqueTo(source, "sender")
	for _, node := range find(source.AST, facts.NamesCaller) {
		splices = append(splices, splice{node.Span, name + "()"})
	}
	return append(splices, atEnd(source, "function "+name+"() view returns (address who) { assembly { who := caller() } }"))
}

// intoStruct moves the variables that have neither a getter nor a first value.
func intoStruct(isNamespaced bool) func(*solc.Node) []splice {
	return func(contract *solc.Node) (splices []splice) {
		kind, holder := "State"+mark+contract.Name, "state"+mark+contract.Name
		declaration := kind + " " + holder + ";"
		if isNamespaced {
			declaration = fmt.Sprintf(`function %s() internal pure returns (%s storage s) { bytes32 at = keccak256("%s"); assembly { s.slot := at } }`, holder, kind, kind)
			holder += "()"
		}
		var members string
		for _, variable := range contract.Children {
			isPlain := variable.Kind == "VariableDeclaration" && variable.Mutability == "mutable" && variable.Child("value") == nil && variable.Location != "transient"
			if !isPlain || variable.Visibility == "public" {
				continue
			}
			members += variable.Child("typeName").Span.Text() + " " + variable.Name + "; "
			splices = append(splices, splice{variable.Span, "event " + variable.Name + mark + contract.Name + "()"})
			for _, use := range find(contract.Span.Source.AST, func(node *solc.Node) bool { return node.Kind == "Identifier" && node.Declaration == variable }) {
				splices = append(splices, splice{use.Span, holder + "." + variable.Name})
			}
		}
		if members == "" {
			return nil
		}
		return append(splices, beforeLast(contract, fmt.Sprintf("struct %s { %s} %s\n", kind, members, declaration)))
	}
}

var openPragma = regexp.MustCompile(`pragma solidity \^0\.8\.(1?\d|2[0-4]);`)

func pinCompiler(source *solc.Source) []splice {
	if found := openPragma.FindStringIndex(source.Text); found != nil {
		return []splice{{solc.Span{Source: source, Start: found[0], End: found[1]}, "pragma solidity 0.8.24;"}}
	}
	return nil
}
