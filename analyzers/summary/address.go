package summary

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
	"solward/solc"
)

// An Address is what one contract shows of an account that it calls.
type Address struct {
	Name string
	// Given holds every value that the contract gives it, if it is a variable.
	Given []Source `json:",omitzero"`
	// Types are those that it is declared with or converted to.
	Types []Ref `json:",omitzero"`
	// IsListed is set for one of many, such as an entry of a mapping.
	IsListed bool `json:",omitzero"`
}

// A Source is where an address comes from.
type Source struct {
	Created *Ref  `json:",omitzero"`
	Types   []Ref `json:",omitzero"`
	// Setter is the signature of the constructor or initializer whose argument with an Index it is, if any.
	Setter string `json:",omitzero"`
	Index  int    `json:",omitzero"`
}

// A Type is an interface or a contract of the user's that says more of an address than a public standard does.
type Type struct {
	Ref
	IsInterface bool `json:",omitzero"`
	// IsDistinct is set if it has a function that no standard has, so that a contract with all of them is one of its kind.
	IsDistinct bool `json:",omitzero"`
	IsToken    bool `json:",omitzero"`
	// Names and Selectors are those of all its functions, if it is an interface.
	Names     []string `json:",omitzero"`
	Selectors []uint32 `json:",omitzero"`
}

// maxSteps bounds how many variables and calls an address is followed through.
const maxSteps = 4

func (s *Summariser) addressOf(call *evm.Call) *Address {
	target := call.Target.Bare()
	isFromList := call.HasSelector && !facts.IsView(call) && s.ReachOf(call) <= facts.Informed
	// Whoever deploys a contract names its siblings.
	isChosen := s.isChosen(target, 0) && call.Entry.Kind != evm.Constructor && (s.Initializer(call.Entry) == nil || s.Gate(&call.Event) == nil)
	if target.Op == evm.Const || isChosen && !isFromList {
		return nil
	}
	if s.addresses[target] == nil {
		s.addresses[target] = s.describe(target, call.Entry)
	}
	address := *s.addresses[target]
	address.IsListed = address.IsListed || isChosen
	receiver := evm.CalledExpression(call.Syntax()).Child("expression")
	address.Types = slices.Concat(address.Types, s.sourceOf(receiver, maxSteps).Types)
	if callee := call.Callee(); callee != nil && len(address.Types) == 0 {
		address.Types = s.noteType(nil, callee.Parent)
	}
	address.Types = distinct(address.Types)
	if !address.saysSomething() {
		return nil
	}
	return &address
}

func (a *Address) saysSomething() bool {
	return len(a.Types) > 0 || slices.ContainsFunc(a.Given, func(source Source) bool {
		return source.Created != nil || source.Setter != "" || len(source.Types) > 0
	})
}

func distinct[T comparable](items []T) (kept []T) {
	for _, item := range items {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// isChosen also knows that a contract which an outsider chooses can name any other.
func (s *Summariser) isChosen(value *evm.Term, steps int) bool {
	return s.IsChosen(value) || value.From(evm.FromUnknown) || slices.ContainsFunc(facts.CallsBehind(value), func(call *evm.Call) bool {
		return steps == maxSteps || call.Target != nil && s.isChosen(call.Target, steps+1)
	})
}

func (s *Summariser) describe(target *evm.Term, entry *evm.Entry) *Address {
	address := &Address{Name: strings.Trim(nameOf(target, entry), "`")}
	switch target.Op {
	case evm.This:
		address.Given = []Source{{Created: new(RefOf(s.Definition))}}
	case evm.Success:
		address.Given = []Source{s.sourceOf(target.Call.Syntax(), 0)}
	case evm.Immutable:
		if target.Node.Variant == "library" {
			address.Given = []Source{{Created: new(RefOf(target.Node))}}
			break
		}
		address.Types = s.noteType(nil, declaredType(target.Node))
		for _, value := range facts.AssignedValues(target.Node) {
			address.Given = append(address.Given, s.sourceOf(value, 0))
		}
	case evm.Stored:
		address.IsListed = len(target.Place.Keys) > 0
		for _, read := range target.Place.Reads[:min(len(target.Place.Reads), maxSteps)] {
			address.Types = s.noteType(address.Types, declaredType(declarationOf(read.Syntax())))
		}
		for _, write := range target.Place.Writes {
			if !write.Value.Is(0) {
				address.Given = append(address.Given, s.sourceOfWrite(write))
			}
		}
	case evm.Result:
		address.IsListed = slices.ContainsFunc(facts.Words(target.Call), func(word *evm.Term) bool { return word.Sources&^evm.FromHash != 0 })
		if target.Index == 0 {
			address.Types = s.noteType(nil, declaredType(target.Call.Callee()))
		}
	default:
		address.IsListed = target.From(evm.FromLoop) || target.Op != evm.Input
	}
	return address
}

func (s *Summariser) sourceOfWrite(write *evm.Write) Source {
	if value := write.Value.Bare(); value.Op == evm.Success {
		return s.sourceOf(value.Call.Syntax(), 0)
	}
	source := s.sourceOf(write.Syntax().Child("rightHandSide"), 0)
	if index, isWord := wordOf(write.Value.Bare()); isWord && write.Entry.Kind == evm.External && s.RunsOnce(&write.Event) != "" {
		source.Setter, source.Index = SignatureOf(write.Entry), index
	}
	return source
}

// sourceOf follows an expression through conversions and, for some steps, through variables that are given one value.
func (s *Summariser) sourceOf(expression *solc.Node, steps int) (source Source) {
	for expression != nil {
		called := evm.CalledExpression(expression)
		switch variable := declarationOf(expression); {
		case called != nil && called.Kind == "NewExpression":
			if created := called.Child("typeName").Declaration; created != nil && created.Kind == "ContractDefinition" {
				source.Created = new(RefOf(created))
			}
			return source
		case expression.Variant == "typeConversion":
			source.Types = s.noteType(source.Types, expression.Child("expression").Declaration)
			expression = expression.Child("arguments")
		case expression.Kind == "Identifier" && expression.Name == "this":
			source.Created = new(RefOf(s.Definition))
			return source
		case variable == nil:
			return source
		default:
			source.Types = s.noteType(source.Types, declaredType(variable))
			if function := variable.Enclosing("FunctionDefinition"); variable.Role == "parameters" && function != nil && function.Variant == "constructor" && function.Parent == s.Definition {
				source.Setter, source.Index = Constructor, slices.Index(variable.Parent.All("parameters"), variable)
			}
			if steps++; steps > maxSteps || expression.Kind != "Identifier" {
				return source
			}
			expression = soleValue(variable)
		}
	}
	return source
}

// soleValue returns the one expression that a local, private or immutable variable is ever given, or nil.
func soleValue(variable *solc.Node) *solc.Node {
	isLocal := variable.Parent.Kind == "VariableDeclarationStatement"
	scope := variable.Enclosing("FunctionDefinition", "ContractDefinition")
	values := variable.All("value")
	switch {
	case isLocal && len(variable.Parent.All("declarations")) == 1:
		values = variable.Parent.All("initialValue")
	case variable.Parent != scope || variable.Visibility != "private" && variable.Mutability != "immutable":
		return nil
	}
	for node := range scope.Walk() {
		for target := range node.Child("leftHandSide").Walk() {
			if target.Declaration == variable {
				values = append(values, node.Child("rightHandSide"))
			}
		}
	}
	if len(values) != 1 {
		return nil
	}
	return values[0]
}

// declarationOf returns the variable or the function that gives an expression its value, or nil.
func declarationOf(expression *solc.Node) *solc.Node {
	for expression != nil {
		switch expression.Kind {
		case "VariableDeclaration":
			return expression
		case "IndexAccess":
			expression = expression.Child("baseExpression")
		case "FunctionCall":
			expression = expression.Child("expression")
		default:
			if found := expression.Declaration; found != nil && (found.Kind == "VariableDeclaration" || found.Kind == "FunctionDefinition") {
				return found
			}
			return nil
		}
	}
	return nil
}

// declaredType returns the definition of what a variable holds or a function returns, past mappings and arrays.
func declaredType(declaration *solc.Node) *solc.Node {
	if results := declaration.Child("returnParameters").All("parameters"); len(results) == 1 {
		declaration = results[0]
	}
	name := declaration.Child("typeName")
	for name != nil && name.Declaration == nil {
		name = cmp.Or(name.Child("valueType"), name.Child("baseType"))
	}
	if name == nil {
		return nil
	}
	return name.Declaration
}

// noteType adds a definition to a list of types, unless it says no more than a standard.
func (s *Summariser) noteType(types []Ref, definition *solc.Node) []Ref {
	if definition == nil || definition.Kind != "ContractDefinition" || definition.Variant == "library" || definition.Span.Source.Dependency {
		return types
	}
	ref := RefOf(definition)
	if !slices.ContainsFunc(s.types, func(t Type) bool { return t.Ref == ref }) {
		described, isStandard := describeType(definition)
		if isStandard {
			return types
		}
		s.types = append(s.types, described)
	}
	if slices.Contains(types, ref) {
		return types
	}
	return append(types, ref)
}

func describeType(definition *solc.Node) (t Type, isStandard bool) {
	t = Type{Ref: RefOf(definition), IsInterface: !slices.ContainsFunc(definition.Bases, hasCode)}
	mints := false
	for _, base := range definition.Bases {
		for _, member := range base.Children {
			isFunction := member.Kind == "FunctionDefinition" && member.Variant == "function" || member.Kind == "VariableDeclaration"
			if !isFunction || member.Visibility != "public" && member.Visibility != "external" {
				continue
			}
			selector := selectorOf(member)
			known := standards.Find(selector)
			t.IsToken = t.IsToken || known != nil && (known.Action == standards.Transfer || known.Action == standards.Mint)
			t.IsDistinct = t.IsDistinct || known == nil && !isTokenBasic(member.Name, selector)
			mints = mints || known != nil && (known.Action == standards.Mint || known.Action == standards.Burn)
			if t.IsInterface && !slices.Contains(t.Selectors, selector) {
				t.Names, t.Selectors = append(t.Names, member.Name), append(t.Selectors, selector)
			}
		}
	}
	return t, (t.IsInterface || definition.Abstract) && !t.IsDistinct && !mints
}

// hasCode is false for an interface, and for an abstract contract that serves as one.
func hasCode(definition *solc.Node) bool {
	return definition.Variant != "interface" && (!definition.Abstract || slices.ContainsFunc(definition.Children, func(member *solc.Node) bool {
		return member.Kind == "VariableDeclaration" || member.Kind == "FunctionDefinition" && !member.Abstract
	}))
}

func selectorOf(member *solc.Node) uint32 {
	if selector, err := strconv.ParseUint(member.Selector, 16, 32); err == nil {
		return uint32(selector)
	}
	return evm.Selector(evm.Signature(member))
}

// tokenBasics are the functions of the token standards that package standards has no use for.
var tokenBasics = []string{
	"name", "symbol", "decimals", "decreaseAllowance", "nonces", "DOMAIN_SEPARATOR", "PERMIT_TYPEHASH", "eip712Domain", "supportsInterface",
	"tokenURI", "uri", "tokenByIndex", "tokenOfOwnerByIndex", "balanceOfBatch", "maxDeposit", "maxMint", "maxWithdraw", "maxRedeem", "getOwner",
}

func isTokenBasic(name string, selector uint32) bool {
	known := standards.Find(selector)
	return slices.Contains(tokenBasics, name) || known != nil && slices.Contains([]standards.Action{standards.Transfer, standards.Approve, standards.Permit}, known.Action)
}
