package corpus

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"os"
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
		if err := eachLine(archive, u.add); err != nil {
			return err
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

// A line of a set is a record with its code, as one text or as files.
type line struct {
	Record
	Source  string            `json:"source"`
	Sources map[string]string `json:"sources"`
}

func (u *unpacker) add(read line) error {
	record, files := read.Record, read.Sources
	if read.Source != "" {
		files = map[string]string{SingleFile: read.Source}
	}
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
