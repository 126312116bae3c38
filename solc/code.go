package solc

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/holiman/uint256"

	"solward/solc/harness"
	"solward/solc/project"
	"solward/solc/syntax"
)

// A codeDecoder reads the contracts of one run.
type codeDecoder struct {
	*run
	trees        *forest
	declarations map[int]*Node
	// files is indexed by solc's number for each source.
	files map[int]*harness.Source
	// stubs holds the blanked functions of each file.
	stubs map[*harness.Source][]syntax.Range
}

// contracts decodes the code that a run produced. blanked and deep are the functions that were stubs in it.
func (f *forest) contracts(r *run, blanked map[*syntax.Function]bool, deep map[*syntax.Function]*project.File) (map[harness.Subject]*Contract, error) {
	declarations, err := f.declarationsIn(r)
	if err != nil {
		return nil, err
	}
	d := codeDecoder{r, f, declarations, map[int]*harness.Source{}, map[*harness.Source][]syntax.Range{}}
	for index, source := range r.program.Sources {
		if r.program.Prelude != "" {
			index++
		}
		d.files[index] = source
		for _, function := range source.File.Outline().AllFunctions() {
			if blanked[function] || deep[function] != nil {
				d.stubs[source] = append(d.stubs[source], function.Range)
			}
		}
	}
	contracts := map[harness.Subject]*Contract{}
	for _, output := range r.program.Outputs {
		artifact := r.Contracts[output.Source.Name][output.Name]
		if artifact.EVM.Runtime.Object == "" || f.contract(output.Subject) == nil {
			continue
		}
		if contracts[output.Subject], err = d.contract(output, artifact); err != nil {
			return nil, fmt.Errorf("cannot read solc's bytecode: %w", err)
		}
	}
	return contracts, nil
}

func (d *codeDecoder) contract(output *harness.Output, artifact artifact) (contract *Contract, err error) {
	definition := d.trees.contract(output.Subject)
	contract = &Contract{
		Name: definition.Name, Definition: definition, Version: d.version, Harnessed: output.Harnessed, ABI: realABI(artifact),
		Signatures: map[uint32]string{}, Wrappers: map[uint32]*Node{},
	}
	var base uint256.Int
	if stored := artifact.Layout.Storage; len(stored) > 0 {
		if err := base.SetFromDecimal(stored[0].Slot); err != nil {
			return nil, err
		}
	}
	contract.Storage = storageOf(definition, base)
	for signature, digits := range artifact.EVM.Selectors {
		selector, err := strconv.ParseUint(digits, 16, 32)
		if err != nil {
			return nil, err
		}
		name, _, _ := strings.Cut(signature, "(")
		switch wrapped := output.Wrapped[name]; {
		case wrapped != nil:
			contract.Wrappers[uint32(selector)] = d.trees.function(output.File, wrapped)
		case strings.HasPrefix(name, harness.Prefix):
			contract.Wrappers[uint32(selector)] = nil
		default:
			contract.Signatures[uint32(selector)] = signature
		}
	}
	if contract.Runtime, err = d.code(artifact.EVM.Runtime); err != nil || output.Contract == nil {
		return contract, err
	}
	contract.Creation, err = d.code(artifact.EVM.Creation)
	return contract, err
}

func realABI(artifact artifact) []byte {
	var entries [][]byte
	for _, entry := range artifact.ABI {
		if !bytes.Contains(entry, []byte(harness.Prefix)) || bytes.Contains(entry, []byte(`"constructor"`)) {
			entries = append(entries, entry)
		}
	}
	return slices.Concat([]byte("["), bytes.Join(entries, []byte(",")), []byte("]"))
}

func (d *codeDecoder) code(raw bytecode) (*Code, error) {
	code := &Code{Optimized: d.pipeline.coarse, Map: d.sourceMap(raw.SourceMap), Immutables: map[int]*Node{}, Libraries: map[int]*Node{}}
	for id, holes := range raw.Immutables {
		// A library's own address is filed under a name, and is no variable.
		if number, err := strconv.Atoi(id); err == nil {
			for _, hole := range holes {
				code.Immutables[hole.Start] = d.declarations[number]
			}
		}
	}
	for file, libraries := range raw.Links {
		for name, holes := range libraries {
			for _, hole := range holes {
				code.Libraries[hole.Start] = d.library(file, name)
			}
		}
	}
	// Each placeholder starts with an underscore, and gets an address of its own.
	const addressLength = 20
	digits := []byte(raw.Object)
	for at := bytes.IndexByte(digits, '_'); at >= 0 && at+2*addressLength <= len(digits); at = bytes.IndexByte(digits, '_') {
		name := digits[at : at+2*addressLength]
		if library := code.Libraries[at/2]; library != nil {
			name = []byte(library.Name)
		}
		address := sha256.Sum256(name)
		hex.Encode(digits[at:], address[:addressLength])
	}
	var err error
	code.Bytes, err = hex.AppendDecode(nil, digits)
	return code, err
}

func (d *codeDecoder) library(file, name string) *Node {
	if source := d.source(file); source != nil {
		for _, contract := range source.File.Outline().Contracts {
			if contract.Name == name {
				return d.trees.contract(harness.Subject{File: source.File, Contract: contract})
			}
		}
	}
	return nil
}

// sourceMap expands entries of the form "start:length:file:jump:depth", in which an empty field repeats the last.
func (d *codeDecoder) sourceMap(compressed string) []Mapping {
	if compressed == "" {
		return nil
	}
	mappings := make([]Mapping, 0, strings.Count(compressed, ";")+1)
	place, mapping := [3]int{}, Mapping{Jump: JumpRegular}
	for entry := range strings.SplitSeq(compressed, ";") {
		before := place
		for i := 0; i < len(place) && entry != ""; i++ {
			var field string
			if field, entry, _ = strings.Cut(entry, ":"); field != "" {
				place[i], _ = strconv.Atoi(field) // A field that is no number names no file.
			}
		}
		if entry != "" && entry[0] != ':' {
			mapping.Jump = Jump(entry[0])
		}
		if place != before {
			mapping.Span, mapping.Stub = d.locate(place[0], place[1], place[2])
		}
		mappings = append(mappings, mapping)
	}
	return mappings
}

func (d *codeDecoder) locate(start, length, file int) (span Span, stub bool) {
	source := d.files[file]
	if source == nil || start < 0 {
		return Span{}, false
	}
	extent, part := source.Locate(start, start+max(length, 0))
	if part != nil {
		return Span{}, part.Stub
	}
	stub = slices.ContainsFunc(d.stubs[source], func(function syntax.Range) bool { return function.Contains(extent.Start) })
	return d.trees.span(source.File, extent), stub
}

func (c *Code) mappings() []Mapping {
	if c == nil {
		return nil
	}
	return c.Map
}

// Emitted returns the functions and modifiers of the contracts' own definitions that have instructions, stubs aside.
func Emitted(contracts ...*Contract) map[*Node]bool {
	emitted := map[*Node]bool{}
	for _, contract := range contracts {
		members := contract.Definition.Children
		for _, code := range []*Code{contract.Runtime, contract.Creation} {
			var last *Node
			for _, mapping := range code.mappings() {
				span := mapping.Span
				if mapping.Stub || span.Source != contract.Definition.Span.Source || last != nil && last.Span.Contains(span) {
					continue
				}
				at := sort.Search(len(members), func(i int) bool { return members[i].Span.End > span.Start })
				if at < len(members) && members[at].Span.Contains(span) && slices.Contains(functionKinds, members[at].Kind) {
					last = members[at]
					emitted[last] = true
				}
			}
		}
	}
	return emitted
}
