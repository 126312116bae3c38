package analyzers

import (
	"fmt"
	"path/filepath"
	"strings"

	"solward/analyzers/evm"
	"solward/solc"
)

// Listing returns the function's instructions in code order. Each run of them has its source line beside it.
func (p *Profile) Listing(compiler string) string {
	var listing strings.Builder
	fmt.Fprintf(&listing, "; %s: %d instructions, from solc %s\n", p.Name, p.Size, compiler)
	listing.WriteString("; With its modifiers and the compiler's helpers, but not the functions that it calls.\n\n")
	mappers := map[*solc.Source]*solc.Mapper{}
	previous := ""
	for _, instruction := range p.instructions() {
		line := p.sourceLine(instruction.Span, mappers)
		beside := ""
		if line != previous {
			beside, previous = line, line
		}
		listing.WriteString(strings.TrimRight(fmt.Sprintf("%04x  %-20s │ %s", instruction.PC, mnemonic(instruction), beside), " "))
		listing.WriteByte('\n')
	}
	return listing.String()
}

func (p *Profile) sourceLine(span solc.Span, mappers map[*solc.Source]*solc.Mapper) string {
	if span.Source == nil {
		return "(compiler's helper)"
	}
	if mappers[span.Source] == nil {
		mappers[span.Source] = solc.NewMapper(span.Source.Text)
	}
	line := mappers[span.Source].Position(span.Start, solc.UTF8).Line
	label := fmt.Sprint(line + 1)
	if span.Source != p.function.Span.Source {
		label = filepath.Base(span.Source.Path) + ":" + label
	}
	return label + "  " + strings.TrimSpace(mappers[span.Source].Line(line))
}

// mnemonic cuts a long operand short, to keep the source close by.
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
