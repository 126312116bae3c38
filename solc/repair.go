package solc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"solward/solc/harness"
	"solward/solc/project"
	"solward/solc/syntax"
)

// A rejection is one of solc's errors, placed in the user's text.
type rejection struct {
	// kind is solc's type of error, such as "ParserError".
	kind, message string
	// file is nil if solc names no place. part is set if the place is in generated code.
	file   *project.File
	extent syntax.Range
	part   *harness.Part
}

func (r *run) rejections() []rejection {
	found := make([]rejection, len(r.Errors))
	for i, reported := range r.Errors {
		found[i] = rejection{kind: reported.Type, message: reported.summary()}
		if source := r.source(reported.Location.File); source != nil && reported.Location.Start >= 0 {
			found[i].file = source.File
			found[i].extent, found[i].part = source.Locate(reported.Location.Start, reported.Location.End)
			found[i].message += strayCharacter(found[i])
		}
		// Solc blames a clash between a stub and the user's function on either.
		for _, related := range reported.Related {
			if source := r.source(related.File); source != nil && found[i].part == nil {
				_, found[i].part = source.Locate(related.Start, related.End)
			}
		}
	}
	return found
}

// strayCharacter names what solc calls an illegal token, because it is often invisible.
func strayCharacter(rejected rejection) string {
	char, _ := utf8.DecodeRuneInString(rejected.file.Text[rejected.extent.Start:])
	if rejected.kind != "ParserError" || char < utf8.RuneSelf || char == utf8.RuneError {
		return ""
	}
	return fmt.Sprintf(" (the character %U may stand only in a comment or a string)", char)
}

// summary is the error's message on one line.
func (d diagnostic) summary() string {
	const longest = 400
	message := strings.Join(strings.Fields(cmp.Or(d.Message, d.Formatted)), " ")
	if len(message) > longest {
		return strings.ToValidUTF8(message[:longest], "") + "…"
	}
	return message
}

// stages lists the errors of solc's analysis in the order in which it finds them.
var stages = []string{"JSONError", "IOError", "ParserError", "DocstringParsingError", "SyntaxError", "DeclarationError", "TypeError"}

// duringGeneration reports whether the code was valid, and solc then failed to generate bytecode for it.
func (r rejection) duringGeneration() bool { return !slices.Contains(stages, r.kind) }

// retreat drops or rewrites the generated code that solc rejected, and reports whether there was any.
func (c *compilation) retreat(rejections []rejection) bool {
	tried := map[*syntax.Function]harness.Tactic{}
	for _, output := range c.latest.program.Outputs {
		maps.Copy(tried, output.Forced)
	}
	for _, rejected := range rejections {
		switch part := rejected.part; {
		case part.Function == nil:
			c.changes.Bare[part.Subject] = true
		case part.Function.Kind == "modifier":
			c.changes.Tactics[part.Function] = harness.GivenUp
		default:
			c.changes.Tactics[part.Function] = tried[part.Function] + 1
		}
	}
	return len(rejections) > 0
}

// Past these, solc and the harness take minutes, and the largest flattened sources have a tenth of them.
const (
	maxContracts = 2000
	maxFunctions = 20_000
)

// refuseOversized gives up on the files that define too much.
func (c *compilation) refuseOversized() {
	for _, file := range c.job.Files() {
		functions := 0
		for range file.Outline().AllFunctions() {
			functions++
		}
		if len(file.Outline().Contracts) > maxContracts || functions > maxFunctions {
			message := fmt.Sprintf("the file defines more than the limit of %d contracts or %d functions", maxContracts, maxFunctions)
			c.giveUpImporters(fault{file: file, extent: file.Outline().Tokens[0].Range, message: message})
		}
	}
}

// blankUnbalanced sets aside, before solc sees them, the bodies whose braces do not match. Solc would
// blame whatever follows. It also gives up on a file that ends inside a comment, which solc would not see.
func (c *compilation) blankUnbalanced() {
	for _, file := range c.job.Files() {
		outline := file.Outline()
		if comment := outline.UnclosedComment; comment.End > 0 {
			c.giveUpImporters(fault{file: file, extent: comment, message: "ParserError: this comment is not closed", inCode: true})
			continue
		}
		for _, function := range outline.AllFunctions() {
			if function.Unbalanced {
				brace := syntax.Range{Start: function.Body.Start, End: function.Body.Start + 1}
				c.blank(function, fault{file: file, extent: brace, message: "ParserError: the braces in this body do not match", inCode: true})
			}
		}
	}
}

func (c *compilation) blank(function *syntax.Function, cause fault) {
	c.changes.Blanked[function] = true
	cause.path, cause.skipped = cause.file.Path, function
	c.faults = append(c.faults, cause)
}

func (c *compilation) giveUpImporters(cause fault) {
	for _, target := range c.remaining.Targets {
		if cause.file == nil || slices.Contains(target.Closure, cause.file) {
			c.giveUp(target, cause)
		}
	}
}

// repair leaves out the smallest piece of code that holds each mistake: a body, a declaration, or else the file.
func (c *compilation) repair(piecemeal bool) {
	handled := map[harness.Member]bool{}
	for _, rejected := range c.rejections {
		cause := fault{file: rejected.file, extent: rejected.extent, message: rejected.kind + ": " + rejected.message, inCode: true}
		if rejected.file == nil || !piecemeal {
			c.giveUpImporters(cause)
			continue
		}
		function, extent := c.memberAt(rejected)
		member := harness.Member{File: rejected.file, Range: extent}
		if extent.End > 0 && !extent.Contains(rejected.extent.Start) {
			cause.extent, cause.message = extent, "ParserError: this declaration is not finished"
		}
		switch {
		case handled[member]:
		case extent.End == 0 || c.changes.Removed[member]:
			c.giveUpImporters(cause)
		case function != nil && function.Body.Contains(rejected.extent.Start) && !c.changes.Blanked[function]:
			c.blank(function, cause)
		default:
			c.changes.Removed[member] = true
			cause.path = cause.file.Path
			c.faults = append(c.faults, cause)
		}
		handled[member] = true
	}
}

// memberAt returns the declaration that can be left out for an error, or the zero range if there is none.
// Variables and types are left out only if they do not parse, because all that uses them goes too.
func (c *compilation) memberAt(rejected rejection) (*syntax.Function, syntax.Range) {
	outline, offset := rejected.file.Outline(), rejected.extent.Start
	contract, function := outline.At(offset)
	// Text without any definition is probably no Solidity, and one problem says enough.
	if rejected.kind == "ParserError" && len(outline.Contracts)+len(outline.Functions) > 0 {
		extents := bodiless(outline.Members)
		if contract != nil {
			extents = append(extents, bodiless(contract.Members)...)
		}
		for _, extent := range extents {
			// Solc reads on past a declaration that is not finished, and blames what follows.
			unfinished := !strings.ContainsAny(outline.Text[extent.End-1:extent.End], ";}")
			removed := c.changes.Removed[harness.Member{File: rejected.file, Range: extent}]
			if !removed && (extent.Contains(offset) || unfinished && extent.End <= offset) {
				return nil, extent
			}
		}
	}
	if function == nil {
		return nil, syntax.Range{}
	}
	return function, function.Range
}

func bodiless(members syntax.Members) []syntax.Range {
	var extents []syntax.Range
	for _, function := range members.Functions {
		if !function.Implemented() {
			extents = append(extents, function.Range)
		}
	}
	for _, other := range members.Others {
		extents = append(extents, other.Range)
	}
	slices.SortFunc(extents, func(a, b syntax.Range) int { return a.Start - b.Start })
	return extents
}
