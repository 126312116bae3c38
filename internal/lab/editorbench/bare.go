package editorbench

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"solward/solc"
	"solward/solc/project"
)

// bareCompile times what any tool must ask of solc to see a file's bytecode: the unchanged sources, with the
// optimizer off, for the file's syntax tree and one contract's runtime code and source map.
func bareCompile(ctx context.Context, compiler *solc.Compiler, subject Subject, text string) (time.Duration, error) {
	snapshot := project.Disk(map[string]string{subject.Path: text})
	job := compiler.Plan(snapshot, []string{subject.Path}, project.Options{Roots: []string{subject.Root}})[0]
	if job.Version == nil {
		return 0, fmt.Errorf("%s: %s", subject.Path, job.Targets[0].Problems[0].Message)
	}
	input, err := bareInput(job, subject)
	if err != nil {
		return 0, err
	}
	started := time.Now()
	output, err := compiler.Pool.Run(ctx, job.Version, input)
	elapsed := time.Since(started)
	if err == nil && !strings.Contains(string(output), `"sourceMap"`) {
		err = fmt.Errorf("%s does not compile: %.300s", subject.Path, output)
	}
	return elapsed, err
}

func bareInput(job *project.Job, subject Subject) ([]byte, error) {
	type object = map[string]any
	sources, remappings := object{}, []string{}
	for _, file := range job.Files() {
		sources[file.Path] = object{"content": file.Text}
		for index, directive := range file.Imports {
			if !strings.HasPrefix(directive.Path, ".") {
				remappings = append(remappings, file.Path+":"+directive.Path+"="+file.Imported[index].Path)
			}
		}
	}
	return json.Marshal(object{"language": "Solidity", "sources": sources, "settings": object{
		"remappings": remappings,
		"outputSelection": object{subject.Path: object{
			"":               []string{"ast"},
			subject.Contract: []string{"evm.deployedBytecode.object", "evm.deployedBytecode.sourceMap"},
		}},
	}})
}
