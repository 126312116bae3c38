package harness

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"solward/solc/project"
	"solward/solc/syntax"
)

// Essence identifies a target of a job by what is left of its imports after pruning. Unlike the target's key, it
// outlasts a change to imported code that the target cannot reach. Such a change may move what it does reach.
func Essence(job *project.Job, target *project.Target) string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	fmt.Fprintln(out, job.Version, job.FallbacksOf(target), job.Settings, target.File.Digest)
	for _, file := range findKept(sourcesOf(target)) {
		fmt.Fprintln(out, file.source.File.Path, file.source.File.Dependency, isTorn(file.source.File.Outline()))
		for _, imported := range file.source.File.Imported {
			fmt.Fprintln(out, imported.Path)
		}
		file.writeKept(out, true)
	}
	_ = out.Flush() // A hash accepts every write.
	return hex.EncodeToString(hash.Sum(nil))
}

// writeKept writes a declaration as it is spelled, since rules read the text too. Only between the
// members of a file or a library does it leave out comments and spaces.
func (d *declaration) writeKept(out *bufio.Writer, isFile bool) {
	outline := d.source.File.Outline()
	if !isFile && len(d.inner) == 0 {
		fmt.Fprint(out, d.End-d.Start, " ", d.In(outline.Text))
		return
	}
	writeTokens := func(start, end int) {
		for _, token := range outline.TokensIn(syntax.Range{Start: start, End: end}) {
			_, _ = out.WriteString(token.In(outline.Text))
			_ = out.WriteByte(0)
		}
	}
	from := d.Start
	for _, inner := range d.inner {
		if writeTokens(from, inner.Start); inner.kept {
			inner.writeKept(out, false)
		}
		from = inner.End
	}
	writeTokens(from, d.End)
}

// isTorn reports whether a comment or a body is not closed, which is a problem even in code that is pruned.
func isTorn(outline *syntax.File) bool {
	for _, function := range outline.AllFunctions() {
		if function.Unbalanced {
			return true
		}
	}
	return outline.UnclosedComment.End > 0
}
