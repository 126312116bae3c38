package solc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/holiman/uint256"
)

const slotSize = 32

// A StorageVariable is a state variable, or a member of a struct in storage.
type StorageVariable struct {
	// Declaration is the VariableDeclaration, which has the name.
	Declaration *Node
	// Slot is absolute for a state variable, and counts from the struct's first slot for a member.
	Slot uint256.Int
	// Offset counts bytes from the low end of the slot.
	Offset int
	// Transient is true in transient storage, whose slots have their own numbers.
	Transient bool
	Type      *StorageType
}

// A StorageKind says how a type's data is laid out.
type StorageKind uint8

// The kinds of stored type.
const (
	// StoredValue lies within one slot.
	StoredValue StorageKind = iota
	// StoredBytes is bytes or string: in its slot if short, else from the slot's hash on.
	StoredBytes
	// StoredStruct and StoredFixedArray lie in consecutive slots.
	StoredStruct
	StoredFixedArray
	// StoredDynamicArray has its length in its slot, and its elements from the slot's hash on.
	StoredDynamicArray
	// StoredMapping has each value at the hash of the key and the slot.
	StoredMapping
)

// A StorageType is the shape of stored data. A struct may hold itself through a mapping or a dynamic array, so types can form cycles.
type StorageType struct {
	Kind StorageKind
	// Label is solc's name, such as "mapping(address => struct Pool.User)".
	Label string
	// Definition declares a struct, an enum, a contract or a user-defined value type.
	Definition *Node
	// Size is the bytes of a value, and 32 for all other kinds. Slots is 1, except for structs and fixed arrays.
	Size  int
	Slots uint256.Int
	// Length is a fixed array's.
	Length uint256.Int
	// Key is a mapping's. Element is a mapping's value or an array's element.
	Key, Element *StorageType
	Members      []StorageVariable
}

// StorageTypeOf returns the shape that a StructDefinition, a VariableDeclaration or a type name has in storage.
// It serves data that no state variable declares, such as the struct of a namespace.
func StorageTypeOf(node *Node) *StorageType {
	layout := storageLayout{structs: map[*Node]*StorageType{}}
	defer layout.finish()
	return layout.typeOf(node)
}

// storageOf lays out a contract's variables by the language's rules, from the slot base on.
// Solc's own layout costs time, and needs 0.5.13.
func storageOf(contract *Node, base uint256.Int) []StorageVariable {
	layout := storageLayout{structs: map[*Node]*StorageType{}}
	defer layout.finish()
	var variables []StorageVariable
	persistent, transient := slotCursor{slot: base}, slotCursor{}
	for _, owner := range slices.Backward(contract.Bases) {
		for _, member := range owner.Children {
			switch {
			case member.Kind != "VariableDeclaration" || member.Mutability != "mutable":
			case member.Location == "transient":
				variables = append(variables, transient.place(member, layout.typeOf(member)))
			default:
				variables = append(variables, persistent.place(member, layout.typeOf(member)))
			}
		}
	}
	return variables
}

// A slotCursor is the next free place.
type slotCursor struct {
	slot   uint256.Int
	offset int
}

func (c *slotCursor) place(declaration *Node, shape *StorageType) StorageVariable {
	if c.offset+shape.Size > slotSize {
		c.align()
	}
	variable := StorageVariable{declaration, c.slot, c.offset, declaration.Location == "transient", shape}
	if shape.Kind == StoredValue {
		c.offset += shape.Size
	} else {
		c.slot.Add(&c.slot, &shape.Slots)
	}
	return variable
}

func (c *slotCursor) align() {
	if c.offset > 0 {
		c.slot.AddUint64(&c.slot, 1)
		c.offset = 0
	}
}

type storageLayout struct {
	structs map[*Node]*StorageType
	// waiting holds the mappings and dynamic arrays, whose elements may need the size of a struct that holds them.
	waiting []waitingElement
}

type waitingElement struct {
	container *StorageType
	element   *Node
}

func (l *storageLayout) finish() {
	for i := 0; i < len(l.waiting); i++ {
		container := l.waiting[i].container
		container.Element = l.typeOf(l.waiting[i].element)
	}
}

var withoutLocations = strings.NewReplacer(" storage ref", "", " storage pointer", "")

func (l *storageLayout) typeOf(node *Node) *StorageType {
	shape := &StorageType{Label: withoutLocations.Replace(node.Type), Size: slotSize, Slots: uint256.Int{1}}
	switch node.Kind {
	case "VariableDeclaration":
		if name := node.Child("typeName"); name != nil {
			return l.typeOf(name)
		}
	case "StructDefinition":
		return l.structOf(node)
	case "Mapping":
		shape.Kind, shape.Key = StoredMapping, l.typeOf(node.Child("keyType"))
		l.waiting = append(l.waiting, waitingElement{shape, node.Child("valueType")})
	case "ArrayTypeName":
		l.fillArray(shape, node)
	case "FunctionTypeName":
		if shape.Size = 8; node.Visibility == "external" {
			shape.Size = 24
		}
	case "UserDefinedTypeName":
		if shape.Definition = node.Declaration; shape.Definition == nil {
			break
		}
		if shape.Definition.Kind == "StructDefinition" {
			return l.structOf(shape.Definition)
		}
		shape.Size = definedSize(shape.Definition)
	default:
		if shape.Size = elementarySize(shape.Label); shape.Label == "bytes" || shape.Label == "string" {
			shape.Kind = StoredBytes
		}
	}
	return shape
}

func (l *storageLayout) structOf(definition *Node) *StorageType {
	if known := l.structs[definition]; known != nil {
		return known
	}
	shape := &StorageType{Kind: StoredStruct, Label: "struct " + definition.Name, Definition: definition, Size: slotSize}
	if owner := definition.Parent; owner.Kind == "ContractDefinition" {
		shape.Label = "struct " + owner.Name + "." + definition.Name
	}
	l.structs[definition] = shape
	var next slotCursor
	for _, member := range definition.All("members") {
		shape.Members = append(shape.Members, next.place(member, l.typeOf(member)))
	}
	next.align()
	if shape.Slots = next.slot; shape.Slots.IsZero() {
		shape.Slots.SetOne()
	}
	return shape
}

func (l *storageLayout) fillArray(shape *StorageType, node *Node) {
	// The length may be any constant expression, which solc has worked out for the label.
	length := strings.TrimSuffix(shape.Label[strings.LastIndexByte(shape.Label, '[')+1:], "]")
	if shape.Length.SetFromDecimal(length) != nil {
		shape.Kind = StoredDynamicArray
		l.waiting = append(l.waiting, waitingElement{shape, node.Child("baseType")})
		return
	}
	shape.Kind, shape.Element = StoredFixedArray, l.typeOf(node.Child("baseType"))
	perSlot := uint256.NewInt(uint64(slotSize / shape.Element.Size))
	shape.Slots.SubUint64(&shape.Length, 1).Div(&shape.Slots, perSlot).AddUint64(&shape.Slots, 1).Mul(&shape.Slots, &shape.Element.Slots)
	if shape.Length.IsZero() {
		shape.Slots.SetOne()
	}
}

func definedSize(definition *Node) int {
	switch definition.Kind {
	case "EnumDefinition":
		// Before 0.8 an enum may have more members than a byte can count.
		if len(definition.Children) > 256 {
			return 2
		}
		return 1
	case "UserDefinedValueTypeDefinition":
		return elementarySize(definition.Child("underlyingType").Type)
	default:
		return elementarySize("address")
	}
}

func elementarySize(label string) int {
	name := strings.TrimSuffix(label, " payable")
	if strings.Contains(label, "fixed") {
		// The number after the last x, as in "ufixed128x18", counts decimals.
		name = label[:strings.LastIndexByte(label, 'x')]
	}
	family := strings.TrimRight(name, "0123456789")
	width, err := strconv.Atoi(name[len(family):])
	switch {
	case family == "bool":
		return 1
	case family == "address":
		return 20
	case err != nil:
		return slotSize
	case family == "bytes":
		return width
	default:
		return width / 8
	}
}
