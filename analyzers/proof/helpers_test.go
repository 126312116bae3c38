package proof

import (
	"bytes"
	"flag"
	"os"
	"testing"

	"solward/solc/solctest"
)

var update = flag.Bool("update", false, "rewrite the helper contracts' bytecode")

func TestHelpersMatchTheirSource(t *testing.T) {
	unit := solctest.Source(t, "pragma solidity 0.7.6;\n"+attackerSource+standInSource)
	embedded := map[string][]byte{"Attacker": attackerCode, "StandIn": standInCode}
	for _, contract := range unit.Contracts {
		code := withoutSourceHashes(contract.Runtime.Bytes)
		if *update {
			if err := os.WriteFile("solidity/"+contract.Name+".bin", code, 0o644); err != nil {
				t.Fatal(err)
			}
		} else if !bytes.Equal(code, embedded[contract.Name]) {
			t.Errorf("%s.bin is out of date: run this test with -update", contract.Name)
		}
	}
}
