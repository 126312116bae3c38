//go:build peers

package quantum

import (
	"cmp"
	"os"
	"os/exec"
	"testing"
)

// PENNYLANE_PYTHON names a Python that has PennyLane installed.
func TestAgreesWithLivePennyLane(t *testing.T) {
	command := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("PENNYLANE_PYTHON"), "python3"), "testdata/record.py", "2", "200")
	command.Stderr = os.Stderr
	compareWithPennyLane(t, must(command.Output()))
}
