package scan

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"solward/analyzers/reading"
	"solward/internal/fault"
	"solward/models/malicious"
	"solward/solc/syntax"
)

var sourceModel = sync.OnceValues(func() (*malicious.SourceModel, error) { return malicious.LoadSourceModel(malicious.Embedded()) })

// A Source is one contract as the source model reads it.
type Source struct {
	Name string
	reading.Reading
	// MissingBases names the bases that no file declares.
	MissingBases []string
}

// ReadSource reads the named contract from a file and those that it imports.
// An empty name stands for the file's main contract: its token, or else its largest.
func ReadSource(file *syntax.File, imports []*syntax.File, name string) (Source, error) {
	own := reading.Find([]*syntax.File{file}, name)
	if len(own) == 0 || own[len(own)-1].Contract.Name == "" {
		return Source{}, fault.New(fault.NoContract, "the source declares no contract")
	}
	source := Source{Name: own[len(own)-1].Contract.Name}
	if name != "" && name != source.Name {
		return Source{}, fault.New(fault.NoContract, "the source declares no contract named %s", name)
	}
	// Of two contracts with one name the later counts, so the file comes last.
	files := append(slices.Clone(imports), file)
	parts, declared := reading.Find(files, source.Name), map[string]bool{}
	for _, each := range files {
		for _, contract := range each.Contracts {
			declared[contract.Name] = true
		}
	}
	for _, part := range parts {
		for _, base := range part.Contract.Bases {
			if !declared[base.Name] {
				source.MissingBases, declared[base.Name] = append(source.MissingBases, base.Name), true
			}
		}
	}
	if source.Reading = reading.Read(parts); len(source.Functions) == 0 {
		return Source{}, fault.New(fault.NoContract, "%s has no function that can be called, in the source at hand", source.Name)
	}
	return source, nil
}

// Scan judges the source. It compiles nothing, and so reports no findings.
func (s Source) Scan() (*Result, error) {
	model, err := sourceModel()
	if err != nil {
		return nil, err
	}
	verdict, alone := model.Judge(s.Functions)
	result := newResult("source")
	result.setVerdict(verdict)
	result.Contract, result.Unchecked = s.Name, "only a .sol file is compiled"
	for _, base := range s.MissingBases {
		result.Problems = append(result.Problems, fmt.Sprintf("the base `%s` was not found, so its code was not read", base))
	}
	order := make([]int, len(alone))
	for index := range order {
		order[index] = index
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(alone[b], alone[a]) })
	for _, index := range order {
		place := s.Places[index]
		reason := fmt.Sprintf("the code of `%s`", cmp.Or(place.Name, place.Kind))
		if len(result.Reasons) < maxReasons && !slices.Contains(result.Reasons, reason) {
			result.Reasons = append(result.Reasons, reason)
		}
	}
	return result, nil
}
