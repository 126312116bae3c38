package compiler

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/Masterminds/semver/v3"
	"github.com/klauspost/compress/zstd"
)

// An outputCache is a folder of solc's answers, named by a hash of the input. The empty one keeps nothing.
type outputCache string

// Without options, neither constructor can fail.
var (
	compressor   = sync.OnceValue(func() *zstd.Encoder { encoder, _ := zstd.NewWriter(nil); return encoder })
	decompressor = sync.OnceValue(func() *zstd.Decoder { decoder, _ := zstd.NewReader(nil); return decoder })
)

func (c outputCache) path(version *semver.Version, input []byte) string {
	return filepath.Join(string(c), version.String(), fmt.Sprintf("%x.json.zst", sha256.Sum256(input)))
}

func (c outputCache) load(version *semver.Version, input []byte) ([]byte, bool) {
	if c == "" {
		return nil, false
	}
	packed, err := os.ReadFile(c.path(version, input))
	if err != nil {
		return nil, false
	}
	output, err := decompressor().DecodeAll(packed, nil)
	return output, err == nil && len(output) > 0
}

func (c outputCache) save(version *semver.Version, input, output []byte) error {
	if c == "" {
		return nil
	}
	return writeAtomically(c.path(version, input), compressor().EncodeAll(output, nil), 0o644)
}

// writeAtomically makes a file appear whole or not at all.
func writeAtomically(path string, content []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), ".partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	draft := filepath.Join(scratch, filepath.Base(path))
	if err := os.WriteFile(draft, content, mode); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
