package peers

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// stored returns the report that a folder holds for some inputs, or makes it and puts it there.
func stored(folder string, inputs []any, run func() (Report, error)) (Report, error) {
	key, err := json.Marshal(inputs)
	if err != nil {
		return Report{}, err
	}
	path := filepath.Join(folder, fmt.Sprintf("%x.json", sha256.Sum256(key)))
	var report Report
	if kept, err := os.ReadFile(path); err == nil && json.Unmarshal(kept, &report) == nil {
		return report, nil
	}
	if report, err = run(); err != nil {
		return Report{}, err
	}
	encoded, err := json.Marshal(report)
	return report, errors.Join(err, os.MkdirAll(folder, 0o750), os.WriteFile(path, encoded, 0o600))
}
