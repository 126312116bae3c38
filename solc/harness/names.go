package harness

import (
	"path/filepath"
	"regexp"
	"sync"
)

var generatedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[dt]\d{5}\.sol|` + Prefix + `\w*`) })

// InUsersNames rewrites one of solc's messages, in which files and heirs have the names that the program gave them.
func (p *Program) InUsersNames(message string) string {
	return generatedName().ReplaceAllStringFunc(message, func(name string) string {
		for _, source := range p.Sources {
			if source.Name == name {
				return filepath.Base(source.File.Path)
			}
		}
		for _, output := range p.Outputs {
			if output.Name == name && output.Contract != nil {
				return output.Contract.Name
			}
		}
		if filepath.Ext(name) != "" {
			return name
		}
		return "(generated)"
	})
}
