package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/analyzers"
	"solward/analyzers/fix"
	"solward/analyzers/policy"
	"solward/solc/project"
)

// CodeAction offers the repairs of the findings on the asked lines, the best one preferred,
// then a test for each that has a proof, and last their silencing.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	open := s.files[s.pathOf(params.TextDocument.URI)]
	if open == nil {
		return actions, nil
	}
	release(ctx)
	current, err := s.current(ctx, open)
	if err != nil {
		return nil, err
	}
	asked := open.document
	var silencers []protocol.CommandOrCodeAction
	for _, m := range s.marksIn(open.path) {
		if !shareLine(m.at.Range, params.Range) {
			continue
		}
		repairs, err := s.repairsOf(ctx, current, m)
		if err != nil {
			return nil, err
		}
		if open.document != asked {
			return nil, protocol.ErrContentModified
		}
		for index, repair := range repairs {
			actions = append(actions, s.action(asked, m, repair, index == 0))
		}
		if m.isTestable(asked.uri) {
			const title = "Write the proof as a Foundry test"
			actions = append(actions, &protocol.CodeAction{
				Title: title, Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{s.markDiagnostic(m)},
				Command: commandAt(title, testCommand, asked.uri, m.at.Start),
			})
		}
		if m.Rule != policy.UnusedSuppression {
			silencers = append(silencers, s.action(asked, m, fix.Silence(asked.source(), asked.offset(m.at.Start), m.Rule), false))
		}
	}
	return append(actions, silencers...), nil
}

// repairsOf verifies a mark's repairs, once per report. The lock must be held, and is let go while they compile.
func (s *server) repairsOf(ctx context.Context, r *report, m *mark) ([]fix.Fix, error) {
	repairs, known := r.repairs[m]
	if known || m.carried || !slices.Contains(r.marks, m) {
		return repairs, nil
	}
	// An edit makes the answer useless, and the compiler is needed for that edit.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.job.ctx, cancel)()

	search := r.outcome.Repairs(m.Finding)
	s.mutex.Unlock()
	err := s.guard(func() (err error) {
		repairs, err = search.Run(ctx, s.inspector(r.job))
		return err
	})
	s.mutex.Lock()
	if err == nil {
		r.repairs[m] = repairs
	}
	return repairs, err
}

// inspector analyses other texts of a job's file, among the same buffers.
func (s *server) inspector(j *job) analyzers.Inspector {
	return func(ctx context.Context, text string) (*analyzers.Inspection, error) {
		texts := textsOf(j.documents)
		texts[j.document.path] = text
		return s.engine.Inspect(ctx, project.Disk(texts), j.roots, j.document.path)
	}
}

func (s *server) action(target *document, m *mark, change fix.Fix, preferred bool) *protocol.CodeAction {
	var edits []protocol.TextEdit
	for _, edit := range change.Edits {
		edits = append(edits, protocol.TextEdit{Range: target.rangeOf(edit.Start, edit.End), NewText: edit.Text})
	}
	action := &protocol.CodeAction{
		Title:       change.Title,
		Kind:        new(protocol.CodeActionKindQuickFix),
		Diagnostics: []protocol.Diagnostic{s.markDiagnostic(m)},
		IsPreferred: &preferred,
		Edit:        &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{target.uri: edits}},
	}
	if s.editor.versionedEdits {
		// With a version, the editor refuses the edit if the text has moved on.
		versioned := &protocol.TextDocumentEdit{}
		versioned.TextDocument.URI, versioned.TextDocument.Version = target.uri, &target.version
		for _, edit := range edits {
			versioned.Edits = append(versioned.Edits, &edit)
		}
		action.Edit = &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{versioned}}
	}
	return action
}
