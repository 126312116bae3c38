package summary

import (
	"slices"
	"strconv"
	"strings"

	"solward/solc"
)

// A Field is a state variable of an upgradeable contract, one of its namespaces, or a member of a struct.
type Field struct {
	Name string
	// Site is that of its name. It is zero in a dependency.
	Site Site `json:",omitzero"`
	// Position spells the slot and the offset, counted from the struct's start for a member. A namespace has its name there.
	Position string
	// Type leaves out what does not touch the layout: the names of contracts, enums and structs.
	Type string
	// Members are those of the struct that it is, or that it maps to or lists.
	Members []Field `json:",omitzero"`
}

// maxNesting ends a struct that holds itself.
const maxNesting = 4

// storage returns what an upgrade must leave in place. Gaps are left out, as they are there to be used up.
func (s *Summariser) storage() []Field {
	if s.Definition.Abstract || s.Upgradeable() == "" {
		return nil
	}
	fields := fieldsOf(slices.DeleteFunc(slices.Clone(s.Storage), func(variable solc.StorageVariable) bool { return variable.Transient || isGap(variable) }), 0)
	for _, base := range s.Definition.Bases {
		for _, function := range base.Children {
			if space := namespaceOf(function); space != nil && !slices.ContainsFunc(fields, func(f Field) bool { return f.Position == space.Name }) {
				fields = append(fields, Field{space.Name, ownSite(space), space.Name, "struct", fieldsOf(solc.StorageTypeOf(space).Members, 1)})
			}
		}
	}
	return fields
}

func isGap(variable solc.StorageVariable) bool {
	declaration := variable.Declaration
	return variable.Type.Kind == solc.StoredFixedArray && declaration.Visibility != "public" &&
		!declaration.Parent.Has(func(node *solc.Node) bool { return node.Declaration == declaration })
}

// namespaceOf returns the struct to which a function without arguments points in assembly, or nil.
func namespaceOf(function *solc.Node) *solc.Node {
	results := function.Results()
	if len(results) != 1 || results[0].Location != "storage" || len(function.Parameters()) > 0 ||
		!function.Has(func(node *solc.Node) bool { return node.Kind == "InlineAssembly" }) {
		return nil
	}
	return results[0].Child("typeName").Declaration
}

func ownSite(declaration *solc.Node) Site {
	if declaration.Span.Source.Dependency {
		return Site{}
	}
	return SiteOf(declaration.NameSpan)
}

func fieldsOf(variables []solc.StorageVariable, depth int) (fields []Field) {
	for _, variable := range variables {
		field := Field{Name: variable.Declaration.Name, Site: ownSite(variable.Declaration), Position: "slot " + variable.Slot.Dec(), Type: layoutType(variable.Type)}
		if variable.Offset > 0 {
			field.Position += ", byte " + strconv.Itoa(variable.Offset)
		}
		inner := variable.Type
		for inner.Element != nil {
			inner = inner.Element
		}
		if depth < maxNesting {
			field.Members = fieldsOf(inner.Members, depth+1)
		}
		fields = append(fields, field)
	}
	return fields
}

func layoutType(shape *solc.StorageType) string {
	switch shape.Kind {
	case solc.StoredMapping:
		return "mapping(" + layoutType(shape.Key) + " => " + layoutType(shape.Element) + ")"
	case solc.StoredDynamicArray, solc.StoredFixedArray:
		element := layoutType(shape.Element)
		if shape.Element.Kind == solc.StoredStruct {
			// A longer struct moves every element but the first.
			element = "struct of " + shape.Element.Slots.Dec() + " slots"
		}
		if shape.Kind == solc.StoredFixedArray {
			return element + "[" + shape.Length.Dec() + "]"
		}
		return element + "[]"
	case solc.StoredBytes:
		return "bytes"
	}
	if defined := shape.Definition; defined != nil && defined.Kind == "UserDefinedValueTypeDefinition" {
		return defined.Child("underlyingType").Type
	}
	word, _, _ := strings.Cut(shape.Label, " ")
	return strings.Replace(word, "contract", "address", 1)
}
