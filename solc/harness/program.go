// Package harness rewrites a job's files into what solc is given. It adds the code without which
// solc would emit nothing for abstract contracts, libraries and unused functions, blanks what does
// not compile, and removes what cannot matter. It works from the outline alone, so that one run of solc suffices.
package harness

import (
	"fmt"
	"strconv"

	"github.com/Masterminds/semver/v3"

	"solward/solc/project"
	"solward/solc/syntax"
)

// Prefix starts every generated name.
const Prefix = "solward__"

// A Subject is a contract or library whose code is wanted. Without a Contract, it is the file's free functions.
type Subject struct {
	File     *project.File
	Contract *syntax.Contract
}

// SubjectsOf returns a file's free functions, and then each of its contracts.
func SubjectsOf(file *project.File) []Subject {
	subjects := []Subject{{File: file}}
	for _, contract := range file.Outline().Contracts {
		subjects = append(subjects, Subject{file, contract})
	}
	return subjects
}

// Functions returns the subject's own functions and modifiers.
func (s Subject) Functions() []*syntax.Function {
	if s.Contract == nil {
		return s.File.Outline().Functions
	}
	return s.Contract.Functions
}

// Changes are what earlier runs of solc have shown to be needed.
type Changes struct {
	// Blanked functions get a body that does nothing.
	Blanked map[*syntax.Function]bool
	// Gutted functions also lose their name and parameters, and stay only as a wrapper if they have a body.
	Gutted map[*syntax.Function]bool
	// Removed holds the members that are left out.
	Removed map[Member]bool
	// Tactics holds how a function is forced into the code, where the first choice failed.
	Tactics map[*syntax.Function]Tactic
	// Bare subjects get no harness.
	Bare map[Subject]bool
	// Complete subjects implement all their functions, whatever their outlines suggest.
	Complete map[Subject]bool
	// Spilled functions keep some of their variables in memory.
	Spilled map[*syntax.Function][]Spill
	// Packed constructors take these, their parameters, in one struct.
	Packed map[*syntax.Function][]Spill
	// Respelled holds the pieces of each file that get another text.
	Respelled map[*project.File][]Respelling
	// Hidden holds the public variables that lose their getter.
	Hidden map[Member]bool
}

// A Member is a declaration in a file.
type Member struct {
	File *project.File
	syntax.Range
}

// A Respelling is a text that counts as the range that it replaces.
type Respelling struct {
	syntax.Range
	Text string
}

// NewChanges returns the empty set of changes.
func NewChanges() Changes {
	return Changes{
		Blanked: map[*syntax.Function]bool{}, Removed: map[Member]bool{}, Respelled: map[*project.File][]Respelling{},
		Tactics: map[*syntax.Function]Tactic{}, Bare: map[Subject]bool{}, Complete: map[Subject]bool{},
	}
}

// A Request says what to build.
type Request struct {
	// Job supplies the targets and their imports.
	Job     *project.Job
	Version *semver.Version
	// Wanted says which subjects of the targets get an output.
	Wanted func(Subject) bool
	Changes
	// ViaIR fits the program to that pipeline, which emits only what is called, and moves variables
	// from the stack to memory only if all assembly claims to be memory-safe.
	ViaIR bool
}

// A Program is the sources for one run of solc.
type Program struct {
	// Sources is sorted by name, as solc numbers them.
	Sources []*Source
	Outputs []*Output
	// Incomplete holds the wanted contracts that seem to leave a function unimplemented. Before 0.6 no keyword says so.
	Incomplete []Subject
	// Prelude, unless it is empty, is one more source. It has the name PreludeName, and so the first number.
	Prelude string
}

// An Output is a contract to ask solc for.
type Output struct {
	Subject
	// Lineage holds a contract and its bases.
	Lineage []Subject
	Source  *Source
	// Name is the user's contract, or the harness around it.
	Name string
	// Harnessed is true if the user could not deploy this code.
	Harnessed bool
	// Wrapped maps the name of each wrapper to the unused modifier that it applies or, under viaIR, the function that it calls.
	Wrapped map[string]*syntax.Function
	// Forced holds the functions that nothing is known to call, and how each was brought in.
	Forced map[*syntax.Function]Tactic
	// Abandoned holds the functions and modifiers that nothing is known to use, and that could not be brought in.
	Abandoned map[*syntax.Function]bool
}

type builder struct {
	Request
	*symbols
	sources map[*project.File]*Source
	// repacked holds the new parameters of the packed constructors.
	repacked map[*syntax.Function][]syntax.Parameter
	// names counts the generated names, which makes each unique.
	names int
}

// Build writes the program for a request.
func Build(request Request) *Program {
	b := &builder{Request: request, symbols: newSymbols(), sources: map[*project.File]*Source{}, repacked: map[*syntax.Function][]syntax.Parameter{}}
	program := &Program{Sources: b.nameSources()}
	program.Prelude = b.prelude(request.Job.Files())
	prune(program.Sources)
	for _, source := range program.Sources {
		b.rewrite(source)
		if !source.Target {
			continue
		}
		for _, subject := range SubjectsOf(source.File) {
			if !b.Wanted(subject) {
				continue
			}
			if subject.Contract != nil && !b.since(6, 0) && len(b.gapsOf(subject).functions) > 0 {
				program.Incomplete = append(program.Incomplete, subject)
			}
			if output := b.expose(subject); output != nil {
				program.Outputs = append(program.Outputs, output)
			}
		}
	}
	b.spareUnwanted(program)
	for _, source := range program.Sources {
		source.render()
	}
	return program
}

// nameSources numbers the files, so that the input holds no path and needs no remapping.
func (b *builder) nameSources() []*Source {
	isTarget := map[*project.File]bool{}
	for _, target := range b.Job.Targets {
		isTarget[target.File] = true
	}
	var imported, targets []*Source
	for _, file := range crowdedFirst(b.Job) {
		source := &Source{File: file, Target: isTarget[file]}
		if b.sources[file] = source; source.Target {
			source.Name, targets = fmt.Sprintf("t%05d.sol", len(targets)), append(targets, source)
		} else {
			source.Name, imported = fmt.Sprintf("d%05d.sol", len(imported)), append(imported, source)
		}
	}
	return append(imported, targets...)
}

func (b *builder) newName() string {
	b.names++
	return Prefix + strconv.Itoa(b.names)
}

// since reports whether the compiler is 0.minor.patch or later.
func (b *builder) since(minor, patch uint64) bool { return project.Since(b.Version, minor, patch) }

// present returns a subject's functions, less those that were removed.
func (b *builder) present(subject Subject) []*syntax.Function {
	if len(b.Removed)+len(b.Gutted) == 0 {
		return subject.Functions()
	}
	var kept []*syntax.Function
	for _, function := range subject.Functions() {
		if !b.Removed[Member{subject.File, function.Range}] && (function.Implemented() || !b.Gutted[function]) {
			kept = append(kept, function)
		}
	}
	return kept
}
