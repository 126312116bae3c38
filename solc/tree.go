package solc

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"solward/solc/harness"
	"solward/solc/syntax"
)

// A treeDecoder reads solc's compact AST into nodes, in one pass and without the generated ones.
type treeDecoder struct {
	declarations map[int]*Node
	// references and lineages wait for link, because an id may be used before it is read.
	references []reference
	lineages   []reference
	// words holds one copy of each string.
	words map[string]string

	input    *jsontext.Decoder
	prepared *harness.Source
	source   *Source
	err      error
}

type reference struct {
	from *Node
	id   int
}

// details holds what a node's JSON says that the Node keeps in another form.
type details struct {
	id                             int
	constructor, constant, payable bool
	unimplemented                  bool
}

func newTreeDecoder(declarations map[int]*Node) *treeDecoder {
	return &treeDecoder{declarations: declarations, words: map[string]string{}}
}

func (d *treeDecoder) decode(tree []byte, prepared *harness.Source, source *Source) (*Node, error) {
	d.input, d.prepared, d.source = jsontext.NewDecoder(bytes.NewBuffer(tree), lenient()), prepared, source
	root := d.node("")
	if d.err != nil {
		return nil, fmt.Errorf("cannot read solc's syntax tree: %w", d.err)
	}
	return root, nil
}

// link resolves the ids of all the trees decoded so far.
func (d *treeDecoder) link() {
	for _, reference := range d.references {
		reference.from.Declaration = d.declarations[reference.id]
	}
	for _, reference := range d.lineages {
		if base := d.declarations[reference.id]; base != nil {
			reference.from.Bases = append(reference.from.Bases, base)
		}
	}
}

// value returns the next value's JSON, which is valid until the next read.
func (d *treeDecoder) value() []byte {
	value, err := d.input.ReadValue()
	if err != nil && d.err == nil {
		d.err = err
	}
	return value
}

func (d *treeDecoder) delimiter() {
	if _, err := d.input.ReadToken(); err != nil && d.err == nil {
		d.err = err
	}
}

// more reports whether the open object or array has another element, and closes it if not.
func (d *treeDecoder) more() bool {
	if kind := d.input.PeekKind(); d.err == nil && kind != '}' && kind != ']' {
		return true
	}
	d.delimiter()
	return false
}

// word reads a string. Any other value counts as the empty one.
func (d *treeDecoder) word() string {
	quoted := d.value()
	word, known := d.words[string(quoted)]
	if !known {
		plain, _ := jsontext.AppendUnquote(nil, quoted)
		word = string(plain)
		d.words[string(quoted)] = word
	}
	return word
}

func (d *treeDecoder) flag() bool { return string(d.value()) == "true" }

func (d *treeDecoder) number() int {
	number, err := strconv.Atoi(string(d.value()))
	if err != nil {
		return -1
	}
	return number
}

// node reads an object. It returns nil if that is generated code, or no node at all.
func (d *treeDecoder) node(role string) *Node {
	node, extra := &Node{Role: role}, details{}
	for d.delimiter(); d.more(); {
		d.field(node, &extra, d.word())
	}
	if node.Kind == "SourceUnit" {
		node.Span = Span{d.source, 0, len(d.source.Text)}
	}
	if node.Kind == "" || node.Span.Source == nil || strings.HasPrefix(node.Name, harness.Prefix) {
		return nil
	}
	slices.SortStableFunc(node.Children, func(a, b *Node) int { return a.Span.Start - b.Span.Start })
	if isDeclaration(node.Kind) {
		d.declarations[extra.id] = node
	}
	d.normalize(node, extra)
	return node
}

func isDeclaration(kind string) bool {
	return strings.HasSuffix(kind, "Definition") || kind == "VariableDeclaration" || kind == "EnumValue" || kind == "ImportDirective"
}

func (d *treeDecoder) field(node *Node, extra *details, key string) {
	if target := node.stringField(key); target != nil {
		*target = d.word()
		return
	}
	switch key {
	case "id":
		extra.id = d.number()
	case "src":
		node.Span = d.span(d.value())
	case "referencedDeclaration":
		d.references = append(d.references, reference{node, d.number()})
	case "linearizedBaseContracts":
		for d.delimiter(); d.more(); {
			d.lineages = append(d.lineages, reference{node, d.number()})
		}
	case "typeDescriptions":
		node.Type = d.typeString()
	case "isConstructor":
		extra.constructor = d.flag()
	case "constant", "isDeclaredConst":
		extra.constant = d.flag()
	case "payable":
		extra.payable = d.flag()
	case "fullyImplemented":
		extra.unimplemented = !d.flag()
	case "AST", "documentation", "externalReferences", "exportedSymbols", "argumentTypes", "commonType", "symbolAliases":
		d.value()
	default:
		d.children(node, key)
	}
}

func (n *Node) stringField(key string) *string {
	switch key {
	case "nodeType":
		return &n.Kind
	case "name", "memberName":
		return &n.Name
	case "kind", "contractKind":
		return &n.Variant
	case "operator":
		return &n.Operator
	case "visibility":
		return &n.Visibility
	case "stateMutability", "mutability":
		return &n.Mutability
	case "functionSelector":
		return &n.Selector
	case "storageLocation":
		return &n.Location
	default:
		return nil
	}
}

func (d *treeDecoder) typeString() (description string) {
	for d.delimiter(); d.more(); {
		if d.word() == "typeString" {
			description = d.word()
		} else {
			d.value()
		}
	}
	return description
}

func (d *treeDecoder) children(parent *Node, role string) {
	switch d.input.PeekKind() {
	case '{':
		if child := d.node(role); child != nil {
			child.Parent, parent.Children = parent, append(parent.Children, child)
		}
	case '[':
		for d.delimiter(); d.more(); {
			d.children(parent, role)
		}
	default:
		d.value()
	}
}

// span reads "start:length:file".
func (d *treeDecoder) span(quoted []byte) Span {
	first, rest, _ := bytes.Cut(bytes.Trim(quoted, `"`), []byte(":"))
	second, _, _ := bytes.Cut(rest, []byte(":"))
	start, err := strconv.Atoi(string(first))
	length, _ := strconv.Atoi(string(second))
	if err != nil || start < 0 {
		return Span{}
	}
	extent, part := d.prepared.Locate(start, start+max(length, 0))
	if part != nil {
		return Span{}
	}
	return Span{d.source, extent.Start, extent.End}
}

// normalize gives a node the form that the newest compilers do.
func (d *treeDecoder) normalize(node *Node, extra details) {
	switch node.Kind {
	case "FunctionDefinition":
		normalizeFunction(node, extra)
	case "ModifierDefinition":
		node.Abstract = node.Child("body") == nil
	case "ContractDefinition":
		hidden := slices.ContainsFunc(node.Children, func(member *Node) bool {
			// Solc also calls a constructor internal because the harness has made its contract abstract.
			head, _, _ := strings.Cut(member.Span.Text(), "{")
			return member.Variant == "constructor" && member.Visibility == "internal" && slices.Contains(strings.Fields(strings.ReplaceAll(head, ")", " ")), "internal")
		})
		// Solc's own flag is also set where the harness added the keyword.
		node.Abstract = strings.HasPrefix(node.Span.Text(), "abstract") || extra.unimplemented || hidden || node.Variant == "interface"
	case "VariableDeclaration":
		if node.Mutability == "" && extra.constant {
			node.Mutability = "constant"
		} else if node.Mutability == "" {
			node.Mutability = "mutable"
		}
	case "UserDefinedTypeName":
		if path := node.Child("pathNode"); path != nil {
			node.Name = path.Name
		}
	}
	if isDeclaration(node.Kind) {
		node.NameSpan = d.nameSpan(node)
	}
}

func normalizeFunction(node *Node, extra details) {
	node.Abstract = node.Child("body") == nil
	switch {
	case node.Variant != "":
	case extra.constructor:
		node.Variant = "constructor"
	case node.Name == "":
		node.Variant = "fallback"
	default:
		node.Variant = "function"
	}
	switch {
	case node.Mutability != "":
	case extra.payable:
		node.Mutability = "payable"
	case extra.constant:
		node.Mutability = "view"
	default:
		node.Mutability = "nonpayable"
	}
}

// nameSpan finds a declaration's name. One without a name has its first word instead.
func (d *treeDecoder) nameSpan(node *Node) Span {
	extent := syntax.Range{Start: node.Span.Start, End: node.Span.End}
	if typeName := node.Child("typeName"); typeName != nil && node.Name != "" {
		extent.Start = min(typeName.Span.End, extent.End)
	}
	name := node.Name
	if node.Variant == "constructor" {
		// An old constructor bears its contract's name.
		node.Name = ""
	}
	for _, token := range d.prepared.File.Outline().TokensIn(extent) {
		if name == "" || token.In(d.source.Text) == name {
			return Span{d.source, token.Start, token.End}
		}
	}
	return node.Span
}
