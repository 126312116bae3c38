package weakness

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"solward/analyzers/rule"
	"solward/lab/corpus"
	"solward/lab/peers"
	"solward/solc"
	"solward/solc/syntax"
)

// Options configure a Lab.
type Options struct {
	corpus.Folders
	// Model names the scorer. Empty means the default.
	Model string
	// Python is an interpreter that can import slither-analyzer.
	Python  string
	Workers int
}

// A Lab holds what all measurements share: the data, the warm compilers and the peer.
type Lab struct {
	Data     *corpus.Corpus
	options  Options
	compiler *solc.Compiler
	slither  *peers.Slither
}

// Open reads the weakness data. It starts no process until one is needed.
func Open(options Options) (*Lab, error) {
	data, err := corpus.Open(options.Folders, corpus.Vuln)
	if err != nil {
		return nil, err
	}
	options.Workers = max(options.Workers, 1)
	compiler := corpus.NewCompiler(options.Folders, options.Workers)
	slither := &peers.Slither{Python: options.Python, Cache: filepath.Join(options.Cache, "slither"), Compile: compiler.Pool.Run}
	return &Lab{Data: data, options: options, compiler: compiler, slither: slither}, nil
}

// Close stops the compilers and the peer.
func (l *Lab) Close() error {
	l.compiler.Close()
	return l.slither.Close()
}

// A subject is a compiled program, and the record that it came from, if any.
type subject struct {
	corpus.Program
	record       *corpus.Record
	files        map[string]string
	compilations []corpus.Compilation
	// origins holds what lies behind each result of candidatesOf.
	origins map[origin]*rule.Candidate
}

func (l *Lab) compile(ctx context.Context, program corpus.Program) (*subject, error) {
	compilations, err := program.Compile(ctx, l.compiler)
	return &subject{Program: program, compilations: compilations}, err
}

func (l *Lab) compileFolder(ctx context.Context, folder string) (*subject, error) {
	program, err := corpus.OnDisk(folder)
	if err != nil {
		return nil, err
	}
	return l.compile(ctx, program)
}

// compileFiles compiles a record's own files, or those of its twin.
func (l *Lab) compileFiles(ctx context.Context, record *corpus.Record, files map[string]string) (*subject, error) {
	program, err := corpus.InMemory(files, record.Solc)
	if err != nil {
		return nil, err
	}
	if isAudited := record.Set == corpus.Unreported || record.Set == "forge"; isAudited && record.Split != corpus.Test {
		program.Contract = mainContract(program)
	}
	compiled, err := l.compile(ctx, program)
	compiled.record, compiled.files = record, files
	return compiled, err
}

// visit compiles each record and returns what the visitor makes of it, in the order of the records.
// It keeps no unit, because a thousand of them would fill the memory.
func visit[T any](ctx context.Context, l *Lab, records []*corpus.Record, visitor func(*subject) (T, error)) ([]T, error) {
	results := make([]T, len(records))
	positions := map[*corpus.Record]int{}
	for i, record := range records {
		positions[record] = i
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(l.options.Workers)
	for _, record := range corpus.ByCompiler(records) {
		group.Go(func() error {
			files, err := record.Files()
			if err != nil {
				return err
			}
			if !slices.Contains(TestSets, record.Set) {
				relaxPragmas(files)
			}
			compiled, err := l.compileFiles(ctx, record, files)
			if err == nil {
				results[positions[record]], err = visitor(compiled)
			}
			return err
		})
	}
	return results, group.Wait()
}

// hasCode reports whether anything compiled.
func (s *subject) hasCode() bool {
	for _, compilation := range s.compilations {
		if len(compilation.Unit.Contracts) > 0 {
			return true
		}
	}
	return false
}

var exactPragma = regexp.MustCompile(`(pragma +solidity +)=? *(0\.\d+\.\d+ *;)`)

// relaxPragmas lets a whole release series share one warm compiler. Starting sixty costs more than the compiling does.
func relaxPragmas(files map[string]string) {
	for name, text := range files {
		files[name] = exactPragma.ReplaceAllString(text, "$1^$2")
	}
}

// mainContract names the largest contract that nothing inherits from. Compiling it alone halves the cost of
// an audited project, and leaves out little but copies of well-known libraries.
func mainContract(program corpus.Program) string {
	sizes, inherited := map[string]int{}, map[string]bool{}
	for _, target := range program.Targets {
		text, _ := program.Snapshot.Read(target) // Compiling reports a file that cannot be read.
		for _, contract := range syntax.Parse(text).Contracts {
			if contract.Kind == "contract" {
				sizes[contract.Name] = contract.End - contract.Start
			}
			for _, base := range contract.Bases {
				inherited[base.Name] = true
			}
		}
	}
	main := ""
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		if !inherited[name] && sizes[name] > sizes[main] {
			main = name
		}
	}
	return main
}
