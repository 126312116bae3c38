// Package bench times solward's command line and language server beside Slither, forge lint, solhint and Wake, on Linux.
package bench

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"time"
)

// quickRuns is the number of rounds for jobs that take milliseconds.
const quickRuns = 15

// A Bench writes one Markdown table, each row as soon as it is known. The peers must be on PATH.
type Bench struct {
	// Solward is the absolute path of the program to measure.
	Solward string
	// Runs is the number of rounds for jobs that take seconds.
	Runs int
	Out  io.Writer
}

// WriteHeader starts the table.
func (b Bench) WriteHeader() {
	fmt.Fprintln(b.Out, "| Input | Job | Tool | Wall, ms | CPU, ms | Of that solc, ms | Memory, MB | Wall / solward's |")
	fmt.Fprintln(b.Out, "|---|---|---|--:|--:|--:|--:|--:|")
}

// An entry is what one tool took for a job.
type entry struct {
	tool string
	Cost
}

// A section is the rows of one input.
type section struct {
	out   io.Writer
	input string
}

// add writes one row per entry, of which solward's is the first. What was not measured stays empty.
func (s *section) add(job string, entries ...entry) {
	for index, each := range entries {
		memory, ratio := "", ""
		if each.Wall > 5*memoryInterval && each.Memory > 0 {
			memory = fmt.Sprint(each.Memory >> 20)
		}
		if index > 0 {
			ratio = rounded(each.Wall.Seconds()/entries[0].Wall.Seconds(), 2)
		}
		fmt.Fprintf(s.out, "| %s | %s | %s | %s | %s | %s | %s | %s |\n", s.input, job, each.tool,
			milliseconds(each.Wall), milliseconds(each.CPU), milliseconds(each.Children), memory, ratio)
		s.input, job = "", ""
	}
}

func milliseconds(duration time.Duration) string {
	if duration == 0 {
		return ""
	}
	return rounded(math.Round(duration.Seconds()*1e4)/10, 3)
}

// rounded keeps some significant digits, and uses no exponent.
func rounded(number float64, digits int) string {
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', digits, 64), 64)
	return strconv.FormatFloat(number, 'f', -1, 64)
}
