package quantum

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"solward/lab/learn"
	"solward/models/classical"
	"solward/models/weakness"
)

const (
	chosenOpcodes    = 8
	opcodeComponents = 2
)

// fitInputs reduces the opcodes on the training split. It keeps those that vary, and of them those that tell most
// of the label and least of the compiler's age and the function's size; then it takes their principal components.
func fitInputs(rule RuleData) (weakness.Inputs, error) {
	inputs := weakness.Inputs{Evidence: rule.Evidence, Typical: make([]float64, len(rule.Evidence))}
	if len(rule.Train) == 0 {
		inputs.Opcodes = &classical.PCA{Components: make([][]float64, opcodeComponents)}
		return inputs, nil
	}
	byLabel := learn.Data{Weights: balancedWeights(rule.Train)}
	evidence := byLabel
	var modern, large []bool
	var sizes []float64
	for _, example := range rule.Train {
		byLabel.Rows, byLabel.Labels = append(byLabel.Rows, weakness.Shares(example.Opcodes)), append(byLabel.Labels, example.Positive)
		evidence.Rows = append(evidence.Rows, example.Evidence)
		modern, sizes = append(modern, example.Modern), append(sizes, floats.Sum(example.Opcodes))
	}
	for i := range inputs.Typical {
		inputs.Typical[i] = stat.Mean(evidence.Column(i), evidence.Weights)
	}
	middle := median(sizes)
	for _, size := range sizes {
		large = append(large, size > middle)
	}
	byAge, bySize := byLabel, byLabel
	byAge.Labels, bySize.Labels = modern, large
	varying := slices.DeleteFunc(learn.Varying(byLabel, 1e-5), isPlumbing)
	if len(varying) == 0 {
		inputs.Opcodes = &classical.PCA{Components: make([][]float64, opcodeComponents)}
		return inputs, nil
	}
	chosen := learn.Best(varying, chosenOpcodes, func(feature int) float64 {
		confounding := learn.MutualInformation(byAge, feature) + learn.MutualInformation(bySize, feature)
		return learn.MutualInformation(byLabel, feature) - confounding
	})
	var err error
	inputs.Opcodes, err = learn.FitPCA(byLabel, chosen, opcodeComponents)
	return inputs, err
}

// isPlumbing reports whether a feature only moves values or control around. Such counts are the compiler's
// handwriting, and say nothing of what the code does.
func isPlumbing(feature int) bool {
	switch op := vm.OpCode(feature); op {
	case vm.POP, vm.JUMP, vm.JUMPDEST, vm.MLOAD, vm.MSTORE, vm.MCOPY, vm.INVALID:
		return true
	default:
		return op >= vm.PUSH0 && op <= vm.SWAP16 || feature != int(op)
	}
}
