package unsafeupgrade

import (
	"slices"
	"strings"

	"solward/analyzers/fix"
	"solward/solc"
)

// disableInitializer has the constructor close the gate, so that only a proxy or a clone can be initialized.
func disableInitializer(at fix.Site) [][]fix.Fix {
	const title = "Disable the initializer in the constructor"
	contract := at.Function.Parent
	var variants []fix.Fix
	for _, statement := range closings(at) {
		text := at.Source.Text
		i := slices.IndexFunc(contract.Children, func(member *solc.Node) bool { return member.Variant == "constructor" })
		if i < 0 {
			start := fix.WithLeadingComments(text, at.Function.Span.Start)
			gap := fix.Separator(text, start)
			variants = append(variants, fix.New(title, fix.Insert(start, "constructor() { "+statement+" }"+strings.TrimRight(gap, " \t")+gap)))
		} else if statements := contract.Children[i].Child("body").Children; len(statements) > 0 {
			start := statements[0].Span.Start
			variants = append(variants, fix.New(title, fix.Insert(start, statement+fix.Separator(text, start))))
		} else {
			variants = append(variants, fix.New(title, fix.Replace(contract.Children[i].Child("body"), "{ "+statement+" }")))
		}
	}
	return [][]fix.Fix{variants}
}

// closings lists the statements that may close the gate: a call of the library's own helper, or setting the flag.
func closings(at fix.Site) (statements []string) {
	for _, gate := range at.Contract.Gates() {
		if gate.Entry.Function != at.Function || gate.Syntax() == nil {
			continue
		}
		for _, member := range gate.Syntax().Enclosing("ContractDefinition", "SourceUnit").Children {
			isHelper := member.Variant == "function" && member.Visibility == "internal" && member.Mutability == "nonpayable"
			if isHelper && len(member.Parameters())+len(member.Results()) == 0 && member.Child("modifiers") == nil {
				statements = append(statements, member.Name+"();")
			}
		}
		if flag := gate.Syntax().Child("leftHandSide"); flag != nil && flag.Type == "bool" && flag.Declaration.IsStateVariable() {
			statements = append([]string{flag.Name + " = true;"}, statements...)
		}
	}
	return statements
}
