package solc_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"solward/solc"
	"solward/solc/solctest"
)

// randomStorage declares structs and variables of every kind of type, in a contract C and its bases.
func randomStorage(seed uint64, values ...string) string {
	random := rand.New(rand.NewPCG(seed, 0))
	values = append(values, "bool", "address", "uint", "uint8", "int24", "uint128", "uint200", "bytes1", "bytes20", "bytes32", "string", "bytes", "Mood", "Root")
	var anyType func(structs int) string
	anyType = func(structs int) string {
		switch choice := random.IntN(12); {
		case choice == 0:
			return "mapping(address => " + anyType(structs) + ")"
		case choice == 1:
			return anyType(structs) + "[]"
		case choice <= 3:
			return fmt.Sprintf("%s[N + %d]", anyType(structs), random.IntN(9))
		case choice == 4 && structs > 0:
			return fmt.Sprint("S", random.IntN(structs))
		}
		return values[random.IntN(len(values))]
	}
	count := 0
	declare := func(variables, structs int) (text string) {
		for range variables {
			count++
			text += fmt.Sprintf("%s v%d; ", anyType(structs), count)
		}
		return text
	}
	root := "enum Mood { Up, Down } uint constant N = 2; struct Tree { uint8 a; mapping(uint => Tree[2]) kids; } Tree tree; "
	for i := range 6 {
		root += fmt.Sprintf("struct S%d { %s}\n", i, declare(4, i))
	}
	return fmt.Sprintf("contract Root { %s%s}\ncontract A is Root { %s}\ncontract B is Root { %s}\ncontract C is B, A { %s function f() public {} }",
		root, declare(20, 6), declare(20, 6), declare(20, 6), declare(20, 6))
}

type solcLayout struct {
	Storage []solcVariable
	Types   map[string]struct {
		Label, NumberOfBytes, Key, Value, Base string
		Members                                []solcVariable
	}
}

type solcVariable struct {
	Label, Slot, Type string
	Offset            int
}

func (l solcLayout) compare(t *testing.T, got []solc.StorageVariable, want []solcVariable, depth int) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d variables, want %d", len(got), len(want))
	}
	for i, variable := range got {
		if variable.Declaration.Name != want[i].Label || variable.Slot.Dec() != want[i].Slot || variable.Offset != want[i].Offset {
			t.Fatalf("%s is at %s+%d, want %+v", variable.Declaration.Name, variable.Slot.Dec(), variable.Offset, want[i])
		}
		l.compareType(t, variable.Type, want[i].Type, depth)
	}
}

func (l solcLayout) compareType(t *testing.T, got *solc.StorageType, id string, depth int) {
	t.Helper()
	want := l.Types[id]
	if size := fmt.Sprint(got.Slots.Uint64() * uint64(got.Size)); size != want.NumberOfBytes {
		t.Fatalf("%s takes %s bytes, want %+v", got.Label, size, want)
	}
	if depth == 0 {
		return
	}
	if element := want.Value + want.Base; element != "" {
		l.compareType(t, got.Element, element, depth-1)
	}
	l.compare(t, got.Members, want.Members, depth-1)
}

func layoutBySolc(t *testing.T, unit *solc.Unit, text, output string) solcLayout {
	t.Helper()
	input := fmt.Sprintf(`{"language": "Solidity", "sources": {"A": {"content": %q}}, "settings": {"outputSelection": {"A": {"C": [%q]}}}}`, text, output)
	answer, err := solctest.Compiler().Pool.Run(t.Context(), unit.Version, []byte(input))
	var parsed struct {
		Contracts map[string]map[string]map[string]solcLayout
	}
	if err != nil || json.Unmarshal(answer, &parsed) != nil {
		t.Fatalf("got %.300s, %v", answer, err)
	}
	return parsed.Contracts["A"]["C"][output]
}

func TestStorageIsLaidOutAsBySolc(t *testing.T) {
	for seed := range uint64(4) {
		text := "pragma solidity ^0.8.29; type Price is uint96;" +
			randomStorage(seed, "Price", "address payable", "ufixed64x2", "function(uint) external", "function(uint[3] memory) internal")
		if seed%2 == 1 {
			text = strings.Replace(text, "is B, A {", "is B, A layout at 2 ** 200 + 7 { uint immutable i = 1;", 1)
		}
		unit := solctest.Source(t, text)
		want := layoutBySolc(t, unit, text, "storageLayout")
		want.compare(t, contractNamed(t, unit, "C").Storage, want.Storage, 5)
	}
}

// Solc reports no layout before 0.5.13, but its rules are the same.
func TestOldCompilersHaveStorageToo(t *testing.T) {
	text := strings.ReplaceAll(randomStorage(7), "N + ", "1")
	want := layoutBySolc(t, solctest.Source(t, "pragma solidity ^0.8.0;"+text), text, "storageLayout")
	for _, pragma := range []string{"0.4.13", "^0.4.26", "^0.6.0"} {
		want.compare(t, contractNamed(t, solctest.Source(t, "pragma solidity "+pragma+";"+text), "C").Storage, want.Storage, 5)
	}
}

func TestTransientStorageHasItsOwnSlots(t *testing.T) {
	unit := solctest.Source(t, `pragma solidity ^0.8.29;
		contract C layout at 9 { bool transient a; uint b; address transient c; uint transient d; function f() external {} }`)
	var got []string
	for _, variable := range contractNamed(t, unit, "C").Storage {
		got = append(got, fmt.Sprintf("%s %s+%d %t", variable.Declaration.Name, variable.Slot.Dec(), variable.Offset, variable.Transient))
	}
	if want := "a 0+0 true, b 9+0 false, c 0+1 true, d 1+0 true"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestNamespaceHasAShape(t *testing.T) {
	unit := solctest.Source(t, "pragma solidity ^0.8.0; contract C { struct Space { uint n; bool on; address owner; } function f() external {} }")
	shape := solc.StorageTypeOf(find(t, unit, "StructDefinition", "Space"))
	if owner := shape.Members[2]; shape.Label != "struct C.Space" || owner.Slot.Uint64() != 1 || owner.Offset != 1 || owner.Type.Size != 20 {
		t.Errorf("%s has the member %+v", shape.Label, owner)
	}
}
