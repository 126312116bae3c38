// Package protocols measures the rules on audited protocols and exploited contracts, against their published findings and
// against faults that are put into them.
package protocols

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulikunitz/xz"

	"solward/lab/corpus"
)

// The two parts of the data. Rules are tuned on the first. Of the second, only totals are ever printed.
const (
	Study = "study"
	Blind = "blind"
)

// Sets names the files of the data.
var Sets = []string{"contests", "incidents"}

// A Record is one project with its published findings.
type Record struct {
	ID, Group, Solc string
	Sources         map[string]string
	Remappings      []string
	// Scope lists the files to check, and Lines counts their lines of code.
	Scope    []string
	Lines    int
	Findings []Published
}

// A Published finding is one that auditors or an exploit showed.
type Published struct {
	Kind, Title string
	Locations   []Location
}

// A Location is a function that a published finding names.
type Location struct {
	File, Function string
	Line           int
	// Span holds the function's first and last line.
	Span []int
}

// Part splits the records by their group, so that two audits of one protocol fall on one side.
func (r *Record) Part() string {
	if sha256.Sum256([]byte(r.Group))[0]%3 == 0 {
		return Blind
	}
	return Study
}

// Load returns one part of a set.
func Load(folders corpus.Folders, set, part string) (records []*Record, err error) {
	file, err := os.Open(filepath.Join(folders.Data, "protocols", set+".jsonl.xz"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	lines, err := xz.NewReader(file)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		record := &Record{}
		if err := decoder.Decode(record); err != nil {
			return nil, err
		}
		if record.Part() == part {
			records = append(records, record)
		}
	}
	return records, nil
}

func (r *Record) root(folders corpus.Folders) string {
	return filepath.Join(folders.Cache, "protocols", r.Part(), r.ID)
}

// write lays the record out as a Foundry project in the cache, and returns its folder with the files in scope.
func (r *Record) write(folders corpus.Folders) (root string, scope []string, err error) {
	root = r.root(folders)
	for _, name := range r.Scope {
		scope = append(scope, filepath.Join(root, name))
	}
	files := maps.Clone(r.Sources)
	files["remappings.txt"], files["foundry.toml"] = strings.Join(r.Remappings, "\n"), "[profile.default]\nauto_detect_remappings = false\n"
	if r.Solc != "" {
		files["foundry.toml"] += fmt.Sprintf("solc = %q\n", r.Solc)
	}
	return root, scope, corpus.WriteFiles(root, files)
}
