package harmless_test

import (
	"testing"

	"solward/lab/corpus"
	"solward/lab/harmless"
	"solward/solc/solctest"
)

// editsEach is how many edits a subject gets here. `solward-lab harmless` tries them all.
const editsEach = 2

func TestHarmlessEditsKeepFindings(t *testing.T) {
	subjects, err := harmless.Subjects("../..")
	if err != nil || len(subjects) == 0 {
		t.Fatalf("no subjects: %v", err)
	}
	for _, subject := range subjects {
		t.Run(subject.Name, func(t *testing.T) {
			t.Parallel()
			first := int(corpus.Draw("harmless", subject.Name) % uint64(len(harmless.Edits)))
			for i := range editsEach {
				edit := harmless.Edits[(first+i*len(harmless.Edits)/editsEach)%len(harmless.Edits)]
				trial, err := harmless.Try(t.Context(), solctest.Compiler(), subject, edit)
				if err != nil {
					t.Fatal(err)
				}
				for _, difference := range trial.Differences {
					t.Errorf("%s: %s", edit.Name, difference)
				}
			}
		})
	}
}

func TestEveryEditCompilesAndKeepsATakeover(t *testing.T) {
	subject := harmless.Subject{Files: map[string]string{"Vault.sol": `pragma solidity ^0.8.20;
contract Vault {
    address private owner;
    uint256 private paid;
    constructor() { owner = msg.sender; }
    function setOwner(address next) external { owner = next; }
    function pay(address payable to, uint256 amount) external { require(msg.sender == owner); paid += amount; to.transfer(amount); }
    receive() external payable {}
}`}}
	for _, edit := range harmless.Edits {
		trial, err := harmless.Try(t.Context(), solctest.Compiler(), subject, edit)
		if err != nil || trial.Edited == nil || trial.Findings != 1 || len(trial.Differences) > 0 {
			t.Errorf("%s: %+v, %v", edit.Name, trial, err)
		}
	}
}
