package bench

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

// blockSize is about the number of transactions in a block of Ethereum's.
const blockSize = 200

// Commands times the commands that no peer has, each from its start to its exit. The subject is one contract.
func (b Bench) Commands(ctx context.Context, subject Subject) error {
	return withSite(ctx, subject, func(s *site) error {
		code, err := s.runtimeCode(ctx)
		if err != nil {
			return err
		}
		inputs := map[string]string{"code.hex": hex.EncodeToString(code), "block.jsonl": transfers(blockSize), "Vault.sol": vault}
		if err := writeFiles(s.dir, inputs); err != nil {
			return err
		}
		for _, each := range []struct {
			input, job string
			contender
		}{
			{"none", "`--version`", b.solward("--version")},
			{"a vault with a reentrancy", "cold, `--prove`", b.solward("check", "--prove", "Vault.sol").forgetting(filepath.Join(s.cache(), "results"))},
			{"the source of " + subject.Name, "`scan`", b.solward("scan", s.sources[0])},
			{fmt.Sprintf("its bytecode, %.1f KB", float64(len(code))/1000), "`scan`", b.solward("scan", "code.hex")},
			{fmt.Sprintf("%d token transfers", blockSize), "`tx`", b.solward("tx", "block.jsonl")},
		} {
			entries, err := s.race(ctx, quickRuns, each.contender)
			if err != nil {
				return err
			}
			(&section{b.Out, each.input}).add(each.job, entries...)
		}
		return nil
	})
}

func (s *site) runtimeCode(ctx context.Context) ([]byte, error) {
	compilers := solc.NewCompiler(compiler.Options{})
	defer compilers.Close()
	job := compilers.Plan(project.Disk(nil), s.sources, project.Options{Roots: []string{s.dir}})[0]
	unit, err := compilers.Compile(ctx, job)
	if err != nil || len(unit.Contracts) == 0 {
		return nil, errors.Join(err, errors.New("there is no bytecode to scan"))
	}
	return unit.Contracts[0].Runtime.Bytes, nil
}

// transfers returns calls of an ERC-20's transfer, one a line, as a node would send them.
func transfers(count int) string {
	const line = `{"hash": "0x%064[1]x", "from": "0x%040[1]x", "to": "0x%040[2]x", "nonce": "0x%[1]x", "value": "0x0", ` +
		`"gas": "0x186a0", "gasPrice": "0x3b9aca00", "input": "0xa9059cbb%064[2]x%064[3]x"}` + "\n"
	var lines strings.Builder
	for number := range count {
		fmt.Fprintf(&lines, line, number+1, number+count, number*1e15)
	}
	return lines.String()
}
