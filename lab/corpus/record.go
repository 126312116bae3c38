package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// SingleFile is the name that Files gives to the text of a one-file record.
const SingleFile = "Contract.sol"

// A Record is one entry of a data set. Its code stays on disk until Files asks for it.
type Record struct {
	ID     string `json:"id"`
	Set    string `json:"set"`
	Origin string `json:"origin"`
	// Solc is the compiler that the set names, if any, and Pragma the highest pragma in the code.
	Solc   string `json:"solc"`
	Pragma string `json:"pragma"`
	Hash   string `json:"hash"`
	Group  string `json:"group"`
	// Template is the intent sets' hash of the function names.
	Template   string `json:"family"`
	LabelledBy string `json:"labelled_by"`
	Address    string `json:"address"`
	Chain      string `json:"chain"`
	// Main (weakness sets) and Contract (intent sets) name the contract that was assessed.
	Main     string  `json:"main"`
	Contract string  `json:"contract"`
	Part     string  `json:"part"`
	Checked  bool    `json:"checked"`
	Labels   []Label `json:"labels"`

	// Family is shared by near-copies, across all sets of the collection.
	Family string `json:"-"`
	Split  Split  `json:"-"`
	// Size is the length of the source in bytes. It is 0 for a record that has only bytecode.
	Size int `json:"-"`
	// Offset and Length locate the record's files in the unpacked text.
	Offset, Length int64 `json:"-"`

	textPath string
}

// A Label says that a class is present or absent. A class with no label is unknown.
type Label struct {
	Class    string `json:"class"`
	Present  bool   `json:"present"`
	Raw      string `json:"raw"`
	File     string `json:"file"`
	Contract string `json:"contract"`
	Function string `json:"function"`
	// Span holds the first and last line of the function, or nothing.
	Span     []int `json:"span"`
	Lines    []int `json:"lines"`
	Weak     bool  `json:"weak"`
	Partial  bool  `json:"partial"`
	Disputed bool  `json:"disputed"`
}

// Firm reports whether the set raises no doubt about the label.
func (l Label) Firm() bool { return !l.Weak && !l.Partial && !l.Disputed }

// NonCommercial reports whether the record's licence bars it from training a shipped weight.
func (r *Record) NonCommercial() bool { return strings.HasPrefix(r.Origin, "mohamadpishdar/") }

var seriesPattern = regexp.MustCompile(`0\.\d+`)

// Series returns the release series that the record states, such as "0.8", or "" if it states none.
func (r *Record) Series() string { return seriesPattern.FindString(r.Solc + " " + r.Pragma) }

// Files returns the record's source, by path. It is empty for a record that has only bytecode.
func (r *Record) Files() (map[string]string, error) {
	text, err := os.Open(r.textPath)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	encoded := make([]byte, r.Length)
	if _, err := text.ReadAt(encoded, r.Offset); err != nil {
		return nil, fmt.Errorf("reading %s: %w", r.ID, err)
	}
	var files map[string]string
	return files, json.Unmarshal(encoded, &files)
}

// WriteFiles writes texts below a folder, by their relative paths. No path leads out of the folder.
func WriteFiles(folder string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(folder, filepath.Clean("/"+name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
