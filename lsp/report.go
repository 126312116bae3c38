package lsp

import (
	"iter"
	"slices"

	"go.lsp.dev/protocol"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/fix"
	"solward/solc/syntax"
)

// A place is a range of a file's current text.
type place struct {
	path string
	protocol.Range
}

// A mark is a finding whose places follow the edits. The finding's own locations stay as they were analysed.
type mark struct {
	diag.Finding
	at    place
	steps []place
	// carried is true if the finding comes from an earlier version, because its code does not compile now.
	carried bool
}

func (m *mark) repeats(other *mark) bool { return m.Rule == other.Rule && m.at == other.at }

// A gap is a problem: code that was not analysed, and why.
type gap struct {
	diag.Problem
	// at is the fault. If it keeps one function from compiling, function is all of it and name is where it is named.
	at             place
	function, name *place
}

// A report is what one analysis found, in one open file or in the workspace.
type report struct {
	marks  []*mark
	gaps   []*gap
	inputs *inputs
	// sources lists the files that the workspace held.
	sources []string

	// The rest is for an open file only. outcome is the engine's own report on the analysed document.
	outcome *analyzers.Inspection
	job     *job
	// view is nil until the file has compiled once.
	view *view
	// failed is true if no part of the file was analysed.
	failed bool
	// isLinking is true until other contracts and the base commit have had their say.
	isLinking bool
	// repairs remembers the verified fixes, since editors ask for them at every move of the cursor.
	repairs map[*mark][]fix.Fix
}

// A locator turns the analysis's offsets into places, in the texts that it saw.
type locator struct {
	job       *job
	documents map[string]*document
}

func (l locator) document(path string) *document {
	if open := l.job.documents[path]; open != nil {
		return open
	}
	if l.documents[path] == nil {
		text, _ := l.job.snapshot.Read(path)
		l.documents[path] = document{encoding: l.job.encoding}.withText(text)
	}
	return l.documents[path]
}

func (l locator) place(path string, start, end int) place {
	return place{path, l.document(path).rangeOf(start, end)}
}

func newReport(j *job, found *analyzers.Report) *report {
	r := &report{inputs: newInputs(j.snapshot)}
	locate := locator{j, map[string]*document{}}
	for _, finding := range found.Findings {
		marked := &mark{Finding: finding, at: locate.place(finding.Path, finding.Start, finding.End)}
		for _, step := range finding.Related {
			marked.steps = append(marked.steps, locate.place(step.Path, step.Start, step.End))
		}
		r.marks = append(r.marks, marked)
	}
	for _, problem := range found.Problems {
		if !problem.Accepted {
			r.gaps = append(r.gaps, locate.gap(problem))
		}
	}
	return r
}

func (l locator) gap(problem diag.Problem) *gap {
	found := &gap{Problem: problem, at: l.place(problem.Path, problem.Start, problem.End)}
	if problem.Function == "" || !problem.CompileError {
		return found
	}
	outline := syntax.Parse(l.document(problem.Path).source())
	if _, function := outline.At(problem.Start); function != nil {
		name := outline.NameOf(function)
		found.function = new(l.place(problem.Path, function.Start, function.End))
		found.name = new(l.place(problem.Path, name.Start, name.End))
	}
	return found
}

func newFileReport(j *job, inspection *analyzers.Inspection) *report {
	r := newReport(j, inspection.Report)
	r.outcome, r.job, r.repairs = inspection, j, map[*mark][]fix.Fix{}
	r.view = newView(j.document, inspection)
	r.failed = r.view == nil && len(inspection.Excluded) == 0
	path := j.document.path
	if r.failed && !slices.ContainsFunc(r.gaps, func(g *gap) bool { return g.Path == path }) && len(r.gaps) > 0 {
		// The fault lies in another file, but this one must not look clean.
		cause := *r.gaps[0]
		cause.Message = describePlace(cause.at) + ": " + cause.Message
		r.gaps = append(r.gaps, &gap{Problem: cause.Problem, at: place{path: path}})
	}
	return r
}

// compiler returns the version of solc that the file was given to, if any.
func (r *report) compiler() string {
	if r == nil || r.outcome.Unit == nil || r.outcome.Unit.Version == nil {
		return ""
	}
	return r.outcome.Unit.Version.String()
}

// carryOver keeps what the last report knew of code that does not compile now, so that nothing flickers.
func (r *report) carryOver(old *report) {
	if r.failed {
		r.view = old.view
	}
	// An unfinished declaration is left out whole, and may be a function or a contract.
	cut := slices.ContainsFunc(r.gaps, func(g *gap) bool { return g.CompileError && g.function == nil })
	for _, known := range old.marks {
		unknown := r.failed || r.skips(known.at) || slices.ContainsFunc(known.steps, r.skips) ||
			cut && r.view != nil && r.view.profileAt(known.at) == nil
		if unknown && !slices.ContainsFunc(r.marks, known.repeats) {
			known.carried = true
			r.marks = append(r.marks, known)
		}
	}
}

// skips reports whether a place lies in a function that was left out.
func (r *report) skips(at place) bool {
	return slices.ContainsFunc(r.gaps, func(g *gap) bool {
		return g.function != nil && g.function.path == at.path && covers(g.function.Range, at.Start)
	})
}

// dropRepeats removes the marks that a file's own report had and no longer has.
func (r *report) dropRepeats(old, fresh *report, path string) {
	r.marks = slices.DeleteFunc(r.marks, func(m *mark) bool {
		return m.at.path == path && slices.ContainsFunc(old.marks, m.repeats) && !slices.ContainsFunc(fresh.marks, m.repeats)
	})
}

// shift follows an edit. A mark goes when its whole statement does.
func (r *report) shift(path string, moved shift) {
	follow := func(at *place) (kept bool) {
		if at == nil || at.path != path {
			return true
		}
		at.Range, kept = moved.span(at.Range)
		return kept
	}
	r.marks = slices.DeleteFunc(r.marks, func(m *mark) bool {
		for index := range m.steps {
			follow(&m.steps[index])
		}
		return !follow(&m.at)
	})
	for _, g := range r.gaps {
		follow(&g.at)
		follow(g.function)
		follow(g.name)
	}
	if r.view != nil && r.view.document.path == path {
		r.view.shifts = append(r.view.shifts, moved)
	}
}

// forget drops all that stands in a file whose text was exchanged for another.
func (r *report) forget(path string) {
	r.marks = slices.DeleteFunc(r.marks, func(m *mark) bool { return m.at.path == path })
	r.gaps = slices.DeleteFunc(r.gaps, func(g *gap) bool { return g.at.path == path })
}

// paths returns the files that the report has something to show in.
func (r *report) paths() []string {
	if r == nil {
		return nil
	}
	var paths []string
	for _, m := range r.marks {
		paths = append(paths, m.at.path)
	}
	for _, g := range r.gaps {
		paths = append(paths, g.at.path)
	}
	return paths
}

func (r *report) dependsOn(open *file) bool {
	return r != nil && (r.inputs.include(open.path) || r.inputs.include(open.real))
}

// reports yields those of the open files, then that of the workspace.
func (s *server) reports() iter.Seq[*report] {
	return func(yield func(*report) bool) {
		for _, open := range s.files {
			if open.report != nil && !yield(open.report) {
				return
			}
		}
		if s.workspace.report != nil {
			yield(s.workspace.report)
		}
	}
}
