package access

import (
	"slices"
	"strings"
)

// Name returns the signature without its parameters.
func (f *Function) Name() string {
	name, _, _ := strings.Cut(f.Signature, "(")
	return name
}

// CallerLines words all that decides who can have the function run.
func (f *Function) CallerLines() []string {
	lines := slices.Clone(f.Callers)
	for i := 1; i < len(lines); i++ {
		lines[i] = "or " + lines[i]
	}
	if f.RunsOnce && len(lines) > 0 {
		lines[len(lines)-1] += ", once"
	}
	for _, sibling := range f.Siblings {
		lines = append(lines, "via `"+sibling.Contract+"."+sibling.Function+"`: "+sibling.Callers)
	}
	lines = append(lines, f.Reserved...)
	if f.IsIncomplete {
		lines = append(lines, "(not fully analysed)")
	}
	return lines
}

// Sentence says who grants the role.
func (r Role) Sentence() string {
	var ways []string
	for _, grant := range r.Grants {
		if grant.Function == "" {
			ways = append(ways, grant.Callers)
		} else {
			ways = append(ways, "`"+grant.Function+"` ("+grant.Callers+")")
		}
	}
	return r.Name + ": granted by " + strings.Join(ways, ", ")
}
