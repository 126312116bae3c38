package fix

import (
	"strings"
	"testing"
)

func TestSilence(t *testing.T) {
	for before, want := range map[string]string{
		"{\r\n\ta(); X;\r\n}": "{\r\n\t// solward-disable-next-line gas-dos\r\n\ta(); X;\r\n}",
		"X;":                  "// solward-disable-next-line gas-dos\nX;",
		"  // solward-disable-next-line arithmetic -- bounded\n  X;": "  // solward-disable-next-line gas-dos, arithmetic -- bounded\n  X;",
	} {
		if got := Silence(before, strings.Index(before, "X"), "gas-dos").Apply(before); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
