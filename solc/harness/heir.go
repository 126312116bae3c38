package harness

import (
	"fmt"
	"slices"
	"strings"

	"solward/solc/project"
	"solward/solc/syntax"
)

// gaps are what an heir must supply before solc compiles it.
type gaps struct {
	functions []inherited
	// constructors holds the contracts whose constructors lack arguments.
	constructors []Subject
}

type inherited struct {
	owner    Subject
	function *syntax.Function
}

func (b *builder) gapsOf(subject Subject) gaps {
	var missing gaps
	if !b.Complete[subject] {
		missing.functions = b.unimplemented(b.lineage(subject))
	}
	supplied := map[Subject]bool{}
	for _, owner := range b.lineage(subject) {
		invocations := owner.Contract.Bases
		if constructor := owner.Contract.Constructor(); constructor != nil {
			invocations = slices.Concat(invocations, constructor.Invocations)
			if len(constructor.Parameters) > 0 {
				missing.constructors = append(missing.constructors, owner)
			}
		}
		for _, invocation := range invocations {
			if invocation.HasArguments {
				supplied[b.contractNamed(owner.File, invocation.Name)] = true
			}
		}
	}
	missing.constructors = slices.DeleteFunc(missing.constructors, func(owner Subject) bool { return supplied[owner] })
	return missing
}

// unimplemented returns the functions and modifiers that some of the contracts declare and none implements, each once.
func (b *builder) unimplemented(owners []Subject) []inherited {
	var open []inherited
	getters, declared := map[string]bool{}, map[string]bool{}
	for _, owner := range owners {
		for _, other := range owner.Contract.Others {
			getters[other.Name] = getters[other.Name] || other.Public
		}
		for _, function := range b.present(owner) {
			if !function.Implemented() && function.Kind != "constructor" {
				open, declared[function.Name] = append(open, inherited{owner, function}), true
			}
		}
	}
	// Only a name that some declaration leaves open is worth a signature.
	filled := map[string][]string{}
	for _, owner := range owners {
		for _, function := range b.present(owner) {
			if function.Implemented() && declared[function.Name] {
				filled[function.Name] = append(filled[function.Name], b.signature(owner.File, function))
			}
		}
	}
	// A stub too few costs a problem. Before 0.6, one too many would replace real code without a word.
	return slices.DeleteFunc(open, func(candidate inherited) bool {
		name, signature := candidate.function.Name, b.signature(candidate.owner.File, candidate.function)
		defer func() { filled[name] = append(filled[name], signature) }()
		return getters[name] || slices.ContainsFunc(filled[name], func(other string) bool { return mayOverride(signature, other) })
	})
}

// An heir writes a contract that derives from an output's subject, at the end of the subject's file.
type heir struct {
	*builder
	output *Output
	// imports brings in the names that the subject's file does not see.
	imports []string
}

// openHeir writes all of the heir but its wrappers and its closing brace.
func (b *builder) openHeir(output *Output, missing gaps) {
	h := &heir{builder: b, output: output}
	constructor := h.constructor(missing.constructors)
	stubs := make([]string, len(missing.functions))
	for i, open := range missing.functions {
		stubs[i] = h.stub(open.owner, open.function)
	}
	bases, underlay := output.Contract.Name, ""
	if below := h.superStubs(); below != "" {
		// Listed first, this base comes between the subject and the subject's bases.
		name, names := h.newName(), make([]string, len(output.Contract.Bases))
		for i, base := range output.Contract.Bases {
			names[i] = base.Name
		}
		bases, underlay = name+", "+bases, fmt.Sprintf("contract %s is %s { %s }", name, strings.Join(names, ", "), below)
	}
	end, stub := len(output.File.Text), &Part{Subject: output.Subject, Stub: true}
	imports := strings.Join(h.imports, "")
	if underlay != "" {
		output.Source.insert(end, imports+underlay, stub)
		imports = ""
	}
	output.Source.insert(end, fmt.Sprintf("%scontract %s is %s {\n%s", imports, output.Name, bases, constructor), &Part{Subject: output.Subject})
	output.Source.insert(end, strings.Join(stubs, "\n"), stub)
}

// superStubs implements the functions that a mixin calls through super, although no base of its own does.
// Compilers before 0.6 accept such a call, and fail when they generate code for it.
func (h *heir) superStubs() string {
	if h.since(6, 0) || !h.output.Harnessed {
		return ""
	}
	body := h.output.Contract.Body.In(h.output.File.Text)
	var stubs []string
	for _, open := range h.unimplemented(h.output.Lineage[1:]) {
		if strings.Contains(body, "super."+open.function.Name+"(") {
			stubs = append(stubs, h.stub(open.owner, open.function))
		}
	}
	return strings.Join(stubs, "\n")
}

// visible returns a name under which the heir sees what the given name means in another file.
func (h *heir) visible(file *project.File, name string) string {
	meant := h.lookUp(file, name)
	if meant.file == nil || meant == h.lookUp(h.output.File, name) {
		return name
	}
	alias := h.newName()
	h.imports = append(h.imports, fmt.Sprintf("import {%s as %s} from %q;\n", name, alias, h.sources[file].Name))
	return alias
}

// adopt respells the types of a base's parameters for the heir.
func (h *heir) adopt(owner Subject, parameters []syntax.Parameter) []syntax.Parameter {
	parameters = slices.Clone(parameters)
	for i := range parameters {
		words := slices.Clone(parameters[i].Type)
		for at, word := range words {
			if !isBuiltIn(word) && (at == 0 || words[at-1] != ".") && !h.inherits(owner, word) {
				words[at] = h.visible(owner.File, word)
			}
		}
		parameters[i].Type = words
	}
	return parameters
}

// constructor forwards its parameters, so that a deployable subject keeps its ABI.
func (h *heir) constructor(bases []Subject) string {
	var parameters []syntax.Parameter
	var attributes []string
	var variables strings.Builder
	for i, base := range bases {
		own, arguments := renamed(h.adopt(base, h.parametersOf(base.Contract.Constructor())), fmt.Sprint("base", i, "_"))
		for _, parameter := range own {
			if parameter.Location == "storage" || parameter.Type[0] == "function" && !slices.Contains(parameter.Type, "external") {
				// Only an abstract contract can take these, since the ABI cannot carry them.
				fmt.Fprintf(&variables, "%s %s; ", strings.Join(parameter.Type, " "), parameter.Name)
			} else {
				parameters = append(parameters, parameter)
			}
		}
		attributes = append(attributes, h.visible(base.File, base.Contract.Name)+"("+strings.Join(arguments, ", ")+")")
	}
	if own := h.output.Contract.Constructor(); own != nil && own.Mutability == "payable" {
		attributes = append(attributes, "payable")
	}
	if len(attributes) == 0 {
		return ""
	}
	keyword := "constructor"
	if !h.since(4, 22) {
		keyword = "function " + h.output.Name
	}
	if !h.since(7, 0) {
		attributes = append(attributes, "public")
	}
	return fmt.Sprintf("%s%s(%s) %s {}", &variables, keyword, declare(parameters), strings.Join(attributes, " "))
}

func (h *heir) stub(owner Subject, function *syntax.Function) string {
	parameters, _ := renamed(h.adopt(owner, function.Parameters), "argument")
	returns, _ := renamed(h.adopt(owner, function.Returns), "result")
	words := []string{function.Kind, function.Name, "(" + declare(parameters) + ")", function.Visibility, function.Mutability}
	if h.since(6, 0) {
		words = append(words, "override")
	} else if function.Kind == "fallback" {
		words[0] = "function"
	}
	if len(returns) > 0 {
		words = append(words, "returns ("+declare(returns)+")")
	}
	body := blankBody(&syntax.Function{Kind: function.Kind, Returns: returns})
	if pointers := pointerAssignments(returns); pointers != "" && h.since(7, 5) {
		body = "{ assembly {" + pointers + " } }"
	}
	return strings.Join(append(words, body), " ")
}

// pointerAssignments is the assembly that sets each storage or calldata result, which solc insists on.
func pointerAssignments(returns []syntax.Parameter) string {
	var assignments strings.Builder
	for _, result := range returns {
		switch last := result.Type[len(result.Type)-1]; {
		case result.Location == "storage":
			fmt.Fprintf(&assignments, " %s.slot := 0", result.Name)
		case result.Location != "calldata":
		case last == "bytes" || last == "string" || strings.HasSuffix(strings.Join(result.Type, ""), "[]"):
			fmt.Fprintf(&assignments, " %[1]s.offset := 0 %[1]s.length := 0", result.Name)
		default:
			fmt.Fprintf(&assignments, " %s := 0", result.Name)
		}
	}
	return assignments.String()
}

// blankBody does nothing and returns, unless there is a pointer to return.
func blankBody(function *syntax.Function) string {
	switch {
	case function.Kind == "modifier":
		return "{ _; }"
	case pointerAssignments(function.Returns) != "":
		return "{ revert(); }"
	default:
		return "{}"
	}
}
