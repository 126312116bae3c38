package solc

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
	"github.com/go-json-experiment/json/jsontext"

	"solward/solc/project"
)

// A pipeline is a way to generate code. The zero one is legacy code generation with the optimizer off:
// the fastest, with a faithful source map. Only code that it cannot compile calls for another.
type pipeline struct {
	project.Codegen
	// coarse is true if the source map may leave an instruction to no statement.
	coarse bool
	// version, if set, replaces the compilation's.
	version *semver.Version
}

var plain pipeline

// yulOptimizer turns on the optimizer for Yul alone, with the given steps or else solc's own.
// The stack compressor runs after any steps, and so does the move of variables to memory.
func yulOptimizer(version *semver.Version, steps string) string {
	if steps == "" || !project.Since(version, 6, 7) {
		return `{"details":{"yul":true,"yulDetails":{"stackAllocation":true}}}`
	}
	return fmt.Sprintf(`{"details":{"yul":true,"yulDetails":{"stackAllocation":true,"optimizerSteps":%q}}}`, steps)
}

const (
	// fewestSteps only drops what is unused.
	fewestSteps = "u"
	// stepsWithinFunctions shorten the lives of variables, but inline, merge and specialise no function.
	stepsWithinFunctions = "dhfoDgu[xarrscLcCTUtTOntnfDIuV]jmu"
	fullOptimizer        = `{"enabled":true}`
)

// legacyPipelines free stack slots in assembly and in the ABI coder, and leave the code of Solidity's statements as it is.
func (c *compilation) legacyPipelines() []pipeline {
	if !project.Since(c.version, 5, 5) {
		return nil
	}
	return slices.Compact([]pipeline{
		{Codegen: project.Codegen{Optimizer: yulOptimizer(c.version, fewestSteps)}},
		{Codegen: project.Codegen{Optimizer: yulOptimizer(c.version, "")}},
	})
}

// coarsePipelines returns the other ways to compile a target, the most faithful source map first.
func (c *compilation) coarsePipelines(targets ...*project.Target) []pipeline {
	var all []pipeline
	add := func(version *semver.Version, codegen project.Codegen) {
		if how := (pipeline{codegen, true, version}); !slices.Contains(all, how) {
			all = append(all, how)
		}
	}
	throughIR := func(version *semver.Version, own []project.Codegen) {
		// Earlier releases call the pipeline experimental, and lack memory-safe assembly.
		if project.Since(version, 8, 13) {
			add(version, project.Codegen{ViaIR: true, Optimizer: yulOptimizer(version, fewestSteps)})
			add(version, project.Codegen{ViaIR: true, Optimizer: yulOptimizer(version, stepsWithinFunctions)})
		}
		for _, codegen := range own {
			add(version, codegen)
		}
		if project.Since(version, 8, 0) {
			add(version, project.Codegen{ViaIR: true, Optimizer: fullOptimizer})
		}
	}
	throughIR(c.version, c.job.Settings.Codegens)
	// Each release of viaIR copes with more.
	if others := c.job.FallbacksOf(targets...); len(others) > 0 {
		if newest := slices.MaxFunc(others, (*semver.Version).Compare); newest.GreaterThan(c.version) && newest.Minor() == c.version.Minor() {
			throughIR(newest, nil)
		}
	}
	return all
}

func (p pipeline) addTo(settings object) {
	if p.ViaIR {
		settings["viaIR"] = true
	}
	if p.Optimizer != "" {
		settings["optimizer"] = jsontext.Value(p.Optimizer)
	}
}
