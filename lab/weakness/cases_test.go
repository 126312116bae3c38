package weakness

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"solward/solc/solctest"
)

const till = `pragma solidity ^0.8.0;
contract Till {
    function careless(address to) external payable { to.call{value: msg.value}(""); }
    function careful(address to) external payable { (bool ok,) = to.call{value: msg.value}(""); require(ok); }
}`

func TestListingNamesEachMissAndFalseAlarm(t *testing.T) {
	const careless, careful = `{"rule": "unchecked-call", "file": "Till.sol", "line": 3}`, `{"rule": "unchecked-call", "file": "Till.sol", "line": 4}`
	folder := t.TempDir()
	for name, expect := range map[string]string{
		"right":   `{"must": [` + careless + `], "must_not": [` + careful + `]}`,
		"swapped": `{"must": [` + careful + `], "must_not": [` + careless + `]}`,
	} {
		root := filepath.Join(folder, name)
		err := errors.Join(os.Mkdir(root, 0o750),
			os.WriteFile(filepath.Join(root, "Till.sol"), []byte(till), 0o600),
			os.WriteFile(filepath.Join(root, "expect.json"), []byte(expect), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	lab := &Lab{compiler: solctest.Compiler()}
	var out strings.Builder
	if err := lab.List(t.Context(), &out, Listing{Sets: []string{Cases}, Rules: Rules, CasesFolder: folder, Details: true}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"MISS unchecked-call swapped Till.sol (lines 4-4)",
		"FALSE unchecked-call swapped Till.careless (Till.sol:3)",
		"2 of 2 compiled, 0 with problems, 1 fully right",
		"found 1 of 2, 1 false of 2",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in:\n%s", want, out.String())
		}
	}
}
