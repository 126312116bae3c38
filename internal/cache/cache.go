// Package cache keeps results on disk between runs.
//
// An entry is a checksum of its key and value, followed by the value. A reader treats anything else as a miss, so
// concurrent writers, a killed process and a damaged disk need neither locks nor temporary files.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// DefaultLimit is the size, in bytes, that the result cache stays under.
	DefaultLimit = 256 << 20
	// Each shard is trimmed on its own, so that a write never lists more than a small part of the cache.
	shards = 256
	// blockSize is the least room that a file takes.
	blockSize = 4096
	// touchInterval keeps warm runs from writing to the disk only to mark entries as used.
	touchInterval = time.Hour
	// headSize covers the part of a program where the Go linker stores its build ID, a hash of all the code.
	headSize = 64 << 10
)

// A Store maps keys to values for one build of solward. A nil Store holds nothing.
type Store struct {
	dir   string
	limit int64
	build string
}

// Open returns the store in dir, which is created on the first write. Other builds' entries are never returned.
func Open(dir string, limit int64) (*Store, error) {
	build, err := buildID()
	if err != nil {
		return nil, fmt.Errorf("identify this build: %w", err)
	}
	return &Store{dir: dir, limit: limit, build: build}, nil
}

func buildID() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(program)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, io.LimitReader(file, headSize))
	return string(hash.Sum(nil)), err
}

// Get returns the value stored under key, if there is an intact one.
func (s *Store) Get(key string) ([]byte, bool) {
	if s == nil {
		return nil, false
	}
	path := s.path(key)
	entry, err := os.ReadFile(path)
	if err != nil || len(entry) < sha256.Size {
		return nil, false
	}
	value := entry[sha256.Size:]
	if !bytes.Equal(entry[:sha256.Size], checksum(key, value)) {
		return nil, false
	}
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > touchInterval {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // At worst the entry is evicted early.
	}
	return value, true
}

// Put stores a value and evicts the entries that have gone unused the longest.
// A failure, such as a read-only disk, only costs time on the next run, so it is not reported.
func (s *Store) Put(key string, value []byte) {
	if s == nil {
		return
	}
	path := s.path(key)
	// Values quote the user's source, so other accounts may not read them.
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	if os.WriteFile(path, append(checksum(key, value), value...), 0o600) != nil {
		_ = os.Remove(path)
	}
	trim(filepath.Dir(path), s.limit/shards)
}

func (s *Store) path(key string) string {
	sum := sha256.Sum256([]byte(s.build + key))
	name := hex.EncodeToString(sum[:])
	return filepath.Join(s.dir, name[:2], name[2:])
}

func checksum(key string, value []byte) []byte {
	sum := sha256.Sum256(append([]byte(key), value...))
	return sum[:]
}

func trim(shard string, limit int64) {
	entries, _ := os.ReadDir(shard)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, file := range files {
		if size += max(file.Size(), blockSize); size > limit {
			_ = os.Remove(filepath.Join(shard, file.Name()))
		}
	}
}
