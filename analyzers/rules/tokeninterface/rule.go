// Package tokeninterface finds tokens whose functions have a standard's selectors, and not its results.
package tokeninterface

import (
	_ "embed"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
)

//go:embed token-interface.md
var page string

// Rule is token-interface.
var Rule = &rule.Rule{
	Name: "token-interface", Page: page, Severity: diag.Warning,
	Kinds:   []string{"result-type", "never-true", "domain-separator"},
	Slither: []string{"erc20-interface", "erc721-interface", "domain-separator-collision"},
	Find:    find,
	// Bytecode does not show the types of results.
	NeedsSource: true,
}

// A standard lists the signatures that make a contract one of its tokens, and what each of its functions returns.
type standard struct {
	name    string
	marks   []string
	results [][2]string
}

var erc20 = standard{"ERC-20", []string{"transfer(address,uint256)", "balanceOf(address)", "totalSupply()", "approve(address,uint256)"}, [][2]string{
	{"transfer(address,uint256)", "bool"}, {"transferFrom(address,address,uint256)", "bool"}, {"approve(address,uint256)", "bool"},
	{"balanceOf(address)", "uint"}, {"totalSupply()", "uint"}, {"allowance(address,address)", "uint"},
}}

var erc721 = standard{"ERC-721", []string{"ownerOf(uint256)", "balanceOf(address)", "transferFrom(address,address,uint256)"}, [][2]string{
	{"ownerOf(uint256)", "address"}, {"balanceOf(address)", "uint"}, {"getApproved(uint256)", "address"},
	{"isApprovedForAll(address,address)", "bool"}, {"supportsInterface(bytes4)", "bool"},
}}

const domainSeparator = "DOMAIN_SEPARATOR"

func find(p *rule.Pass) {
	if p.Definition.Variant != "contract" {
		return
	}
	entryOf := func(signature string) *evm.Entry { return p.Entry(evm.Selector(signature)) }
	for _, s := range []standard{erc721, erc20} {
		if slices.ContainsFunc(s.marks, func(signature string) bool { return entryOf(signature) == nil }) {
			continue
		}
		var faults []rule.Candidate
		for _, wanted := range s.results {
			if entry := entryOf(wanted[0]); entry != nil && entry.Function != nil {
				faults = append(faults, checkResult(entry, s.name, wanted[1])...)
			}
		}
		if len(faults) > 0 {
			for _, other := range faults[1:] {
				faults[0].Related = append(faults[0].Related, rule.Step{Span: other.Span, Message: "this function is wrong too"})
			}
			p.Report(faults[0])
		}
		if entry := entryOf(domainSeparator + "()"); entry != nil && entry.Function != nil && entry.Name() != domainSeparator {
			p.Report(fault(entry, "domain-separator", "%s has the selector of `%s`. Contracts that probe the token for permits run it by accident.", entry, domainSeparator))
		}
		return
	}
}

func fault(entry *evm.Entry, kind, format string, values ...any) rule.Candidate {
	return rule.Candidate{Kind: kind, Strength: rule.Textbook, Event: entry.Start(), Position: rule.PlaceOnName(entry), Message: facts.Sentence(format, values...)}
}

func checkResult(entry *evm.Entry, standard, wanted string) (faults []rule.Candidate) {
	returned := facts.Returned(entry)
	switch {
	case len(entry.Exits) == 0 || entry.Function.Kind != "FunctionDefinition" || entry.Function.Abstract:
	case !returns(entry.Function, wanted) && (len(entry.Function.Results()) > 0 || len(returned) == 0):
		faults = append(faults, fault(entry, "result-type", "%s says that %s returns `%s`. Contracts that call it through the standard's interface revert or misread it, and the tokens that they hold are stuck.",
			standard, entry, strings.Replace(wanted, "uint", "uint256", 1)))
	case wanted == "bool" && entry.ChangesState() && entry.Err == nil && len(returned) > 0 && !slices.ContainsFunc(returned, func(value *evm.Term) bool { return !value.Is(0) }):
		faults = append(faults, fault(entry, "never-true", "%s returns false even when it succeeds. Contracts that check the result revert, and the tokens that they hold are stuck.", entry))
	}
	return faults
}

func returns(function *solc.Node, wanted string) bool {
	results := function.Results()
	if len(results) != 1 {
		return false
	}
	declared := results[0].Child("typeName").Declaration
	// A contract is an address, and a user's own value type may wrap anything.
	return strings.HasPrefix(results[0].Type, wanted) || declared != nil && (declared.Kind == "UserDefinedValueTypeDefinition" || declared.Kind == "ContractDefinition" && wanted == "address")
}
