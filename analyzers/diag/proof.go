package diag

import (
	"fmt"
	"strings"

	"solward/analyzers/proof"
)

// confirmation ends the message of a finding that has a proof.
const confirmation = " Confirmed by execution."

// A Proof is a sequence of transactions that showed a finding's harm on the contract's own bytecode.
// As in a finding's message, its texts are plain, with code in backticks.
type Proof struct {
	Summary string
	Steps   []ProofStep
	Values  []proof.Value
	Test    proof.Test
	// Path is the file of the contract that was deployed, and Compiler the version that compiled it.
	Path, Compiler string
}

// A ProofStep is a step with the place of the function that it calls, or else the finding's own.
type ProofStep struct {
	Location
	proof.Step
}

// Lines returns the summary, the numbered steps and the values.
func (p *Proof) Lines() []string {
	lines := []string{p.Summary}
	for i, step := range p.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, step.Text))
	}
	for _, value := range p.Values {
		lines = append(lines, value.String())
	}
	return lines
}

// ConfirmedBy returns the finding with a proof.
func (f Finding) ConfirmedBy(found *Proof) Finding {
	f.Proof, f.Unproven, f.Message = found, "", strings.TrimSuffix(f.Message, confirmation)+confirmation
	return f
}
