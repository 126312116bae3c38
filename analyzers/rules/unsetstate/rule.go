// Package unsetstate finds state variables that code relies on, and that nothing sets.
package unsetstate

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
)

//go:embed unset-state.md
var page string

// Rule is unset-state.
var Rule = &rule.Rule{
	Name: "unset-state", Page: page, Severity: diag.Warning,
	Kinds:   []string{"never-set"},
	Slither: []string{"uninitialized-state"},
	Find:    find,
	// Deployed code does not show what the constructor set.
	NeedsSource: true,
}

func find(p *rule.Pass) {
	if !p.IsDeployable() {
		return
	}
	var written map[*solc.Node]bool
	var unset []*solc.Node
	reads := map[*solc.Node][]*evm.Read{}
	for _, variable := range p.Variables {
		if len(variable.Writes) > 0 {
			continue
		}
		for _, read := range variable.Reads {
			declaration := variableAt(read.Syntax())
			isUse := read.Entry.Kind == evm.External && read.Entry.Function != nil && read.Entry.Function.Kind == "FunctionDefinition"
			if !isUse || declaration == nil || !slices.Contains(p.Definition.Bases, declaration.Enclosing("ContractDefinition")) || declaration.Span.Source.Dependency {
				continue
			}
			if written == nil {
				written = mayBeWritten(p.Definition)
			}
			if !written[declaration] && reads[declaration] == nil {
				unset = append(unset, declaration)
			}
			reads[declaration] = append(reads[declaration], read)
		}
	}
	for _, declaration := range unset {
		report(p, declaration, reads[declaration])
	}
}

// variableAt returns the state variable that an expression reads or, inside a lone struct such as a namespace, the member.
func variableAt(node *solc.Node) (variable *solc.Node) {
	for ; node != nil; node = cmp.Or(node.Child("baseExpression"), node.Child("expression")) {
		switch {
		case node.Kind == "IndexAccess":
			variable = nil
		case node.Declaration.IsStateVariable():
			return cmp.Or(variable, node.Declaration)
		case node.Kind == "MemberAccess" && node.Declaration != nil && node.Declaration.Role == "members":
			variable = node.Declaration
		case node.Variant == "functionCall" && len(node.All("arguments")) > 0:
			return nil
		case node.Declaration != nil && node.Declaration.Kind == "VariableDeclaration":
			if pointer := node.Declaration.InitialValue(); pointer.Called() == nil || len(pointer.All("arguments")) > 0 {
				return nil
			}
		}
	}
	return variable
}

func report(p *rule.Pass, declaration *solc.Node, reads []*evm.Read) {
	acting := slices.DeleteFunc(slices.Clone(reads), func(read *evm.Read) bool { return !read.Entry.ChangesState() })
	if len(acting) > 0 {
		reads = acting
	}
	read := rule.FirstInText(reads)
	c := rule.Candidate{Kind: "never-set", Strength: rule.Likely, Event: &read.Event, Variable: read.Variable, Position: rule.PlaceOnSyntax(declaration)}
	if !read.Entry.ChangesState() {
		c.Severity = diag.Info
	}
	c.Related = []rule.Step{rule.StepAt(&read.Event, "read here")}
	c.Message = facts.Sentence("Nothing ever sets `%s`, so %s always finds it zero or empty.", declaration.Name, read.Entry)
	owner := declaration.Enclosing("ContractDefinition")
	isShared := declaration.Visibility != "private"
	c.Drop(facts.When(isShared && p.HasHeir(), "another contract of the file builds on it"),
		facts.When(len(p.Storage) > 0 && p.Storage[0].Declaration == declaration && p.Upgradeable() != "", "it may mirror the first variable of its proxy"),
		facts.When(isShared && owner != p.Definition && !mentions(owner, declaration), "it comes from a base that only declares it, for several contracts to share"),
		facts.When(p.Forwarding() != nil || slices.ContainsFunc(p.External, func(entry *evm.Entry) bool {
			return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
				return call.IsDelegate() && call.Callee() == nil && !facts.IsThis(call.Target)
			})
		}), "other code runs on this storage"),
		facts.When((len(p.Storage) > 1 || !declaration.IsStateVariable()) && !slices.ContainsFunc(p.Variables, func(other *evm.Variable) bool {
			return len(other.Writes) > 0 && areNeighbours(other, read.Variable)
		}),
			"the contract sets none of its variables, as a facet that runs on another's storage"))
	p.Report(c)
}

// areNeighbours reports whether two variables both lie in the first slots, or in one namespace.
func areNeighbours(x, y *evm.Variable) bool {
	if x.Slot == nil || y.Slot == nil || x.Slot.Op != evm.Const || y.Slot.Op != evm.Const {
		return x.Slot == y.Slot
	}
	return [3]uint64(x.Slot.Value[1:]) == [3]uint64(y.Slot.Value[1:])
}

func mentions(contract, variable *solc.Node) bool {
	return contract.Has(func(node *solc.Node) bool { return node.Declaration == variable })
}

// mayBeWritten returns the state variables that have a value, or that any code in the files of a contract and its bases
// assigns to or hands on by reference.
func mayBeWritten(contract *solc.Node) map[*solc.Node]bool {
	written := map[*solc.Node]bool{}
	var variables []*solc.Node
	var assembly strings.Builder
	for _, file := range filesOf(contract) {
		for node := range file.Walk() {
			switch {
			case node.IsStateVariable():
				variables, written[node] = append(variables, node), written[node] || node.InitialValue() != nil
			case node.Kind == "InlineAssembly":
				assembly.WriteString(node.Span.Text())
			case node.Declaration != nil && node.Declaration.Kind == "VariableDeclaration" && !isOnlyRead(node):
				written[node.Declaration] = true
			}
		}
	}
	for _, variable := range variables {
		isNamed := strings.Contains(assembly.String(), variable.Name+".slot") || strings.Contains(assembly.String(), variable.Name+"_slot")
		written[variable] = written[variable] || isNamed
	}
	return written
}

func filesOf(contract *solc.Node) (files []*solc.Node) {
	for _, base := range contract.Bases {
		if !slices.Contains(files, base.Parent) {
			files = append(files, base.Parent)
		}
	}
	return files
}

func isOnlyRead(use *solc.Node) bool {
	for use.Role == "baseExpression" || use.Parent.Kind == "TupleExpression" || use.Parent.Kind == "MemberAccess" && !strings.HasPrefix(use.Parent.Type, "function ") {
		use = use.Parent
	}
	isReference := strings.Contains(use.Type, " storage") || strings.HasPrefix(use.Type, "mapping(")
	isChanged := use.Role == "leftHandSide" || slices.Contains([]string{"++", "--", "delete"}, use.Parent.Operator)
	return !isReference && !isChanged
}
