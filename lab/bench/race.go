package bench

import (
	"context"
	"os"
	"slices"
)

// A contender is one tool's way of doing a job.
type contender struct {
	name    string
	command []string
	// statuses are the exit statuses that mean "findings".
	statuses []int
	// forget lists the folders to delete before each run.
	forget []string
	peer   bool
}

func (c contender) with(arguments ...string) contender {
	c.command = slices.Concat(c.command, arguments)
	return c
}

func (c contender) forgetting(folders ...string) contender {
	c.forget = folders
	return c
}

// race lets the contenders take turns, so that a change in the machine's load meets them all.
func (s *site) race(ctx context.Context, rounds int, contenders ...contender) ([]entry, error) {
	samples := make([][]Cost, len(contenders))
	for range rounds {
		for index, contender := range contenders {
			cost, err := s.time(ctx, contender)
			if err != nil {
				return nil, err
			}
			samples[index] = append(samples[index], cost)
		}
	}
	var entries []entry
	for index, sample := range samples {
		entries = append(entries, entry{contenders[index].name, median(sample)})
	}
	return entries, nil
}

// time runs a contender once. In the result, Children is the compiler's time alone.
func (s *site) time(ctx context.Context, contender contender) (Cost, error) {
	for _, path := range contender.forget {
		if err := os.RemoveAll(path); err != nil {
			return Cost{}, err
		}
	}
	cost, err := Measure(ctx, s.command(ctx, contender.command[0], contender.command[1:]...), contender.statuses...)
	if err != nil || !contender.peer {
		return cost, err
	}
	cost.Children, err = s.compilerTime()
	return cost, err
}
