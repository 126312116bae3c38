package analyzers

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/solc"
)

// listingWidth fits half of an editor's window.
const listingWidth = 56

// Listing returns the function's instructions in code order, each run of them under its source line.
// A row starts with the offset of its first instruction, and each jump destination starts a row.
func (p *Profile) Listing(compiler string) string {
	rows := []string{
		fmt.Sprintf("; %s: %d instructions, solc %s", p.Name, p.Size, compiler),
		"; Modifiers are included, called functions are not.",
	}
	mappers := map[*solc.Source]*solc.Mapper{}
	previous := ""
	for _, instruction := range p.instructions() {
		line, word, last := p.sourceLine(instruction.Span, mappers), mnemonic(instruction), len(rows)-1
		if line == previous && instruction.Op != vm.JUMPDEST && len(rows[last])+len(word) < listingWidth {
			rows[last] += " " + word
			continue
		}
		if line != previous {
			rows, previous = append(rows, "", line), line
		}
		rows = append(rows, fmt.Sprintf("    %04x  %s", instruction.PC, word))
	}
	return strings.Join(rows, "\n") + "\n"
}

func (p *Profile) sourceLine(span solc.Span, mappers map[*solc.Source]*solc.Mapper) string {
	if span.Source == nil {
		return "; the compiler's helpers"
	}
	if mappers[span.Source] == nil {
		mappers[span.Source] = solc.NewMapper(span.Source.Text)
	}
	line := mappers[span.Source].Position(span.Start, solc.UTF8).Line
	label := fmt.Sprint(line + 1)
	if span.Source != p.function.Span.Source {
		label = filepath.Base(span.Source.Path) + ":" + label
	}
	return label + ": " + strings.TrimSpace(mappers[span.Source].Line(line))
}

// mnemonic cuts a long operand short.
func mnemonic(instruction evm.Instruction) string {
	const longest = 4
	switch operand := instruction.Operand; {
	case len(operand) == 0:
		return instruction.Op.String()
	case len(operand) > longest:
		return fmt.Sprintf("%s 0x%x…", instruction.Op, operand[:longest])
	default:
		return fmt.Sprintf("%s 0x%x", instruction.Op, operand)
	}
}
