package quantum

import (
	"fmt"
	"os"
	"strings"
)

// ReplaceSection puts text between the lines <!-- name --> and <!-- /name --> of a Markdown page.
func ReplaceSection(page, name, text string) error {
	content, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	opening, closing := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
	before, rest, _ := strings.Cut(string(content), opening)
	_, after, found := strings.Cut(rest, closing)
	if !found {
		return fmt.Errorf("%s has no section marked %q", page, name)
	}
	return os.WriteFile(page, []byte(before+opening+text+closing+after), 0o644)
}
