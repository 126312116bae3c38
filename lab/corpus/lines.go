package corpus

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"

	"github.com/ulikunitz/xz"
)

// ReadLines decodes every line of a .jsonl.xz set.
func ReadLines[T any](path string) (records []T, err error) {
	err = eachLine(path, func(record T) error {
		records = append(records, record)
		return nil
	})
	return records, err
}

func eachLine[T any](path string, use func(T) error) error {
	archive, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w: name the folder of the data sets with --data", err)
	}
	defer archive.Close()
	lines, err := xz.NewReader(bufio.NewReader(archive))
	if err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var record T
		if err := decoder.Decode(&record); err != nil {
			return fmt.Errorf("reading %s: %w", path, err)
		}
		if err := use(record); err != nil {
			return err
		}
	}
	return nil
}
