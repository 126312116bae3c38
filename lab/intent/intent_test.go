package intent

import (
	"slices"
	"strings"
	"testing"

	"solward/analyzers/evm"
	model "solward/models/intent"
	"solward/solc/solctest"
)

const sample = `pragma solidity ^0.8.20;
library Math {
    function add(uint256 a, uint256 b) internal pure returns (uint256 c) { assembly { c := add(a, b) } }
    function unusedOuter() internal pure { unusedInner(); }
    function unusedInner() internal pure {}
}
contract Coin {
    address owner = msg.sender;
    mapping(address => uint256) public balanceOf;
    /// @param amount How many tokens to mint.
    function mint(uint256 amount) external { require(msg.sender == owner); balanceOf[owner] = Math.add(balanceOf[owner], amount); }
    function transfer(address to, uint256 amount) external { balanceOf[msg.sender] -= amount; balanceOf[to] += amount; }
}`

func expectMint(t *testing.T, text string) {
	t.Helper()
	contracts := solctest.Source(t, text).Contracts
	found := evidenceIn(evm.Analyse(contracts[len(contracts)-1]))
	if len(found) != 1 || intentOf(found[0]) != model.Mint {
		t.Errorf("the evidence is %v in\n%s", found, text)
	}
}

func TestRenamingKeepsTheInterfaceAndTheMeaning(t *testing.T) {
	renamed := newRenamer(1).source(sample)
	for word, want := range map[string]bool{"mint": false, "owner": false, "Math": false, "balanceOf": true, "transfer": true} {
		if strings.Contains(renamed, word) != want {
			t.Errorf("%s: present is not %v in\n%s", word, want, renamed)
		}
	}
	expectMint(t, renamed)
}

func TestTrimmingKeepsOffsetsAndTheMeaning(t *testing.T) {
	trimmed := trim(map[string]string{"": sample})[""]
	if strings.Index(trimmed, "function transfer") != strings.Index(sample, "function transfer") || strings.Contains(trimmed, "unused") {
		t.Errorf("trimmed to\n%s", trimmed)
	}
	expectMint(t, trimmed)
}

func TestReadLabelsNameIntents(t *testing.T) {
	var known []string
	for each := range model.Count {
		known = append(known, each.String())
	}
	for id, names := range readLabels() {
		for _, name := range names {
			if !slices.Contains(known, name) {
				t.Errorf("%s has the unknown intent %q", id, name)
			}
		}
	}
}
