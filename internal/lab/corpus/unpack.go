package corpus

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"

	"github.com/ulikunitz/xz"
)

const (
	textSuffix  = ".text"
	indexSuffix = ".index"
)

// An unpacker copies the code of each record into one file, and keeps the rest for the index.
type unpacker struct {
	text     *os.File
	written  int64
	records  []*Record
	sketches []sketch
}

// unpack writes the index last, so that its presence means that the text is whole.
func unpack(archives []string, base string) error {
	text, err := os.Create(base + textSuffix)
	if err != nil {
		return err
	}
	defer text.Close()
	u := unpacker{text: text}
	for _, archive := range archives {
		if err := u.readArchive(archive); err != nil {
			return fmt.Errorf("reading %s: %w", archive, err)
		}
	}
	assignFamilies(u.records, u.sketches)

	var index bytes.Buffer
	if err := gob.NewEncoder(&index).Encode(u.records); err != nil {
		return err
	}
	if err := os.WriteFile(base+".partial", index.Bytes(), 0o600); err != nil {
		return err
	}
	return os.Rename(base+".partial", base+indexSuffix)
}

func (u *unpacker) readArchive(path string) error {
	archive, err := os.Open(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	lines, err := xz.NewReader(bufio.NewReader(archive))
	if err != nil {
		return err
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var entry struct {
			Record
			Source  string            `json:"source"`
			Sources map[string]string `json:"sources"`
		}
		if err := decoder.Decode(&entry); err != nil {
			return err
		}
		if entry.Source != "" {
			entry.Sources = map[string]string{SingleFile: entry.Source}
		}
		if err := u.add(entry.Record, entry.Sources); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) add(record Record, files map[string]string) error {
	encoded, err := json.Marshal(files)
	if err != nil {
		return err
	}
	record.Offset, record.Length = u.written, int64(len(encoded))
	u.written += record.Length
	for _, text := range files {
		record.Size += len(text)
	}
	u.records = append(u.records, &record)
	u.sketches = append(u.sketches, sketchOf(files))
	_, err = u.text.Write(encoded)
	return err
}
