package agreement

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
)

// A prediction is an event whose conditions may hold.
type prediction struct {
	*evm.Event
	isSure, isMet bool
	// claims pairs the event's terms with what an effect shows in their place.
	claims func(effect) []claim
}

type claim struct {
	term   *evm.Term
	actual *uint256.Int
}

// compare wants a prediction for every effect, and an effect for every prediction that is sure.
func (t *Tally) compare(e *evaluator, entry *evm.Entry, effects []effect) error {
	if entry.Err != nil {
		return entry.Err
	}
	if t.Runs++; e.hasAliases(entry) {
		t.Aliased++
		return nil
	}
	predictions := e.predict(entry)
	for _, happened := range effects {
		found, isExact, objections := false, false, []string{}
		for _, each := range predictions {
			if each.PC() != happened.pc {
				continue
			}
			unknowns, objection := e.test(each.claims(happened))
			if objection != "" {
				objections = append(objections, objection)
				continue
			}
			each.isMet, found, isExact = true, true, isExact || unknowns == 0
		}
		if !found {
			return fmt.Errorf("%s: the %s at %d is not predicted: %s", entry.Name(), happened.op, happened.pc, strings.Join(objections, "; "))
		}
		if t.Effects++; isExact {
			t.Exact++
		}
	}
	if i := slices.IndexFunc(predictions, func(p *prediction) bool { return p.isSure && !p.isMet }); i >= 0 {
		return fmt.Errorf("%s: %q is predicted and does not happen", entry.Name(), predictions[i].Syntax().Span.Text())
	}
	return nil
}

func (e *evaluator) test(claims []claim) (unknowns int, objection string) {
	for _, each := range claims {
		switch value := e.value(each.term); {
		case value == nil:
			unknowns++
		case !value.Eq(each.actual):
			return 0, fmt.Sprintf("%v is %v, the EVM says %v", each.term, value.Hex(), each.actual.Hex())
		}
	}
	return unknowns, ""
}

func (e *evaluator) predict(entry *evm.Entry) (predictions []*prediction) {
	add := func(event *evm.Event, claims func(effect) []claim) {
		if possibly, surely := e.happens(event); possibly {
			predictions = append(predictions, &prediction{Event: event, isSure: surely, claims: claims})
		}
	}
	for _, write := range entry.Writes {
		add(&write.Event, func(store effect) []claim {
			return []claim{{write.Address, &store.stack[0]}, {write.Value, fieldOf(&store.stack[1], write.Place)}}
		})
	}
	for _, log := range entry.Logs {
		add(&log.Event, func(emitted effect) []claim {
			return []claim{{log.Topics[0], &emitted.stack[2]}, {log.Topics[1], &emitted.stack[3]}, {log.Data[0], wordAt(emitted.data, 0)}}
		})
	}
	for _, call := range entry.Calls {
		add(&call.Event, func(made effect) []claim {
			selector := uint256.NewInt(uint64(binary.BigEndian.Uint32(made.data)))
			claims := []claim{{call.Target, &made.stack[1]}, {e.contract.Number(int(call.Selector)), selector}}
			if made.op == vm.CALL {
				claims = append(claims, claim{call.Value, &made.stack[2]})
			}
			return append(claims, argumentClaims(call.Arguments(), made.data[4:])...)
		})
	}
	return predictions
}

// argumentClaims follows the ABI through the input. The random contracts pass no struct that has dynamic members.
func argumentClaims(arguments []evm.Argument, data []byte) (claims []claim) {
	head := 0
	for _, argument := range arguments {
		switch {
		case argument.Length != nil:
			tail := data[wordAt(data, head).Uint64():]
			claims = append(claims, claim{argument.Length, wordAt(tail, 0)})
			claims = append(claims, argumentClaims(argument.Items, tail[32:])...)
		case len(argument.Items) > 0:
			claims = append(claims, argumentClaims(argument.Items, data[head:])...)
			head += 32 * (len(argument.Items) - 1)
		default:
			claims = append(claims, claim{argument.Value, wordAt(data, head)})
		}
		head += 32
	}
	return claims
}

func wordAt(data []byte, offset int) *uint256.Int {
	return new(uint256.Int).SetBytes32(common.RightPadBytes(data[min(offset, len(data)):], 32))
}
