package weakness

import (
	"embed"
	"fmt"
	"strconv"
	"strings"
)

// The verdicts are model-labelled: a language model read each function and judged it by the rule's definition.
// Those of training.tsv label training examples. Those of held-out.tsv only measure precision.
//
//go:embed verdicts/*.tsv
var verdictFiles embed.FS

// A claim is what a warning says, without its line, so that a verdict outlives changes to the rules.
type claim struct{ record, function, rule string }

func (c claim) String() string { return c.record + "\t" + c.function + "\t" + c.rule }

// A verdict says whether a claim meets its rule's definition.
type verdict struct {
	real bool
	// minor marks a real fault that no outsider can use and that loses no funds. Its reason starts with "minor:".
	minor bool
}

// verdicts holds the claims that were read.
type verdicts map[claim]verdict

func readVerdicts(name string) (verdicts, error) {
	text, err := verdictFiles.ReadFile("verdicts/" + name + ".tsv")
	if err != nil {
		return nil, err
	}
	read := verdicts{}
	_, rows, _ := strings.Cut(string(text), "\n")
	for row := range strings.Lines(rows) {
		fields := strings.Split(row, "\t")
		if len(fields) != 5 {
			return nil, fmt.Errorf("%s.tsv: %q does not have five fields", name, row)
		}
		isReal, err := strconv.ParseBool(fields[3])
		if err != nil {
			return nil, fmt.Errorf("%s.tsv: %w", name, err)
		}
		read[claim{fields[0], fields[1], fields[2]}] = verdict{isReal, strings.HasPrefix(fields[4], "minor:")}
	}
	return read, nil
}
