package solc

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"solward/solc/project"
)

// analyse runs solc until the harness is accepted, and leaves the user's own mistakes in rejections. A mistake
// that another EVM version cures is none: the project may choose one in a way that cannot be read, or not at all.
func (c *compilation) analyse(ctx context.Context) error {
	if err := c.analyseInFork(ctx); err != nil || c.triedForks == nil {
		return err
	}
	for {
		cause, fork := c.untriedFork()
		if fork == "" {
			return nil
		}
		before := *c
		c.fork, c.triedForks[fork] = fork, true
		if err := c.analyseInFork(ctx); err != nil {
			return err
		}
		if c.failure != nil || slices.ContainsFunc(c.rejections, func(now rejection) bool {
			return now.file == cause.file && now.extent == cause.extent || byStage(now, cause) < 0
		}) {
			*c = before
		}
	}
}

// untriedFork returns an EVM version that may cure one of the rejections, or "".
func (c *compilation) untriedFork() (rejection, string) {
	for _, rejected := range c.rejections {
		if rejected.file == nil {
			continue
		}
		const longestName = 32
		code := rejected.extent.In(rejected.file.Text)
		text := strings.ToLower(rejected.message) + " " + code[:min(len(code), longestName)]
		for word := range strings.FieldsFuncSeq(text, func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }) {
			for _, fork := range project.ForksAround(c.version, word) {
				if !c.triedForks[fork] {
					return rejected, fork
				}
			}
		}
	}
	return rejection{}, ""
}
