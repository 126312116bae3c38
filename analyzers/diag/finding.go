// Package diag holds what a check says of code, as plain data: findings, and problems where code was not analysed.
package diag

import (
	"slices"

	"solward/solc"
)

// Severity says how much a finding matters. It is independent of the model's confidence.
type Severity string

// The severities, from the least to the most serious.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Compare is negative if s is less serious than other, and positive if it is more so.
func (s Severity) Compare(other Severity) int {
	order := []Severity{Info, Warning, Error}
	return slices.Index(order, s) - slices.Index(order, other)
}

// A Location is a range of a file, as plain data that outlives the compilation.
type Location struct {
	// Path is absolute.
	Path string
	// Start and End count bytes of the text without its byte order mark.
	Start, End int
	// Lines and columns count from 1, columns in UTF-16 units.
	Line, Column, EndLine, EndColumn int
}

// A Step is one place on the path that explains a finding.
type Step struct {
	Location
	Message string
}

// An Influence is one input of a model, and how far it moved the score.
type Influence struct {
	Name   string
	Effect float64
}

// A Finding is a scored weakness or intent on one statement of the user's code.
type Finding struct {
	Location
	Rule string
	// Kind names the form of the fault within its rule, such as "read-only".
	Kind       string
	Severity   Severity
	Confidence float64
	// Model names the model that gave the confidence.
	Model      string
	Influences []Influence
	Contract   string
	Function   string
	// Inherited is true if Function is a dependency's, so that the finding stands on a base in the inheritance list.
	Inherited bool
	// Message is one sentence of plain text, with names from the code in backticks.
	Message string
	Related []Step
	// Proof is set if execution confirmed the finding. Unproven says why it did not, if it was tried.
	Proof    *Proof
	Unproven string
	// Fingerprint is set by the Engine. It is unique in the file, and survives moved and reformatted code.
	Fingerprint string
}

// A Problem names code that was not analysed. Its Line is 0 when it concerns the whole file.
type Problem struct {
	Location
	// Contract and Function are set when only one function is affected.
	Contract string
	Function string
	Message  string
	// Accepted is set by the Engine when a comment or the baseline accepts that the function is not analysed.
	Accepted bool
	// CompileError is true if any compiler of the project would reject the code too.
	CompileError bool
}

// Identity leaves out what differs between the contracts that inherit one problem.
func (p Problem) Identity() Problem {
	return Problem{Location: p.Location, Message: p.Message}
}

// IsAcceptable reports whether a problem concerns no more than one function.
func (p Problem) IsAcceptable() bool {
	return p.Function != "" && p.Line > 0
}

// FileProblem returns a problem of a whole file.
func FileProblem(path, message string) Problem {
	return Problem{Location: Location{Path: path}, Message: message}
}

// LocationIn returns the location of a range of bytes in the mapper's text.
func LocationIn(path string, mapper *solc.Mapper, start, end int) Location {
	from, to := mapper.Position(start, solc.UTF16), mapper.Position(end, solc.UTF16)
	return Location{
		Path: path, Start: start, End: end,
		Line: from.Line + 1, Column: from.Column + 1, EndLine: to.Line + 1, EndColumn: to.Column + 1,
	}
}
