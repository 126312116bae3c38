package peers

import (
	"strings"

	"solward/lab/corpus"
	"solward/solc/project"
)

// InputOf hands Slither the compiler and the import resolution that solward found.
func InputOf(program corpus.Program, job *project.Job) Input {
	input := Input{Version: job.Version, Sources: map[string]string{}}
	for _, file := range job.Files() {
		name := program.Name(file.Path)
		input.Sources[name] = withoutVersionPragmas(file)
		for i, directive := range file.Imports {
			if imported := file.Imported[i]; imported != nil && !strings.HasPrefix(directive.Path, ".") {
				input.Remappings = append(input.Remappings, name+":"+directive.Path+"="+program.Name(imported.Path))
			}
		}
	}
	return input
}

// withoutVersionPragmas lets Slither see code whose exact compiler cannot be had, as solward does. Offsets stay.
func withoutVersionPragmas(file *project.File) string {
	text := []byte(file.Text)
	for _, pragma := range file.Versions {
		for i := pragma.Start; i < pragma.End; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return string(text)
}
