package malicious

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"solward/analyzers/scan"
	"solward/lab/corpus"
	"solward/lab/metrics"
)

// Speed measures the CPU time that a scan takes for each contract of mainnet, on one core. The clock has steps of 10 ms.
func (l *Lab) Speed(context.Context) error {
	const goal = 50 * time.Millisecond
	records, err := corpus.ReadLines[*record](filepath.Join(l.Folders.Data, "malicious", mainnet+".jsonl.xz"))
	if err != nil {
		return err
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var times []time.Duration
	var total time.Duration
	for _, r := range records {
		start, startErr := metrics.CPUSeconds()
		_, scanErr := scan.Hex(r.Runtime)
		end, endErr := metrics.CPUSeconds()
		if err := errors.Join(startErr, scanErr, endErr); err != nil {
			return fmt.Errorf("%s: %w", r.ID, err)
		}
		spent := time.Duration((end - start) * float64(time.Second)).Round(time.Millisecond)
		times, total = append(times, spent), total+spent
	}
	slices.Sort(times)
	within, _ := slices.BinarySearch(times, goal+1)
	l.logf("%d contracts: mean %v, 99th percentile %v, worst %v; %d over %v", len(times),
		total/time.Duration(len(times)), times[len(times)*99/100], times[len(times)-1], len(times)-within, goal)
	return nil
}
