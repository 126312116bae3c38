//go:build linux

package bench

import (
	"os/exec"
	"strings"
	"testing"
)

func TestMeasureTellsChildrenFromTheirParent(t *testing.T) {
	const busy = "i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done"
	own, err := Measure(t.Context(), exec.Command("sh", "-c", busy))
	if err != nil || own.Children != 0 || own.CPU == 0 {
		t.Errorf("a busy parent: got %+v, %v", own, err)
	}
	child, err := Measure(t.Context(), exec.Command("sh", "-c", "("+busy+"); exit 1"), 1)
	if err != nil || child.Children == 0 || child.Children > child.CPU {
		t.Errorf("a busy child: got %+v, %v", child, err)
	}
}

func TestAFailedRunIsNotAMeasurement(t *testing.T) {
	if _, err := Measure(t.Context(), exec.Command("sh", "-c", "echo why; exit 2"), 1); err == nil || !strings.HasSuffix(err.Error(), "why\n") {
		t.Errorf("got %v", err)
	}
}
