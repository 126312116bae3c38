package proof

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"solward/analyzers/facts"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"
)

// formatNumber writes a number in its most readable form, such as "1e18" or "2**256 - 1".
func formatNumber(number *uint256.Int) string {
	digits := number.Dec()
	significant := strings.TrimRight(digits, "0")
	if zeros := len(digits) - len(significant); zeros >= 18 && len(digits) <= 27 {
		return digits[:len(digits)-18] + "e18"
	} else if zeros >= 6 {
		return significant + "e" + strconv.Itoa(zeros)
	}
	bits := number.BitLen()
	if bits < 64 {
		return digits
	}
	// A shift by 256 gives 0, from which the subtraction wraps to the right distance.
	one := uint256.NewInt(1)
	below := new(uint256.Int).Sub(new(uint256.Int).Lsh(one, uint(bits)), number)
	above := new(uint256.Int).Sub(number, new(uint256.Int).Lsh(one, uint(bits-1)))
	switch {
	case above.IsZero():
		return fmt.Sprintf("2**%d", bits-1)
	case below.BitLen() < bits/2:
		return fmt.Sprintf("2**%d - %s", bits, formatNumber(below))
	case above.BitLen() < bits/2:
		return fmt.Sprintf("2**%d + %s", bits-1, formatNumber(above))
	}
	return digits
}

// formatEther writes an amount as a Solidity literal with its unit.
func formatEther(wei *uint256.Int) string {
	const decimals, smallest = 18, ether / 1_000_000
	if wei.LtUint64(smallest) {
		return wei.Dec() + " wei"
	}
	digits := fmt.Sprintf("%0*s", decimals+1, wei.Dec())
	whole, fraction := digits[:len(digits)-decimals], digits[len(digits)-decimals:]
	return strings.TrimSuffix(whole+"."+strings.TrimRight(fraction, "0"), ".") + " ether"
}

func formatWait(seconds uint64) string {
	count, unit := seconds/hour, "hour"
	if seconds%day == 0 {
		count, unit = seconds/day, "day"
	}
	if count == 1 {
		return "1 " + unit
	}
	return fmt.Sprintf("%d %ss", count, unit)
}

// quoteText marks text that a contract made up as code, on one line.
func quoteText(text string) string {
	return facts.Quote(strings.ReplaceAll(fmt.Sprintf("%+.80q", text), "`", "'"))
}

// nameOf returns what a proof calls an address.
func (w *world) nameOf(address common.Address) string {
	if i := slices.Index(people, address); i >= 0 {
		return []string{"deployer", "user", "stranger", "attacker"}[i]
	}
	if i := slices.Index(w.standIns, address); i >= 0 && i < argumentStandIns {
		return "standIn" + strconv.Itoa(i+1)
	}
	if address == target() {
		return w.name
	}
	if address == (common.Address{}) {
		return "address(0)"
	}
	return address.Hex()
}

func (w *world) formatWord(word *uint256.Int, bits int) string {
	address, fits := addressIn(word)
	if bits == 160 || fits && (address == target() || w.isStandIn(address) || slices.Contains(people, address)) {
		return w.nameOf(word.Bytes20())
	}
	return formatNumber(word)
}

func (w *world) formatCall(c *call) string {
	name := c.RawName
	if c.function == w.constructor {
		name = w.name
	}
	return name + "(" + w.formatArguments(c.arguments) + ")"
}

func (w *world) formatArguments(arguments []argument) string {
	texts := make([]string, len(arguments))
	for i := range arguments {
		texts[i] = w.formatArgument(&arguments[i])
	}
	return strings.Join(texts, ", ")
}

func (w *world) formatArgument(a *argument) string {
	switch a.kind.T {
	case abi.TupleTy:
		return "(" + w.formatArguments(a.items) + ")"
	case abi.SliceTy, abi.ArrayTy:
		return "[" + w.formatArguments(a.items) + "]"
	case abi.StringTy:
		return strconv.Quote(string(a.data))
	case abi.BytesTy:
		return fmt.Sprintf(`hex"%x"`, a.data)
	case abi.AddressTy:
		return w.nameOf(a.word.Bytes20())
	case abi.BoolTy:
		return strconv.FormatBool(!a.word.IsZero())
	case abi.FixedBytesTy:
		return fmt.Sprintf(`hex"%x"`, common.TrimRightZeroes(a.word.PaddedBytes(32)))
	case abi.IntTy:
		if a.word.Sign() < 0 {
			return "-" + new(uint256.Int).Neg(&a.word).Dec()
		}
	}
	return formatNumber(&a.word)
}
