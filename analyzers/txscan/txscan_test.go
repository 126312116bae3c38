package txscan

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"solward/internal/fault"
	"solward/internal/stream"
)

var (
	hash      = `"0x` + strings.Repeat("1a", 32) + `"`
	recipient = `"to": "0x` + strings.Repeat("2b", 20) + `"`
	calldata  = "a9059cbb" + strings.Repeat("0", 24) + strings.Repeat("3c", 20) + strings.Repeat("0", 56) + "3b9aca00"
	transfer  = `{"hash": ` + hash + `, ` + recipient + `, "input": "0x` + calldata +
		`", "gas": "0xf3c1", "gasPrice": "0x4a817c800", "nonce": "0x1f", "value": "0x0", "transactionIndex": "0x50"}`
	receipt = `{"transactionHash": ` + hash + `, ` + recipient + `, "gasUsed": "0xb41d", "cumulativeGasUsed": "0x5b8d80", "status": "0x1"}`
)

func read(input string) []Item { return slices.Collect(Read(stream.Values(strings.NewReader(input)))) }

func assess(t *testing.T, input string) *Result {
	t.Helper()
	result, err := read(input)[0].Assess()
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEveryFormGivesTheSameCall(t *testing.T) {
	want := read(`{"tx": ` + transfer + `, "receipt": ` + receipt + `}`)[0]
	if want.Err != nil || want.Receipt.GasUsed == nil || string(want.ID) != hash {
		t.Fatalf("%+v", want)
	}
	indented, err := json.MarshalIndent(json.RawMessage("["+receipt+","+transfer+"]"), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	decimal := strings.NewReplacer(`"gas": "0xf3c1"`, `"gasLimit": 62401`, `"0x1f"`, `"31"`, `"input": "0x`+calldata, `"data": "`+strings.ToUpper(calldata))
	ethers := strings.NewReplacer(`"0x4a817c800"`, `{"type": "BigNumber", "hex": "0x04a817c800"}`, `"0x0"`, `{"_hex": "0x00", "_isBigNumber": true}`)
	for _, form := range []string{
		ethers.Replace(transfer) + "\n" + strings.Replace(receipt, `"0x1"`, `"success"`, 1),
		strings.Replace(transfer, "{", `{"maxFeePerGas": "", `, 1) + "\n" + receipt,
		transfer + "\n" + receipt, string(indented), decimal.Replace(transfer) + "\r\n" + receipt + "\r\n",
		`{"jsonrpc": "2.0", "id": 7, "result": {"hash": ` + hash + `, "transactions": [` + transfer + "]}}\n" + `{"id": 8, "result": [` + receipt + "]}",
	} {
		if got := read(form); len(got) != 1 || !reflect.DeepEqual(got[0].Call, want.Call) || string(got[0].ID) != hash {
			t.Errorf("%s: got %+v", form, got)
		}
	}
}

func TestABadLineIsNamedAndTheStreamGoesOn(t *testing.T) {
	for line, want := range map[string]fault.Code{
		`{"to": `: fault.BadJSON, `5`: fault.BadJSON, `{"runtime": "00"}`: fault.BadTransaction, receipt: fault.BadTransaction,
		`{"to": "0x12"}`: fault.BadTransaction, `{"input": "0x123"}`: fault.BadTransaction, `{"input": "", "gas": -1}`: fault.BadTransaction,
		`{"transactions": [` + hash + `]}`: fault.BadTransaction, `{"result": null}`: fault.NotFound, `{"error": {}}`: fault.NodeFailed,
		`{"tx": ` + transfer + `, "receipt": ` + strings.ReplaceAll(receipt, "1a", "1b") + `}`: fault.BadTransaction,
		strings.Repeat("[", 99) + strings.Repeat("]", 99):                                      fault.TooLarge,
	} {
		if got := read(line + "\n" + transfer); len(got) != 2 || got[0].Err == nil || fault.Of(got[0].Err).Code != want || got[1].Err != nil {
			t.Errorf("%s: got %+v, want %s and then the transfer", line, got, want)
		}
	}
}

func TestBlockStuffingStandsOutFromATokenTransfer(t *testing.T) {
	stuffing := assess(t, `{`+recipient+`, "input": "0x9e5faafc", "gas": 7900000, "gasPrice": 301000000000, "nonce": 310, "value": 0, "transactionIndex": 0}`)
	ordinary := assess(t, transfer)
	if ordinary.Verdict != NoMatch || stuffing.Resembles != "front-running" || stuffing.Anomaly <= ordinary.Anomaly || len(stuffing.Features) != shownFeatures {
		t.Errorf("the transfer: %+v\nblock stuffing: %+v", ordinary, stuffing)
	}
	if informed := assess(t, transfer+"\n"+receipt); informed.Score > ordinary.Score {
		t.Errorf("the receipt raised the score from %v to %v", ordinary.Score, informed.Score)
	}
}

func TestOnlyCallsAreJudged(t *testing.T) {
	for _, input := range []string{`{"to": null, "input": "0x6000"}`, `{"to": "", "input": "0x6000", "type": "eip1559"}`, fmt.Sprintf(`{%s, "input": "0x", "gas": 21000}`, recipient)} {
		if got := assess(t, input); got.Verdict != NotACall {
			t.Errorf("%s: got %+v", input, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(transfer + "\n" + receipt)
	f.Add(`{` + recipient + `, "gas": 0, "gasUsed": "0x` + strings.Repeat("f", 64) + `"}`)
	f.Fuzz(func(t *testing.T, input string) {
		for _, item := range read(input) {
			result, err := item.Assess()
			if _, unprintable := json.Marshal([]any{item.ID, result}); unprintable != nil || err != nil && fault.Of(err).Code == fault.Internal {
				t.Fatal(unprintable, err)
			}
		}
	})
}
