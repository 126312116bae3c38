package scan

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"solward/analyzers"
	"solward/analyzers/evm"
	"solward/analyzers/intents"
	"solward/analyzers/rules"
	"solward/internal/fault"
	"solward/models/malicious"
	"solward/solc"
)

// MaxCodeSize is the size of the largest code that is scanned, in bytes. Ethereum allows a tenth of it.
const MaxCodeSize = 256 << 10

var codeModel = sync.OnceValues(func() (*malicious.CodeModel, error) { return malicious.LoadCodeModel(malicious.Embedded()) })

// signatures has a line for each common selector. `solward-lab malicious signatures` writes it.
//
//go:embed signatures.txt
var signatures string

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
	code, result := Read(runtime), newResult("bytecode")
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
	if err := result.addFindings(runtime); err != nil {
		result.Problems = append(result.Problems, "weaknesses and intents were not analysed: "+err.Error())
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return cmp.Compare(a.Selector, b.Selector) })
	return result, nil
}

func (r *Result) addFindings(runtime []byte) (err error) {
	defer func() {
		// Anyone can deploy any bytes. A fault of ours on them must neither end a stream nor pass as clean.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	contract := evm.Analyse(&solc.Contract{Runtime: &solc.Code{Bytes: runtime}})
	r.addProblems(contract)
	for _, rule := range rules.All {
		for _, candidate := range rule.Find(contract) {
			finding, shown, err := analyzers.Score(candidate, "")
			if err != nil {
				return err
			} else if shown {
				r.addFinding(candidate.Event.Entry, Finding{Rule: rule.Name, Severity: finding.Severity, Confidence: finding.Confidence, Message: finding.Message})
			}
		}
	}
	for _, evidence := range intents.Strongest(intents.Gather(contract)) {
		finding := Finding{Rule: evidence.Intent.Rule(), Severity: analyzers.Info, Confidence: evidence.Strength, Message: evidence.Message}
		if evidence.Endangers() {
			finding.Severity = analyzers.Warning
		}
		if evidence.Holds() {
			r.addFinding(evidence.Effect.Entry, finding)
		}
	}
	return nil
}

// addProblems names the entry points that the analysis gave up on, in one line for each cause.
func (r *Result) addProblems(contract *evm.Contract) {
	names := map[string][]string{}
	for _, entry := range contract.Entries {
		if entry.Err != nil {
			names[entry.Err.Error()] = append(names[entry.Err.Error()], entry.Name())
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(names)) {
		r.Problems = append(r.Problems, fmt.Sprintf("not fully analysed, since %s: %s", cause, strings.Join(names[cause], ", ")))
	}
}

func (r *Result) addFinding(entry *evm.Entry, finding Finding) {
	finding.Selector, finding.Confidence = entry.Name(), math.Round(finding.Confidence*100)/100
	if _, rest, known := strings.Cut(signatures, "\n"+finding.Selector+" "); known {
		finding.Signature, _, _ = strings.Cut(rest, "\n")
	}
	r.Findings = append(r.Findings, finding)
}
