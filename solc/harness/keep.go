package harness

import (
	"fmt"
	"slices"
	"strings"

	"solward/solc/syntax"
)

// A Tactic is a way to make solc emit an internal function. Each is tried when the one before is rejected.
type Tactic int

// The tactics, cheapest first.
const (
	// IfUnreached leaves a function alone if other code calls it.
	IfUnreached Tactic = iota
	// ByPointer stores the function in an array. An overloaded name has no pointer.
	ByPointer
	// ByCall does that to a new function that calls it.
	ByCall
	// ByCopy does that to a renamed copy, whose code maps to the original. It suits overloads whose
	// types convert to each other, so that no call can tell them apart.
	ByCopy
	// GivenUp adds nothing.
	GivenUp
)

// manyOverloads is where calls stop paying: solc compares all pairs of overloads for each call,
// and runs out of memory on the 380 of Hardhat's console.log.
const manyOverloads = 16

// outsideAssembly returns the tokens of a range, less those of assembly blocks, which cannot name a function.
func outsideAssembly(outline *syntax.File, extent syntax.Range) []syntax.Token {
	tokens := outline.TokensIn(extent)
	if !strings.Contains(extent.In(outline.Text), "assembly") {
		return tokens
	}
	var outside []syntax.Token
	inAssembly, depth := false, 0
	for _, token := range tokens {
		switch word := token.In(outline.Text); {
		case word == "assembly":
			inAssembly, depth = true, 0
		case !inAssembly:
			outside = append(outside, token)
		case word == "{":
			depth++
		case word == "}":
			depth--
			inAssembly = depth > 0
		}
	}
	return outside
}

// overloads returns, for each name of a subject's functions, the signatures that share it, inherited ones included.
func (b *builder) overloads(subject Subject) map[string]map[string]bool {
	owners := b.lineage(subject)
	if subject.Contract == nil {
		owners = []Subject{subject}
	}
	signatures := map[string]map[string]bool{}
	for _, function := range subject.Functions() {
		signatures[function.Name] = map[string]bool{}
	}
	for _, owner := range owners {
		for _, function := range owner.Functions() {
			if named := signatures[function.Name]; named != nil {
				signature := b.signature(owner.File, function)
				if strings.Contains(signature, unknownWord) {
					signature = fmt.Sprint(function.Parameters)
				}
				named[signature] = true
			}
		}
	}
	return signatures
}

// unreached returns the subject's internal functions that its other code is not sure to call, and the tactic for each.
func (b *builder) unreached(subject Subject) map[*syntax.Function]Tactic {
	outline, overloads := subject.File.Outline(), b.overloads(subject)
	waiting := map[string]*syntax.Function{}
	var internal, roots []*syntax.Function
	for _, function := range b.present(subject) {
		switch {
		case !function.Implemented():
		case function.Kind != "function" || !function.Internal() && subject.Contract != nil:
			roots = append(roots, function)
		default:
			internal = append(internal, function)
			if len(overloads[function.Name]) == 1 && b.Tactics[function] == IfUnreached {
				waiting[function.Name] = function
			}
		}
	}
	reached := map[*syntax.Function]bool{}
	var reach func(*syntax.Function)
	reach = func(function *syntax.Function) {
		if reached[function] = true; b.Blanked[function] {
			return
		}
		tokens := outsideAssembly(outline, function.Body)
		for i := 1; i+1 < len(tokens); i++ {
			callee := waiting[tokens[i].In(outline.Text)]
			if callee != nil && !reached[callee] && tokens[i-1].In(outline.Text) != "." && tokens[i+1].In(outline.Text) == "(" {
				reach(callee)
			}
		}
	}
	for _, root := range roots {
		reach(root)
	}
	forced := map[*syntax.Function]Tactic{}
	for _, function := range internal {
		if reached[function] {
			continue
		}
		reach(function)
		forced[function] = b.tacticFor(function, len(overloads[function.Name]))
	}
	return forced
}

func (b *builder) tacticFor(function *syntax.Function, overloads int) Tactic {
	tactic := max(b.Tactics[function], ByPointer)
	if overloads > manyOverloads && !function.Overrides {
		tactic = max(tactic, ByCopy)
	} else if overloads > 1 {
		tactic = max(tactic, ByCall)
	}
	if tactic == ByCopy && (function.Overrides || b.Blanked[function]) {
		return GivenUp
	}
	return tactic
}

// writeKeeper adds an internal function that refers to every forced one, and returns the text of a wrapper that calls it.
// It goes inside the user's own contract, where private functions are visible.
func (b *builder) writeKeeper(output *Output, at int) string {
	if b.ViaIR {
		return b.writeCallers(output, at)
	}
	source, keeper := output.Source, b.newName()
	pointers := map[*syntax.Function]string{}
	for _, function := range output.Functions() {
		switch output.Forced[function] {
		case ByPointer:
			pointers[function] = function.Name
		case ByCall:
			pointers[function] = b.newName()
			source.insert(at, caller(pointers[function], function), &Part{Function: function, Subject: output.Subject})
		case ByCopy:
			pointers[function] = b.newName()
			// A copy goes beside its original, which may be a free function.
			source.duplicate(function, pointers[function])
		}
	}
	source.insert(at, fmt.Sprintf("function %s() internal {", keeper), &Part{Subject: output.Subject})
	for _, function := range output.Functions() {
		if pointer, forced := pointers[function]; forced {
			source.insert(at, "["+pointer+"];", &Part{Function: function, Subject: output.Subject})
		}
	}
	source.insert(at, "}", &Part{Subject: output.Subject})
	return fmt.Sprintf("function %skeep() external { %s(); }", Prefix, keeper)
}

func caller(name string, callee *syntax.Function) string {
	parameters, arguments := renamed(callee.Parameters, "argument")
	return fmt.Sprintf("function %s(%s) private { %s(%s); }", name, declare(parameters), callee.Name, strings.Join(arguments, ", "))
}

// renamed returns parameters with generated names, and those names.
func renamed(parameters []syntax.Parameter, stem string) ([]syntax.Parameter, []string) {
	parameters = slices.Clone(parameters)
	names := make([]string, len(parameters))
	for i := range parameters {
		names[i] = fmt.Sprint(Prefix, stem, i)
		parameters[i].Name = names[i]
	}
	return parameters, names
}

func declare(parameters []syntax.Parameter) string {
	declarations := make([]string, len(parameters))
	for i, parameter := range parameters {
		declarations[i] = strings.Join(slices.Concat(parameter.Type, []string{parameter.Location, parameter.Name}), " ")
	}
	return strings.Join(declarations, ", ")
}

// unusedModifiers returns the subject's modifiers that none of its own functions applies.
func (b *builder) unusedModifiers(subject Subject) []*syntax.Function {
	if subject.Contract == nil {
		return nil
	}
	used := map[string]bool{}
	for _, function := range b.present(subject) {
		for _, invocation := range function.Invocations {
			used[invocation.Name] = used[invocation.Name] || function.Implemented()
		}
	}
	return slices.DeleteFunc(slices.Clone(b.present(subject)), func(function *syntax.Function) bool {
		return function.Kind != "modifier" || !function.Implemented() || b.Tactics[function] == IfUnreached && used[function.Name]
	})
}

// writeModifierWrapper adds a function that does nothing but apply a modifier.
func (b *builder) writeModifierWrapper(output *Output, modifier *syntax.Function, at int) {
	name, visibility := b.newName(), "public"
	all, arguments := renamed(modifier.Parameters, "argument")
	var parameters []syntax.Parameter
	var variables strings.Builder
	for i, parameter := range all {
		isStruct := parameter.Location == "memory" && !isBuiltIn(parameter.Type[0])
		if output.Contract.Kind != "library" && (parameter.Location == "storage" || isStruct) {
			// The ABI cannot always carry these.
			arguments[i] = b.newName()
			fmt.Fprintf(&variables, "%s %s; ", strings.Join(parameter.Type, " "), arguments[i])
			continue
		}
		if parameters = append(parameters, parameter); parameter.Location == "calldata" {
			visibility = "external"
		}
	}
	if output.Contract.Kind != "library" && readsValue(output.File.Outline(), modifier) {
		visibility += " payable"
	}
	body := "{}"
	if b.Tactics[modifier] != IfUnreached {
		// Around an empty body, solc drops a modifier that only decides whether to run it.
		body = "{ assert(msg.data.length > 0); }"
	}
	text := fmt.Sprintf("%sfunction %s(%s) %s %s(%s) %s",
		&variables, name, declare(parameters), visibility, modifier.Name, strings.Join(arguments, ", "), body)
	output.Source.insert(at, text, &Part{Function: modifier, Subject: output.Subject})
	output.Wrapped[name] = modifier
}

// readsValue reports whether a body uses msg.value, which only a payable function may.
func readsValue(outline *syntax.File, function *syntax.Function) bool {
	tokens := outline.TokensIn(function.Body)
	for i, token := range tokens {
		if word := token.In(outline.Text); word == "callvalue" || word == "value" && i > 1 && tokens[i-2].In(outline.Text) == "msg" {
			return true
		}
	}
	return false
}
