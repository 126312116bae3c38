package corpus

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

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
