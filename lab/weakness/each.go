package weakness

import (
	"context"

	"solward/lab/corpus"
	"solward/lab/peers"
	"solward/solc"
)

// A Compiled is a program with what is known of it, for measurements outside this package.
type Compiled struct {
	ID           string
	Sites        []Site
	Compilations []corpus.Compilation
	// Place names a span as the sites do.
	Place func(solc.Span) peers.Place
}

func (s *subject) exported(id string, sites []Site) Compiled {
	return Compiled{ID: id, Sites: sites, Compilations: s.compilations, Place: s.place}
}

// EachRecord compiles the records that stand for a set. With several workers, it calls visitor concurrently.
func (l *Lab) EachRecord(ctx context.Context, set string, visitor func(Compiled) error) error {
	_, err := visit(ctx, l, Select(l.Data, set), func(compiled *subject) (struct{}, error) {
		return struct{}{}, visitor(compiled.exported(compiled.record.ID, Sites(compiled.record, compiled.files)))
	})
	return err
}

// EachCase compiles the projects in a folder whose expect.json is about weaknesses.
func (l *Lab) EachCase(ctx context.Context, folder string, visitor func(Compiled) error) error {
	return l.visitCases(ctx, folder, func(name string, compiled *subject, sites []Site) error {
		return visitor(compiled.exported(name, sites))
	})
}

// Project compiles one of the real projects.
func (l *Lab) Project(ctx context.Context, name string) (Compiled, error) {
	folder, err := corpus.Project(ctx, l.options.Folders, name)
	if err != nil {
		return Compiled{}, err
	}
	compiled, err := l.compileFolder(ctx, folder)
	if err != nil {
		return Compiled{}, err
	}
	return compiled.exported(name, nil), nil
}
