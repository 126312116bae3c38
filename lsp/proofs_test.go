package lsp_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"solward/lsp/lsptest"
)

const confirmed = " Confirmed by execution."

func isConfirmed(diagnostics []protocol.Diagnostic) bool {
	return len(diagnostics) == 1 && strings.HasSuffix(fmt.Sprint(diagnostics[0].Message), confirmed)
}

func TestAProofFollowsTheDiagnosticAndLastsAsLongAsTheCode(t *testing.T) {
	s := start(t)
	file := s.open("Vault.sol", vault)
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool { return isConfirmed(heard.Diagnostics[file].Diagnostics) }))
	wantParts(t, s.hover(s.At(file, theCall)), "**Confirmed by execution:** ", "\n1. ", "withdraw()")
	wantParts(t, s.lenses(file)[0].Command.Title, "(confirmed)")

	write := s.actions(s.At(file, theCall))[1].Command
	_, err := s.ExecuteCommand(s.ctx, &protocol.ExecuteCommandParams{Command: write.Command, Arguments: write.Arguments})
	s.must(err)
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		test, err := os.ReadFile(heard.Shown[0].FsPath())
		wantParts(t, fmt.Sprint(string(test), err), "../Vault.sol", "function test")
		return true
	}))

	first := map[int32]bool{}
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		heard.OnDiagnostics = func(params protocol.PublishDiagnosticsParams) {
			version, _ := params.Version.Get()
			if _, seen := first[version]; !seen {
				first[version] = isConfirmed(params.Diagnostics)
			}
		}
		return true
	}))
	for _, edit := range []struct {
		old, replacement string
		kept             bool
	}{{"contract", "// A comment.\ncontract", true}, {"+= msg.value", "+= msg.value + 0", false}} {
		s.replace(file, edit.old, edit.replacement)
		s.expect(file, "reentrancy:10")
		s.must(s.Await(s.ctx, func(*lsptest.Heard) bool {
			if first[s.Version(file)] != edit.kept {
				t.Errorf("after %q, the first diagnostics are confirmed: %t", edit.replacement, !edit.kept)
			}
			return true
		}))
	}
}
