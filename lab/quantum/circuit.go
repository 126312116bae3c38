package quantum

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	"solward/models/quantum"
	"solward/models/weakness"
)

// CircuitQASM returns a rule's shipped QNN or VQC on a seeded random input as OpenQASM 2.0. The last line is a
// comment with the expectation of Z on qubit 0.
func CircuitQASM(model, rule string, seed uint64) (string, error) {
	bundle, err := weakness.Embedded()
	if err != nil {
		return "", err
	}
	models, err := bundle.Rule(rule)
	if err != nil {
		return "", err
	}
	trained := map[string]*quantum.Variational{weakness.QNN.String(): models.QNN, weakness.VQC.String(): models.VQC}[model]
	if trained == nil {
		return "", fmt.Errorf("the model %q is not one circuit: choose qnn or vqc", model)
	}
	row := uniformRow(models.Inputs.Width(), rand.New(rand.NewPCG(seed, 0)))
	circuit, _ := trained.Ansatz.Circuit()
	return circuit.QASM(trained.Angles(row)) + "// z0 = " + strconv.FormatFloat(trained.Decide(row), 'f', -1, 64) + "\n", nil
}
