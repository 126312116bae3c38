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

// verdicts says of each claim that was read whether the weakness is real.
type verdicts map[claim]bool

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
		if read[claim{fields[0], fields[1], fields[2]}], err = strconv.ParseBool(fields[3]); err != nil {
			return nil, fmt.Errorf("%s.tsv: %w", name, err)
		}
	}
	return read, nil
}
