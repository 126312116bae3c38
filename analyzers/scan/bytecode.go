package scan

import (
	"fmt"
	"sync"

	"solward/internal/fault"
	"solward/models/malicious"
)

// MaxCodeSize is the size of the largest code that is scanned, in bytes. Ethereum allows a tenth of it.
const MaxCodeSize = 256 << 10

var codeModel = sync.OnceValues(func() (*malicious.CodeModel, error) { return malicious.LoadCodeModel(malicious.Embedded()) })

// Bytecode scans runtime code.
func Bytecode(runtime []byte) (*Result, error) {
	switch {
	case len(runtime) == 0:
		return nil, fault.New(fault.NoCode, "there is no code: an interface, an abstract contract and a wallet have none")
	case len(runtime) > MaxCodeSize:
		return nil, fault.New(fault.TooLarge, "the code has %d bytes, and the limit is %d", len(runtime), MaxCodeSize)
	case IsCreation(runtime):
		return nil, fault.New(fault.CreationCode, "this is creation code: give the runtime code, which artifacts call deployedBytecode")
	}
	return deployed(runtime, "scan its address with --rpc")
}

// deployed scans code that is known to be runtime code. The advice goes with the verdict on a proxy.
func deployed(runtime []byte, advice string) (*Result, error) {
	if IsBareProxy(runtime) {
		result := newResult("bytecode")
		result.Verdict, result.Problems = Proxy, []string{"the code behind the proxy was not read: " + advice}
		return result, nil
	}
	model, err := codeModel()
	if err != nil {
		return nil, err
	}
	code, analysis, result := Read(runtime), Analyse(runtime), newResult("bytecode")
	code.Traits, result.Findings, result.Problems = analysis.Traits, analysis.Findings, analysis.Problems
	verdict := model.Judge(code)
	result.setVerdict(verdict)
	if verdict.Suspicious() {
		for _, dependency := range model.Networks.Explain(code, verdict.Kind)[:maxReasons] {
			if dependency.Ratio > 1 {
				result.Reasons = append(result.Reasons,
					fmt.Sprintf("%s: %.1f times as likely in %s as in ordinary code", dependency.Text, dependency.Ratio, verdict.Kind.Plural()))
			}
		}
	}
	return result, nil
}
