package malicious

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/core/vm"
	"pgregory.net/rapid"

	"solward/models/intent"
	"solward/models/nn"
)

func opcodes(ops ...vm.OpCode) (code []byte) {
	for _, op := range ops {
		code = append(code, byte(op))
	}
	return code
}

func TestCommandsLeaveOutTheOpeningAndTheMoves(t *testing.T) {
	code := Code{Opcodes: opcodes(vm.PUSH1, vm.PUSH1, vm.MSTORE, vm.CALLDATALOAD, vm.SHR, vm.DUP1, vm.PUSH4, vm.EQ, vm.JUMPI, vm.JUMPDEST, vm.SWAP1, vm.SSTORE)}
	if got, want := code.Commands(), opcodes(vm.EQ, vm.JUMPI, vm.SSTORE); !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestWindowsCoverEveryCommandOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		commands := bytes.Repeat([]byte{1, 2, 3, 4, 5, 6, 7}, 500)[:rapid.IntRange(0, 3500).Draw(t, "length")]
		windows := Windows(commands)
		if !bytes.Equal(slices.Concat(windows...), commands) || slices.ContainsFunc(windows, func(w []byte) bool { return len(w) == 0 || len(w) > Window }) {
			t.Fatalf("%d windows", len(windows))
		}
	})
}

func TestTheDecoderDoesNotSeeAhead(t *testing.T) {
	decoder, tape := NewDecoder(nn.NewParams(1)), nn.Infer()
	defer tape.Release()
	first, _ := decoder.Read(tape, []byte{1, 2, 3})
	second, _ := decoder.Read(tape, []byte{1, 2, 9})
	if !slices.Equal(first.Row(1), second.Row(1)) || slices.Equal(first.Row(2), second.Row(2)) {
		t.Error("a command must change its own row and no earlier one")
	}
}

func TestTheVerdictTurnsAtTheKindsOwnThreshold(t *testing.T) {
	ensemble := Ensemble{Weights: []float64{1, 2}, Thresholds: Logits{Ponzi: -1, RugPull: 5, Bot: math.Inf(1)}}
	if got := ensemble.Judge([]Logits{{Ponzi: 1, RugPull: 4, Honeypot: -1, Bot: 99}, {Ponzi: -1}}); got != (Verdict{Ponzi, 0.5}) || !got.Suspicious() {
		t.Errorf("got %+v", got)
	}
}

func TestAChecklistRowHoldsSharesAndMarks(t *testing.T) {
	code := Code{Opcodes: opcodes(vm.CALL, vm.ADD, vm.ADD, vm.ADD), Words: []string{"bot"}, Traits: []string{"pays"}}
	checklist := Checklist{Opcodes: opcodes(vm.ADD, vm.MUL)}
	checklist.Buckets[RugPull] = textBuckets("trait", []string{"bot", "pays"})
	if got, want := checklist.Row(RugPull, code, Items(code.Bags())), []float64{4, 0.75, 0, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyTheSecondBagOfSourceSeesNames(t *testing.T) {
	plain := SourceBags([]intent.Sequence{{{ID: 1}, {ID: 2, Role: intent.MapToFlag}, {ID: 3}}})
	renamed := SourceBags([]intent.Sequence{{{ID: 1}, {ID: 7, Role: intent.MapToFlag}, {ID: 8, Role: intent.MapToFlag + intent.StateOther + 1}, {ID: 3}}})
	if len(plain[0].Buckets) != 1 || !slices.Equal(plain[0].Buckets, renamed[0].Buckets) || slices.Equal(plain[1].Buckets, renamed[1].Buckets) {
		t.Errorf("got %v and %v", plain, renamed)
	}
}
