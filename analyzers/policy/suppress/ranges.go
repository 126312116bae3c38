package suppress

import (
	"slices"
	"strings"

	"solward/solc/syntax"
)

const unclosed = "no `" + ownPrefix + rangeEnd + "` follows it"

// ranges holds the starts that no end has closed yet.
type ranges []*Directive

// start opens a range. An open one for the same rules lacks its end, and must not run on to that of the new one.
func (r *ranges) start(start *Directive) {
	*r = append(slices.DeleteFunc(*r, func(open *Directive) bool {
		repeated := !open.Slither && !start.Slither && slices.Equal(slices.Sorted(slices.Values(open.Names)), slices.Sorted(slices.Values(start.Names)))
		if repeated {
			open.Fault = unclosed + " before the next start"
		}
		return repeated
	}), start)
}

// end closes the ranges that an end belongs to, and reports whether there were any.
func (r *ranges) end(end *Directive) bool {
	before := len(*r)
	*r = slices.DeleteFunc(*r, func(start *Directive) bool {
		shared := slices.ContainsFunc(start.Names, func(name string) bool { return slices.Contains(end.Names, name) })
		closes := start.Slither == end.Slither && (len(end.Names) == 0 || shared)
		if closes {
			start.Covers = syntax.Range{Start: start.Comment.End, End: end.Comment.Start}
		}
		return closes
	})
	if len(*r) == before {
		end.Fault = "no `" + ownPrefix + rangeStart + "` with the same rules comes before it"
	}
	return len(*r) < before
}

// abandonAt gives up the open ranges at a malformed comment that may be meant as their end.
func (r *ranges) abandonAt(malformed *Directive) {
	if verb := malformed.verb; strings.Contains(verb, "line") || strings.Contains(verb, "func") || verb == rangeStart {
		return
	}
	*r = slices.DeleteFunc(*r, func(start *Directive) bool {
		if start.Slither == malformed.Slither {
			start.Fault = "the comment that would end it is malformed"
		}
		return start.Fault != ""
	})
}

// finish deals with the ranges that are open at the end of the file. Slither lets its own run that far.
func (r *ranges) finish(fileEnd int) {
	for _, start := range *r {
		if start.Slither {
			start.Covers = syntax.Range{Start: start.Comment.End, End: fileEnd}
		} else {
			start.Fault = unclosed
		}
	}
}
