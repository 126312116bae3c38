package link

import (
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/summary"
	"solward/solc"
	"solward/solc/project"
	"solward/solc/syntax"
)

// A Case is one possible fault that other contracts decide. Its first option whose premise holds is reported.
type Case []Option

// An Option is a finding with its premise, if it has one.
type Option struct {
	Finding diag.Finding
	Premise *Premise `json:",omitzero"`
}

// Decide returns the case's finding, with its way through other contracts, if there is one.
func (c Case) Decide(judge func(*Premise) Verdict, sources *Sources) (finding diag.Finding, isShown bool) {
	for _, option := range c {
		verdict := Verdict{Holds: true}
		if option.Premise != nil {
			verdict = judge(option.Premise)
		}
		if !verdict.Holds {
			continue
		}
		finding = option.Finding
		finding.Message = strings.ReplaceAll(finding.Message, Sibling, verdict.Sibling)
		finding.Related = slices.Clone(finding.Related)
		for _, step := range verdict.Steps {
			if at := sources.Locate(step.Site); at.Path != "" {
				finding.Related = append(finding.Related, diag.Step{Location: at, Message: step.Message})
			}
		}
		return finding, true
	}
	return finding, false
}

// Sources finds sites in the files of a snapshot. It is for one goroutine at a time.
type Sources struct {
	snapshot *project.Snapshot
	outlines map[string]*syntax.File
	mappers  map[string]*solc.Mapper
}

// NewSources reads each file when it is first needed.
func NewSources(snapshot *project.Snapshot) *Sources {
	return &Sources{snapshot, map[string]*syntax.File{}, map[string]*solc.Mapper{}}
}

// Outline returns that of a file, which is empty if the file cannot be read.
func (s *Sources) Outline(path string) *syntax.File {
	if s.outlines[path] == nil {
		text, _ := s.snapshot.Read(path)
		s.outlines[path] = syntax.Parse(text)
	}
	return s.outlines[path]
}

// Declaration returns the outline of a contract, or nil.
func (s *Sources) Declaration(ref summary.Ref) *syntax.Contract {
	if ref.Name == "" {
		return nil
	}
	for _, contract := range s.Outline(ref.Path).Contracts {
		if contract.Name == ref.Name {
			return contract
		}
	}
	return nil
}

// Locate returns the zero Location if the site's contract is gone.
func (s *Sources) Locate(site summary.Site) diag.Location {
	contract := s.Declaration(site.Ref)
	if contract == nil {
		return diag.Location{}
	}
	return s.At(site.Path, syntax.Range{Start: min(contract.Start+site.Start, contract.End), End: min(contract.Start+site.End, contract.End)})
}

// At returns the location of a range of a file.
func (s *Sources) At(path string, span syntax.Range) diag.Location {
	if s.mappers[path] == nil {
		s.mappers[path] = solc.NewMapper(s.Outline(path).Text)
	}
	return diag.LocationIn(path, s.mappers[path], span.Start, span.End)
}
