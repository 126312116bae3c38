// Package link sees a project whole: which of its contracts stands behind an address, and who can reach what through whom.
//
// It works on summaries, and asks for a file's only when a question needs them. What it cannot tell stays unknown: an
// address with several possible contracts, a cycle of calls and a file that does not compile all refute nothing.
package link

import (
	"slices"

	"solward/analyzers/summary"
)

// A File holds the summaries of one source.
type File struct {
	Contracts []*summary.Contract
	// IsBroken is set if some of it does not compile, so that its contracts may do more than their summaries say.
	IsBroken bool
}

// A Loader returns the files at some paths. It leaves out those that are no part of the project.
type Loader func(paths []string) map[string]File

// A Project answers questions about the contracts of one build. It is for one goroutine at a time.
type Project struct {
	*Index
	load  Loader
	files map[string]File

	implementations map[summary.Ref]*summary.Contract
	callees         map[*summary.Call]Entry
	sealed          map[*summary.Function]bool
	handovers       map[handover][]Step
	// callsTo holds the calls of each file whose callers were looked for, by their name.
	callsTo map[string]map[string][]Edge
	edges   map[string]map[*summary.Function][]Edge
	setUps  map[string]*setUps
	sharing map[summary.Ref][]*summary.Contract
}

// An Entry is an entry point of a contract. The zero Entry is an unknown one.
type Entry struct {
	Contract *summary.Contract
	*summary.Function
}

// Title names the entry point with its contract, in backticks.
func (e Entry) Title() string { return "`" + e.Contract.Name + "." + e.Name() + "`" }

// An Edge is a call that an entry point makes.
type Edge struct {
	From Entry
	*summary.Call
}

// NewProject loads nothing yet.
func NewProject(index *Index, load Loader) *Project {
	return &Project{
		Index: index, load: load, setUps: map[string]*setUps{}, files: map[string]File{},
		implementations: map[summary.Ref]*summary.Contract{}, callees: map[*summary.Call]Entry{}, sealed: map[*summary.Function]bool{},
		handovers: map[handover][]Step{}, callsTo: map[string]map[string][]Edge{}, edges: map[string]map[*summary.Function][]Edge{},
	}
}

// need loads some files in one go.
func (p *Project) need(paths ...string) {
	missing := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { _, known := p.files[path]; return known })
	if len(missing) == 0 {
		return
	}
	slices.Sort(missing)
	loaded := p.load(slices.Compact(missing))
	for _, path := range missing {
		p.files[path] = loaded[path]
	}
}

// Contract returns a summary, or nil if there is none.
func (p *Project) Contract(ref summary.Ref) *summary.Contract {
	p.need(ref.Path)
	for _, contract := range p.files[ref.Path].Contracts {
		if contract.Ref == ref {
			return contract
		}
	}
	return nil
}

// isCertain reports whether an entry point does no more than its summary says.
func (p *Project) isCertain(entry Entry) bool {
	return entry.Function != nil && !entry.IsIncomplete && !p.files[entry.Contract.Path].IsBroken
}

// named returns the calls of a name that the project's deployed contracts make.
func (p *Project) named(name string) (edges []Edge) {
	paths := p.calling(name)
	p.need(paths...)
	for _, path := range paths {
		if p.callsTo[path] == nil {
			p.callsTo[path] = callsIn(p.files[path])
		}
		edges = append(edges, p.callsTo[path][name]...)
	}
	return edges
}

func callsIn(file File) map[string][]Edge {
	calls := map[string][]Edge{}
	for _, contract := range file.Contracts {
		if contract.IsAbstract || contract.IsLibrary {
			continue
		}
		for _, function := range contract.Functions {
			for i, call := range function.Calls {
				calls[call.Name] = append(calls[call.Name], Edge{Entry{contract, function}, &function.Calls[i]})
			}
		}
	}
	return calls
}

// Callers returns the calls that are known to go to an entry point.
func (p *Project) Callers(callee Entry) []Edge {
	name := callee.Name()
	if p.edges[name] == nil {
		edges := map[*summary.Function][]Edge{}
		for _, edge := range p.named(name) {
			if to := p.Callee(edge.From.Contract, edge.Call); to.Function != nil && !edge.IsDelegate {
				edges[to.Function] = append(edges[to.Function], edge)
			}
		}
		p.edges[name] = edges
	}
	return p.edges[name][callee.Function]
}
