package syntax

import "strings"

// Parse outlines text. It never fails: where braces do not match, as in half-typed code,
// indentation decides where a body ends.
func Parse(text string) *File {
	file := &File{Text: text, Tokens: make([]Token, 0, len(text)/8)}
	depth, balanced := 0, true
	for token := range Tokens(text) {
		if token.Kind == Comment {
			if inside, isBlock := strings.CutPrefix(token.In(text), "/*"); isBlock && !strings.HasSuffix(inside, "*/") {
				file.UnclosedComment = Range{token.Start, token.Start + len("/*")}
			}
			continue
		}
		file.Tokens = append(file.Tokens, token)
		switch text[token.Start] {
		case '{':
			depth++
		case '}':
			depth--
			balanced = balanced && depth >= 0
		}
	}
	p := parser{File: file, byIndentation: !balanced || depth != 0}
	for !p.done() {
		if startsContract(p.word(0)) {
			file.Contracts = append(file.Contracts, p.contract())
		} else {
			p.member(&file.Members, "")
		}
	}
	return file
}

type parser struct {
	*File
	// next indexes the first token not yet read.
	next          int
	byIndentation bool
}

func startsContract(word string) bool {
	return word == "contract" || word == "interface" || word == "library" || word == "abstract"
}

func (p *parser) done() bool { return p.next >= len(p.Tokens) }

// word returns the text of the token that lies ahead of the next one by the given count.
func (p *parser) word(ahead int) string {
	if p.next+ahead >= len(p.Tokens) {
		return ""
	}
	return p.Tokens[p.next+ahead].In(p.Text)
}

func (p *parser) isIdentifier(ahead int) bool {
	return p.next+ahead < len(p.Tokens) && p.Tokens[p.next+ahead].Kind == Identifier
}

func (p *parser) take() string {
	word := p.word(0)
	p.next = min(p.next+1, len(p.Tokens))
	return word
}

func (p *parser) accept(word string) bool {
	found := p.word(0) == word
	if found {
		p.next++
	}
	return found
}

// since returns the range from the token at index first to the last one read.
func (p *parser) since(first int) Range {
	return Range{p.Tokens[first].Start, p.Tokens[p.next-1].End}
}

// atDefinition reports whether a contract, function or modifier starts here, which ends whatever was left open.
func (p *parser) atDefinition() bool {
	switch word := p.word(0); word {
	case "function", "modifier":
		return p.isIdentifier(1)
	case "constructor":
		return p.word(1) == "("
	default:
		return startsContract(word)
	}
}

func (p *parser) contract() *Contract {
	first := p.next
	contract := &Contract{Abstract: p.accept("abstract")}
	contract.Kind = p.take()
	if p.isIdentifier(0) {
		contract.Name = p.take()
	}
	for !p.done() && p.word(0) != "{" && !p.atDefinition() {
		if word := p.take(); (word == "is" || word == ",") && p.isIdentifier(0) {
			contract.Bases = append(contract.Bases, p.invocation())
		}
	}
	if open := p.next; p.accept("{") {
		for !p.done() && !contract.Closed && !startsContract(p.word(0)) {
			if contract.Closed = p.accept("}"); !contract.Closed {
				p.member(&contract.Members, contract.Name)
			}
		}
		contract.Body = p.since(open)
	}
	contract.Range = p.since(first)
	return contract
}

func (p *parser) invocation() Invocation {
	var name strings.Builder
	name.WriteString(p.take())
	for p.word(0) == "." && p.isIdentifier(1) {
		name.WriteString(p.take() + p.take())
	}
	return Invocation{Name: name.String(), HasArguments: len(p.parenthesized()) > 0}
}

// parenthesized reads a pair of parentheses, if one starts here, and returns the tokens between them.
func (p *parser) parenthesized() []Token {
	if !p.accept("(") {
		return nil
	}
	first := p.next
	for depth := 1; !p.done() && p.word(0) != ";" && !p.atDefinition(); {
		switch p.word(0) {
		case "(":
			depth++
		case ")":
			depth--
		case "{", "}":
			if depth == 1 && p.word(1) != "}" && p.word(2) != ":" && p.word(1) != ")" && p.word(1) != "," {
				return p.Tokens[first:p.next]
			}
		}
		p.next++
		if depth == 0 {
			return p.Tokens[first : p.next-1]
		}
	}
	return p.Tokens[first:p.next]
}

// member reads one declaration, and always at least one token.
func (p *parser) member(members *Members, contractName string) {
	first := p.next
	switch word := p.word(0); {
	case word == "function", word == "modifier",
		(word == "constructor" || word == "fallback" || word == "receive") && p.word(1) == "(":
		if function := p.function(contractName); function != nil {
			members.Functions = append(members.Functions, function)
			return
		}
		p.next = first
	}
	members.Others = append(members.Others, p.declaration())
}

func (p *parser) declaration() Declaration {
	first := p.next
	declaration := Declaration{Keyword: p.take()}
	named := false
	switch declaration.Keyword {
	case "struct", "enum", "event", "error", "type":
		if named = p.isIdentifier(0); named {
			declaration.Name = p.take()
		}
	case "using", "import", "pragma":
		named = true
	case ";", "}":
		declaration.Range = p.since(first)
		return declaration
	}
	endsWithBrace := declaration.Keyword == "struct" || declaration.Keyword == "enum"
	for depth := 0; !p.done() && !p.atDefinition() && (depth > 0 || p.word(0) != "}"); {
		identifier := p.isIdentifier(0)
		word := p.take()
		switch {
		case word == "{":
			depth++
		case word == "}":
			depth--
		case named:
		case word == "=":
			named = true
		case word == "public":
			declaration.Public = true
		case identifier:
			declaration.Name = word
		}
		if depth == 0 && (word == ";" || word == "}" && endsWithBrace) {
			break
		}
	}
	declaration.Range = p.since(first)
	return declaration
}

// function returns nil for a state variable of function type.
func (p *parser) function(contractName string) *Function {
	first := p.next
	function := &Function{Kind: p.take()}
	if p.isIdentifier(0) && (!p.atDefinition() || p.word(0) == "constructor") {
		function.Name = p.take()
	}
	function.Parameters = p.parameters()
	p.attributes(function)
	if function.Kind == "function" && function.Name == "" {
		if p.word(0) != "{" && len(function.Invocations) > 0 {
			return nil
		}
		function.Kind = "fallback"
	} else if function.Kind == "function" && function.Name == contractName {
		function.Kind, function.Name = "constructor", ""
	}
	if open := p.next; p.accept("{") {
		function.Unbalanced = !p.body(first)
		function.Body = p.since(open)
	} else {
		p.accept(";")
	}
	function.Range = p.since(first)
	return function
}

func (p *parser) attributes(function *Function) {
	for p.isIdentifier(0) && !p.atDefinition() {
		switch p.word(0) {
		case "public", "external", "internal", "private":
			function.Visibility = p.take()
		case "pure", "view", "constant", "payable":
			function.Mutability = p.take()
		case "virtual", "override":
			function.Overrides = p.take() == "override" || function.Overrides
			p.parenthesized()
		case "returns":
			p.take()
			function.Returns = p.parameters()
		default:
			function.Invocations = append(function.Invocations, p.invocation())
		}
	}
}

func (p *parser) parameters() []Parameter {
	var parameters []Parameter
	var words []string
	depth := 0
	for _, token := range p.parenthesized() {
		switch word := token.In(p.Text); {
		case word == "," && depth == 0 && len(words) > 0:
			parameters, words = append(parameters, splitParameter(words)), nil
			continue
		case word == "(":
			depth++
		case word == ")":
			depth--
		}
		words = append(words, token.In(p.Text))
	}
	if len(words) > 0 {
		parameters = append(parameters, splitParameter(words))
	}
	return parameters
}

func splitParameter(words []string) Parameter {
	var parameter Parameter
	if last := len(words) - 1; last > 0 && words[last-1] != "." && isWordByte(words[last][0]) {
		switch words[last] {
		case "memory", "storage", "calldata", "payable", "view", "pure", "internal", "external":
		default:
			parameter.Name, words = words[last], words[:last]
		}
	}
	if last := len(words) - 1; last > 0 {
		switch words[last] {
		case "memory", "storage", "calldata":
			parameter.Location, words = words[last], words[:last]
		}
	}
	parameter.Type = words
	return parameter
}

// body reads up to the end of a body whose opening brace was just read, and reports whether its
// braces match. header indexes the function's first token.
func (p *parser) body(header int) bool {
	margin, ownLine := p.indentation(header)
	useMargin := p.byIndentation && ownLine
	depth, closedEarly := 1, false
	for !p.done() && (depth > 0 || useMargin) {
		last := false
		if indent, leads := p.indentation(p.next); useMargin && leads && indent <= margin {
			if last = indent == margin && p.word(0) == "}"; !last {
				break
			}
		}
		closedEarly = closedEarly || depth <= 0
		switch p.take() {
		case "{":
			depth++
		case "}":
			depth--
		}
		if last {
			break
		}
	}
	return depth == 0 && !closedEarly
}

// indentation returns the width of the blanks before a token, and whether nothing else precedes it on its line.
func (p *parser) indentation(index int) (width int, leads bool) {
	const tabWidth = 4
	for at := p.Tokens[index].Start - 1; at >= 0; at-- {
		switch p.Text[at] {
		case ' ':
			width++
		case '\t':
			width += tabWidth
		case '\n', '\r':
			return width, true
		default:
			return 0, false
		}
	}
	return width, true
}
