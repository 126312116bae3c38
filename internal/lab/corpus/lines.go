package corpus

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ulikunitz/xz"
)

// ReadLines decodes every line of a .jsonl.xz set.
func ReadLines[T any](path string) ([]T, error) {
	archive, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w: name the folder of the data sets with --data", err)
	}
	defer archive.Close()
	lines, err := xz.NewReader(bufio.NewReader(archive))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	var records []T
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var record T
		if err := decoder.Decode(&record); err != nil {
			return nil, fmt.Errorf("reading %s: %w", path, err)
		}
		records = append(records, record)
	}
	return records, nil
}

// Cached returns the value that a file holds, or builds it and writes the file.
func Cached[T any](path string, build func() (T, error)) (value T, err error) {
	stored, err := os.ReadFile(path)
	if err == nil {
		return value, gob.NewDecoder(bytes.NewReader(stored)).Decode(&value)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return value, err
	}
	if value, err = build(); err != nil {
		return value, err
	}
	var encoded bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&encoded).Encode(value), os.MkdirAll(filepath.Dir(path), 0o750)); err != nil {
		return value, err
	}
	if err := os.WriteFile(path+".partial", encoded.Bytes(), 0o600); err != nil {
		return value, err
	}
	return value, os.Rename(path+".partial", path)
}

// Groups links items that share a key other than "", and returns for each item the first one of its group.
// Given each item's files, it also links near-copies.
func Groups(keys [][]string, files []map[string]string) []int {
	groups := make(forest, len(keys))
	firstWith := map[string]int{}
	for i := range keys {
		groups[i] = i
		for _, key := range keys[i] {
			if first, seen := firstWith[key]; seen {
				groups.join(first, i)
			} else if key != "" {
				firstWith[key] = i
			}
		}
	}
	sketches := make([]sketch, len(files))
	for i := range files {
		sketches[i] = sketchOf(files[i])
	}
	for band := range bands {
		joinSimilar(groups, sketches, band)
	}
	for i := range groups {
		groups[i] = groups.root(i)
	}
	return groups
}
