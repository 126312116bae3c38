package policy

import (
	"errors"
	"io/fs"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/policy/suppress"
	"solward/solc"
	"solward/solc/project"
	"solward/solc/syntax"
)

// sources reads each file of a snapshot once.
type sources struct {
	snapshot *project.Snapshot
	byPath   map[string]*source
}

func (s sources) at(path string) *source {
	if s.byPath[path] == nil {
		text, err := s.snapshot.Read(path)
		s.byPath[path] = &source{path: path, text: text, missing: errors.Is(err, fs.ErrNotExist)}
	}
	return s.byPath[path]
}

// skippedCode returns the function that an acceptable problem stands in. For one that a dependency
// supplies, it returns the problem's own place, which is the name of that base.
func (s sources) skippedCode(problem diag.Problem) syntax.Range {
	if _, function := s.at(problem.Path).outline().At(problem.Start); function != nil {
		return function.Range
	}
	return syntax.Range{Start: problem.Start, End: problem.End}
}

// A source is one file. It is parsed only as far as someone asks.
type source struct {
	path, text string
	missing    bool
	file       *syntax.File
	mapper     *solc.Mapper
	comments   []*suppress.Directive
	scanned    bool
}

func (s *source) outline() *syntax.File {
	if s.file == nil {
		s.file = syntax.Parse(s.text)
	}
	return s.file
}

func (s *source) directives(rules []string) []*suppress.Directive {
	if !s.scanned && suppress.Mentioned(s.text) {
		s.comments = suppress.Parse(s.outline(), append(slices.Clip(rules), notAnalysed))
	}
	s.scanned = true
	return s.comments
}

func (s *source) declares(name string) bool {
	return slices.ContainsFunc(s.outline().Contracts, func(contract *syntax.Contract) bool { return contract.Name == name })
}

// declaresHelper reports whether a name is that of an internal function or a modifier, which others run.
func (s *source) declaresHelper(name string) bool {
	for _, function := range s.outline().AllFunctions() {
		if function.Name == name && (function.Internal() || function.Kind == "modifier") {
			return true
		}
	}
	return false
}

func (s *source) commentFinding(comment syntax.Range, severity diag.Severity, message string) diag.Finding {
	if s.mapper == nil {
		s.mapper = solc.NewMapper(s.text)
	}
	finding := diag.Finding{
		Location: diag.LocationIn(s.path, s.mapper, comment.Start, comment.End),
		Rule:     UnusedSuppression, Severity: severity, Confidence: 1, Message: message,
	}
	contract, function := s.outline().At(comment.Start)
	if contract != nil {
		finding.Contract = contract.Name
	}
	if function != nil {
		finding.Function = function.Name
	}
	return finding
}
