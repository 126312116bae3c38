package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"solward/analyzers/diag"
	"solward/solc/project"
)

// FileName is the name of a baseline. The nearest one above a source file applies to it.
const FileName = ".solward-baseline.json"

// formatVersion 2 added an entry's kind, grade and inherited function.
const formatVersion = 2

type document struct {
	Version int     `json:"version"`
	Entries []Entry `json:"entries"`
}

// Parse reads the text of the baseline at path.
func Parse(path, text string) ([]Entry, error) {
	var stored document
	err := json.Unmarshal([]byte(text), &stored)
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:syntaxErr.Offset], "\n")
		if strings.Contains(text, "\n<<<<<<<") {
			return nil, fmt.Errorf("line %d has an unresolved merge conflict", line)
		}
		return nil, fmt.Errorf("line %d is not valid JSON: %w", line, err)
	}
	switch {
	case stored.Version > formatVersion:
		return nil, fmt.Errorf("it has format version %d, and this solward reads up to version %d", stored.Version, formatVersion)
	case err != nil || stored.Version < 1 || stored.Entries == nil:
		return nil, errors.New("it must be an object with a `version` and a list of `entries`")
	}
	for index := range stored.Entries {
		if err := stored.Entries[index].resolve(filepath.Dir(path)); err != nil {
			return nil, fmt.Errorf("entry %d %w", index+1, err)
		}
	}
	return stored.Entries, nil
}

// resolve checks an entry of the baseline in dir, which may have been edited by hand, and gives it its form in memory.
func (e *Entry) resolve(dir string) error {
	normal := func(word string) string { return strings.ToLower(strings.TrimSpace(word)) }
	e.Rule, e.Kind, e.Hash = normal(e.Rule), normal(e.Kind), normal(e.Hash)
	e.Grade = diag.Severity(normal(string(e.Grade)))
	switch {
	case e.Rule == "" || e.File == "" || e.Hash == "":
		return errors.New("lacks its `rule`, `file` or `hash`")
	case e.Grade == "" && e.Kind+e.Inherited != "":
		return errors.New("lacks its `grade`")
	case e.Grade != "" && e.Grade.Compare(diag.Info) < 0:
		return fmt.Errorf(`has the grade %q, which is not "info", "warning" or "error"`, e.Grade)
	}
	e.File = filepath.Join(dir, filepath.FromSlash(strings.ReplaceAll(e.File, `\`, "/")))
	return nil
}

// Write replaces the baseline at path in one step, so a crash leaves the old one whole.
func Write(path string, entries []Entry) error {
	stored := document{Version: formatVersion, Entries: []Entry{}}
	for _, entry := range entries {
		relative, err := filepath.Rel(filepath.Dir(path), entry.File)
		if err != nil {
			return err
		}
		entry.File = filepath.ToSlash(relative)
		stored.Entries = append(stored.Entries, entry)
	}
	slices.SortFunc(stored.Entries, Compare)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(stored); err != nil {
		return err
	}
	if text.Len() > project.MaxFileSize {
		return fmt.Errorf("%d findings make a baseline of over %d MB, which solward would not read; "+
			"exclude some files or turn a rule off in solward.toml", len(entries), project.MaxFileSize>>20)
	}
	return atomicwriter.WriteFile(path, text.Bytes(), 0o644)
}

// Compare orders entries without regard to lines, so that moving code does not change the file.
func Compare(a, b Entry) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File), cmp.Compare(a.Contract, b.Contract), cmp.Compare(a.Function, b.Function),
		cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.Code, b.Code),
		cmp.Compare(a.Inherited, b.Inherited), cmp.Compare(a.Kind, b.Kind), a.Grade.Compare(b.Grade),
	)
}
