package solc

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"solward/solc/project"
)

// maxSharedMistakes bounds how many syntax errors are repaired in order to tell two versions apart.
const maxSharedMistakes = 3

// assign starts the compilations that a job takes. The targets that its compiler accepts stay with it.
// Each group of the others looks for a compiler by itself, so that no file's compiler depends on its batch.
func (c *Compiler) assign(ctx context.Context, job *project.Job) ([]*compilation, error) {
	var started []*compilation
	var rejected []*project.Job
	for round := 0; len(job.Targets) > 0; round++ {
		if len(job.Targets) == 1 || round == maxRepairs {
			rejected = append(rejected, job)
			break
		}
		batch := c.newCompilation(job, job.Version)
		if err := batch.start(ctx); err != nil {
			return nil, err
		}
		rest, groups := batch.partition()
		if len(groups) == 0 {
			started = append(started, batch)
			break
		}
		job, rejected = rest, append(rejected, groups...)
	}
	for _, group := range rejected {
		chosen, err := c.chooseVersion(ctx, group)
		if err != nil {
			return nil, err
		}
		started = append(started, chosen)
	}
	return started, nil
}

// partition groups the targets by the first rejected file that they import, and by the compilers left to try.
func (c *compilation) partition() (unaffected *project.Job, groups []*project.Job) {
	causes := map[*project.Target]string{}
	var order []string
	for _, target := range c.job.Targets {
		at := slices.IndexFunc(c.rejections, func(rejected rejection) bool { return slices.Contains(target.Closure, rejected.file) })
		if at < 0 {
			continue
		}
		if causes[target] = fmt.Sprint(c.rejections[at].file.Path, c.job.FallbacksOf(target)); !slices.Contains(order, causes[target]) {
			order = append(order, causes[target])
		}
	}
	with := func(cause string) *project.Job {
		return c.job.Only(func(target *project.Target) bool { return causes[target] == cause })
	}
	for _, cause := range order {
		groups = append(groups, with(cause))
	}
	return with(""), groups
}

// chooseVersion starts a compilation with the first version that accepts the code. If none does,
// the code has a mistake, and the version that got furthest is its own.
func (c *Compiler) chooseVersion(ctx context.Context, job *project.Job) (*compilation, error) {
	var best *compilation
	for _, version := range append([]*semver.Version{job.Version}, job.FallbacksOf(job.Targets...)...) {
		attempt := c.newCompilation(job, version)
		attempt.triedForks = map[string]bool{attempt.fork: true}
		if err := attempt.start(ctx); err != nil {
			return nil, err
		}
		if attempt.failure != nil && best == nil {
			return attempt, nil
		}
		if attempt.failure != nil {
			continue
		}
		if len(attempt.rejections) == 0 {
			c.memory.rememberVersion(job, version)
			return attempt, nil
		}
		if c.memory.compiledWith(job, version) {
			return attempt, nil
		}
		if best == nil {
			best = attempt
		} else if further, err := attempt.getsFurtherThan(ctx, best); err != nil {
			return nil, err
		} else if further {
			best = attempt
		}
	}
	return best, nil
}

// getsFurtherThan compares two versions that both reject the code. A syntax error at which both
// stop says nothing about either, so it looks past that.
func (c *compilation) getsFurtherThan(ctx context.Context, other *compilation) (bool, error) {
	for round := range maxSharedMistakes + 1 {
		ours, ourErr := c.rejectionsAfter(ctx, round)
		theirs, theirErr := other.rejectionsAfter(ctx, round)
		if err := cmp.Or(ourErr, theirErr); err != nil || len(ours) == 0 || len(theirs) == 0 {
			return len(ours) < len(theirs) && c.failure == nil, err
		}
		ourStop, theirStop := slices.MinFunc(ours, byStage), slices.MinFunc(theirs, byStage)
		order, sameFile := byStage(ourStop, theirStop), ourStop.file == theirStop.file
		if order != 0 || ourStop.kind != "ParserError" || !sameFile {
			return cmp.Or(order, len(theirs)-len(ours)) > 0, nil
		}
		if ourStop.extent.Start != theirStop.extent.Start {
			return ourStop.extent.Start > theirStop.extent.Start, nil
		}
	}
	return false, nil
}

func byStage(a, b rejection) int { return slices.Index(stages, a.kind) - slices.Index(stages, b.kind) }

// rejectionsAfter returns what solc still rejects after some rounds of repairs, and makes those that are missing.
func (c *compilation) rejectionsAfter(ctx context.Context, rounds int) ([]rejection, error) {
	for len(c.repaired) < rounds && len(c.rejections) > 0 {
		c.repaired = append(c.repaired, c.rejections)
		c.repair(true)
		if err := c.analyse(ctx); err != nil {
			return nil, err
		}
	}
	if rounds < len(c.repaired) {
		return c.repaired[rounds], nil
	}
	return c.rejections, nil
}
