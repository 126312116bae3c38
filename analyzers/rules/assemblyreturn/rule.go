// Package assemblyreturn finds a `return` in assembly that ends the whole call while its callers have work left.
package assemblyreturn

import (
	_ "embed"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
)

//go:embed assembly-return.md
var page string

// Rule is assembly-return.
var Rule = &rule.Rule{
	Name: "assembly-return", Page: page, Severity: diag.Warning,
	Kinds:       []string{"skips-caller", "skips-modifier"},
	Slither:     []string{"incorrect-return", "return-leave"},
	Find:        find,
	NeedsSource: true,
}

func find(p *rule.Pass) {
	for _, entry := range p.External {
		for _, exit := range entry.Exits {
			if node := exit.Syntax(); exit.Op == vm.RETURN && node != nil && node.Kind == "InlineAssembly" {
				check(p, exit)
			}
		}
	}
}

func check(p *rule.Pass, exit *evm.Exit) {
	trail := exit.Trail()
	c := rule.Candidate{Strength: rule.Likely, Event: &exit.Event}
	var skipped *solc.Node
	for i, level := range trail {
		if after := afterPlaceholder(level); after != nil {
			c.Kind, skipped = "skips-modifier", after
			break
		}
		if i+1 < len(trail) && level.Node.Kind == "FunctionCall" && skipped == nil {
			c.Kind, skipped = "skips-caller", workAfter(level.Node)
		}
	}
	if skipped == nil {
		return
	}
	c.Drop(facts.When(c.Kind == "skips-caller" && slices.ContainsFunc(exit.Entry.Calls, func(call *evm.Call) bool {
		return !call.HasSelector && call.Precedes(&exit.Event) && facts.Answers(call, append(exit.Values, p.Number(0))[0])
	}), "it hands on the answer of a forwarded call, as a proxy does"))
	c.Position, c.Related = rule.Place(&exit.Event, rule.Innermost, "the call ends here")
	c.Related = append(c.Related, rule.Step{Span: skipped.Span, Message: "this does not run"})
	c.Message = facts.Sentence("`return` in assembly ends the whole call of %s, and not just the function that it stands in. The rest of `%s` is skipped, and the call still succeeds.",
		exit.Entry, evm.FunctionName(skipped.Enclosing("FunctionDefinition", "ModifierDefinition")))
	p.Report(c)
}

// afterPlaceholder returns the first statement that one of a function's modifiers has after its `_`, or nil.
func afterPlaceholder(level evm.Level) *solc.Node {
	if level.Owner() != level.Function || level.Node.Kind == "ModifierInvocation" {
		return nil
	}
	for _, invocation := range level.Function.All("modifiers") {
		statements := invocation.Child("modifierName").Declaration.Child("body").All("statements")
		if i := slices.IndexFunc(statements, func(statement *solc.Node) bool { return statement.Kind == "PlaceholderStatement" }); i >= 0 && i+1 < len(statements) {
			return statements[i+1]
		}
	}
	return nil
}

// workAfter returns the statement that takes a call's value, or else the next one of its block. It is nil if there is neither.
// A call that ends a branch may well be an early exit.
func workAfter(call *solc.Node) *solc.Node {
	statement := call
	for statement.Parent != nil && statement.Role != "statements" {
		statement = statement.Parent
	}
	if statement.Parent == nil || call.Parent.Kind == "Return" {
		return nil
	}
	if call.Parent.Kind != "ExpressionStatement" {
		return statement
	}
	siblings := statement.Parent.Children
	if i := slices.Index(siblings, statement); call.Parent == statement && i+1 < len(siblings) && siblings[i+1].Kind != "Return" {
		return siblings[i+1]
	}
	return nil
}
