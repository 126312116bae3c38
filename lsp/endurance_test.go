package lsp_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/analyzers"
	"solward/analyzers/policy"
	"solward/internal/cache"
	"solward/lsp"
	"solward/lsp/lsptest"
	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

var (
	enduranceEdits = flag.Int("edits", 250, "keystrokes in TestEndurance")
	enduranceFiles = flag.Int("files", 5, "files in TestEndurance")
	endurancePace  = flag.Duration("pace", 8*time.Millisecond, "mean time between keystrokes in TestEndurance")
)

const (
	ledger = "pragma solidity ^0.8.0;\ncontract Ledger {\n    mapping(address => uint256) balances;\n    uint256 visits;\n" +
		"    function visit() external {\n    }\n}\n"
	// typingSpot ends the header of a function that is never flagged, in each file.
	typingSpot = "visit() external {\n"
	statement  = "        visits += 1; /* é😀 */\n"
)

// account returns a contract that inherits the ledger, with a finding in it or none.
func account(number int, flagged bool) string {
	text := strings.NewReplacer(
		"contract Vault {", fmt.Sprintf("import \"./Ledger.sol\";\ncontract Account%d is Ledger {", number),
		"mapping(address => uint256) balances;", "function revisit() external {\n    }",
	).Replace(vault)
	if !flagged {
		return strings.Replace(text, flawed, mended, 1)
	}
	return text
}

// A day is a simulated day's work.
type day struct {
	*session
	random *rand.Rand
	names  []string
	opened map[string]bool
	edits  int
	// texts maps each version to the buffer's text, from before the server can answer for it.
	texts sync.Map
}

// TestEndurance types, opens, closes, renames and deletes files, switches branches and kills the compiler.
// The long form is in docs/editors.md.
func TestEndurance(t *testing.T) {
	others := children()
	solidity := solc.NewEditingCompiler(compiler.Options{})
	d := &day{random: rand.New(rand.NewPCG(1, 2)), opened: map[string]bool{}, names: []string{"Ledger.sol"}}
	results, err := cache.Open(t.TempDir(), cache.DefaultLimit)
	if err != nil {
		t.Fatal(err)
	}
	d.session = connect(t, lsp.Options{Engine: analyzers.NewEngine(solidity, results)}).initialize(nil)
	d.ctx = t.Context()
	for number := 1; number < *enduranceFiles; number++ {
		d.names = append(d.names, fmt.Sprintf("Account%d.sol", number))
	}
	d.switchBranch()
	d.checkWorkspace()
	publications, kills := 0, 0
	d.must(d.Await(d.ctx, func(heard *lsptest.Heard) bool {
		heard.OnDiagnostics = func(params protocol.PublishDiagnosticsParams) { publications++; d.judge(params) }
		return true
	}))

	var heaps []uint64
	for turn := 0; d.edits < *enduranceEdits; turn++ {
		d.work(turn)
		if turn%5 == 2 && d.random.IntN(2) == 0 || turn == 2 {
			kills += killCompilers(others)
		}
		if d.edits*4 > len(heaps)*(*enduranceEdits) {
			heaps = append(heaps, liveHeap())
		}
	}
	d.wantAgreementWithCheck(analyzers.NewEngine(solidity, nil))
	heaps = append(heaps, liveHeap())
	if growth := int64(heaps[len(heaps)-1]) - int64(heaps[1]); growth > 16<<20 {
		t.Errorf("the heap grew by %d MB", growth>>20)
	}

	d.must(d.Shutdown(d.ctx))
	d.must(d.Exit(d.ctx))
	d.must(<-d.served)
	<-d.Conn.Done()
	solidity.Close()
	if left := killCompilers(others); left > 0 {
		t.Errorf("%d processes were left behind", left)
	}
	t.Logf("%d edits, %d publications, %d compilers killed, live heap in bytes %v", d.edits, publications, kills, heaps)
}

// work opens a file, types a statement into it, and then does one other thing.
func (d *day) work(turn int) {
	index := d.random.IntN(len(d.names))
	name := d.names[index]
	file := d.uri(name)
	if !d.opened[name] {
		text, err := os.ReadFile(file.FsPath())
		d.must(err)
		d.opened[name] = true
		d.must(d.Open(d.ctx, file, string(text)))
	}
	offset := strings.Index(d.Text(file), typingSpot) + len(typingSpot)
	if strings.Count(d.Text(file), statement) > 2 {
		d.edit(file, offset, offset+3*len(statement), "")
	}
	for _, char := range statement {
		d.edit(file, offset, offset, string(char))
		offset += len(string(char))
	}
	switch action := turn % 7; {
	case turn%50 == 6:
		d.switchBranch()
	case action == 0 || len(d.opened) > 12:
		d.closeFile(name)
	case action == 1 && index > 0:
		d.toggleFinding(file)
	case action == 2:
		d.write(name, d.Text(file))
		d.must(d.DidSave(d.ctx, &protocol.DidSaveTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: file}}))
	case action == 3 && index > 0:
		d.closeFile(name)
		d.names[index] = fmt.Sprintf("Renamed%d.sol", turn)
		d.must(os.Rename(file.FsPath(), filepath.Join(d.root, d.names[index])))
	case action == 4 && index > 0:
		d.must(os.Remove(file.FsPath()))
		d.closeFile(name)
		d.names[index] = fmt.Sprintf("New%d.sol", turn)
		d.write(d.names[index], account(index, true))
	default:
		_, err := d.Diagnostics(d.ctx, file)
		d.must(err)
		d.hover(d.At(file, "visit("))
	}
}

func (d *day) edit(file uri.URI, start, end int, text string) {
	before := d.Text(file)
	d.texts.Store(d.NextVersion(), before[:start]+text+before[end:])
	d.must(d.Edit(d.ctx, file, start, end, text))
	// A server never answers for a version that is long overtaken, and the test's own memory must stay flat too.
	d.texts.Delete(d.Version(file) - 500)
	d.edits++
	time.Sleep(time.Duration(d.random.ExpFloat64() * float64(*endurancePace)))
}

func (d *day) toggleFinding(file uri.URI) {
	old, replacement := flawed, mended
	if !strings.Contains(d.Text(file), old) {
		old, replacement = mended, flawed
	}
	start := strings.Index(d.Text(file), old)
	d.edit(file, start, start+len(old), replacement)
}

func (d *day) closeFile(name string) {
	delete(d.opened, name)
	d.must(d.Close(d.ctx, d.uri(name)))
}

// switchBranch rewrites every file on disk, and reloads the open ones as an editor does.
func (d *day) switchBranch() {
	for index, name := range d.names {
		text := ledger
		if index > 0 {
			text = strings.Repeat("\n", d.random.IntN(4)) + account(index, d.random.IntN(2) == 0)
		}
		d.write(name, text)
		if d.opened[name] {
			d.edit(d.uri(name), 0, len(d.Text(d.uri(name))), text)
		}
	}
}

// judge holds a publication against the text of its version.
func (d *day) judge(params protocol.PublishDiagnosticsParams) {
	version, _ := params.Version.Get()
	stored, known := d.texts.Load(version)
	if !known {
		return
	}
	text, findings, analysed := stored.(string), 0, true
	for _, diagnostic := range params.Diagnostics {
		if diagnostic.Code == protocol.String("not-analysed") {
			analysed = false
			continue
		}
		findings++
		if call := lsptest.PositionIn(text, strings.Index(text, theCall)); diagnostic.Range.Start.Line != call.Line ||
			diagnostic.Range.End.Line != call.Line || diagnostic.Range.End.Character < call.Character {
			d.t.Errorf("version %d: misplaced at %v in:\n%s", version, diagnostic.Range, text)
		}
	}
	if analysed && findings != strings.Count(text, flawed) {
		d.t.Errorf("version %d: %d findings are stale for:\n%s", version, findings, text)
	}
}

// wantAgreementWithCheck saves all, and waits until the editor shows just what a fresh check reports.
func (d *day) wantAgreementWithCheck(fresh *analyzers.Engine) {
	for name := range d.opened {
		d.write(name, d.Text(d.uri(name)))
		d.must(d.DidSave(d.ctx, &protocol.DidSaveTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: d.uri(name)}}))
	}
	report, err := fresh.Check(d.ctx, analyzers.Request{Scope: policy.Scope{Snapshot: project.Disk(nil), Roots: []string{d.root}, Paths: []string{d.root}}})
	d.must(err)
	if len(report.Findings) == 0 || len(report.Problems) > 0 {
		d.t.Fatalf("the check has %d findings, and the problems %v", len(report.Findings), report.Problems)
	}
	want, got := map[string]bool{}, map[string]bool{}
	for _, finding := range report.Findings {
		want[fmt.Sprint(uri.File(finding.Path), finding.Line, finding.Column, finding.Message)] = true
	}
	ctx, cancel := context.WithTimeout(d.ctx, patience)
	defer cancel()
	err = d.Await(ctx, func(heard *lsptest.Heard) bool {
		clear(got)
		for file, params := range heard.Diagnostics {
			for _, diagnostic := range params.Diagnostics {
				// Only open files get proofs.
				start, message := diagnostic.Range.Start, strings.TrimSuffix(fmt.Sprint(diagnostic.Message), confirmed)
				got[fmt.Sprint(file, start.Line+1, start.Character+1, message)] = true
			}
		}
		return maps.Equal(got, want)
	})
	if err != nil {
		d.t.Fatalf("the editor shows %v, and a check %v", got, want)
	}
}

// children returns the processes that this one started. It finds none on a system without pgrep.
func children() []int {
	listed, _ := exec.Command("pgrep", "-P", strconv.Itoa(os.Getpid())).Output()
	var ids []int
	for field := range strings.FieldsSeq(string(listed)) {
		id, _ := strconv.Atoi(field)
		ids = append(ids, id)
	}
	return ids
}

func killCompilers(spared []int) (killed int) {
	for _, id := range children() {
		if process, err := os.FindProcess(id); err == nil && id > 0 && !slices.Contains(spared, id) && process.Kill() == nil {
			killed++
		}
	}
	return killed
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
