package bench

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
func (t *typist) bareCompile(ctx context.Context, compiler *solc.Compiler, text string) (Cost, error) {
	options := project.Options{Roots: []string{t.site.dir}, Version: t.site.version}
	job := compiler.Plan(project.Disk(map[string]string{t.path: text}), []string{t.path}, options)[0]
	input, err := bareInput(job, t.document.Contract)
	if err != nil {
		return Cost{}, err
	}
	started := time.Now()
	output, err := compiler.Pool.Run(ctx, job.Version, input)
	elapsed := time.Since(started)
	if err == nil && !strings.Contains(string(output), `"sourceMap"`) {
		err = fmt.Errorf("%s does not compile: %.300s", t.path, output)
	}
	return Cost{Wall: elapsed}, err
}

func bareInput(job *project.Job, contract string) ([]byte, error) {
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
		"outputSelection": object{job.Targets[0].Path: object{
			"":       []string{"ast"},
			contract: []string{"evm.deployedBytecode.object", "evm.deployedBytecode.sourceMap"},
		}},
	}})
}
