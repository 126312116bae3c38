package lsp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/lsp"
	"solward/lsp/lsptest"
)

const (
	theCall = "msg.sender.call"
	payment = "        (bool sent, ) = msg.sender.call{value: amount}(\"\");\n        require(sent);\n"
	flawed  = payment + "        balances[msg.sender] = 0;\n"
	mended  = "        balances[msg.sender] = 0;\n" + payment
)

func TestAnUnsavedFixClearsTheDiagnostic(t *testing.T) {
	s := start(t)
	file := s.open("Vault.sol", vault)
	diagnostic := s.expect(file, "reentrancy:9")[0]
	if name, _ := diagnostic.Source.Get(); name != "solward" || len(diagnostic.RelatedInformation) == 0 {
		t.Errorf("got %+v", diagnostic)
	}
	s.replace(file, flawed, mended)
	s.expect(file)
	s.awaitState(file, "ready")
}

func TestHalfTypedCodeLeavesTheFindingsInPlace(t *testing.T) {
	s := start(t)
	file := s.open("Vault.sol", vault)
	s.expect(file, "reentrancy:9")

	s.replace(file, "msg.value;\n", "msg.value;\n        uint256 x = ;\n")
	s.expect(file, "not-analysed:6", "reentrancy:10")
	s.awaitState(file, "partial")
	wantParts(t, s.hover(s.At(file, "deposit")), "`deposit` is not analysed", "Expected")
	wantParts(t, s.lenses(file)[0].Command.Title, "reentrancy", "show opcodes")
	s.replace(file, "        uint256 x = ;\n", "")

	// In the flagged function itself.
	s.replace(file, "        (bool", "        amount + ;\n        (bool")
	s.expect(file, "not-analysed:9", "reentrancy:10")
	wantParts(t, s.hover(s.At(file, theCall)), "last version")
	wantParts(t, s.lenses(file)[0].Command.Title, "reentrancy", "not analysed")
	s.replace(file, "        amount + ;\n", "")

	// In the headers around it.
	for header, unfinished := range map[string]string{"withdraw(": "withdraw(uint256 a, ", "contract Vault ": "contract Vault is ", "withdraw() ": "withdraw() returns ("} {
		s.replace(file, header, unfinished)
		diagnostics, err := s.Diagnostics(s.ctx, file)
		s.must(err)
		wantParts(t, strings.Join(summary(diagnostics), " "), "not-analysed", "reentrancy:9")
		s.replace(file, unfinished, header)
	}
	s.expect(file, "reentrancy:9")

	// In an import, so that nothing compiles.
	s.replace(file, "contract", "import \"./Mis\";\n\ncontract")
	s.expect(file, "not-analysed:2", "reentrancy:11")
	s.awaitState(file, "failed")
	wantParts(t, s.hover(s.At(file, "deposit")), "last version", "**Writes:** `balances`")

	s.replace(file, "import \"./Mis\";\n\n", "")
	s.expect(file, "reentrancy:9")
}

func TestCompilerErrorsCanBeLeftToAnotherExtension(t *testing.T) {
	s := start(t)
	file := s.open("Vault.sol", strings.Replace(vault, "msg.value", "missing", 1))
	if got := s.expect(file, "not-analysed:5", "reentrancy:9"); got[1].Severity != protocol.DiagnosticSeverityError {
		t.Errorf("got %+v", got[1])
	}
	s.must(s.DidChangeConfiguration(s.ctx, &protocol.DidChangeConfigurationParams{
		Settings: protocol.LSPAny(`{"solward": {"compilerErrors": false, "codeLens": false}}`),
	}))
	s.eventually(file, "not-analysed:4", "reentrancy:9")
	if got := s.expect(file, "not-analysed:4", "reentrancy:9"); got[1].Severity != protocol.DiagnosticSeverityHint || len(s.lenses(file)) > 0 {
		t.Errorf("got %+v and %v", got[1], s.lenses(file))
	}
}

const (
	openBase = "pragma solidity ^0.8.0;\ncontract Base {\n    address owner = msg.sender;\n    modifier guarded() { _; }\n}\n"
	heir     = "pragma solidity ^0.8.0;\nimport \"lib/Base.sol\";\ncontract Heir is Base {\n" +
		"    function close() external guarded { selfdestruct(payable(msg.sender)); }\n}\n"
	ownerCheck = "require(msg.sender == owner); _;"
)

func TestAnEditToABaseRefreshesItsImporters(t *testing.T) {
	s := start(t)
	base := s.open("Base.sol", openBase)
	file := s.open("Heir.sol", strings.Replace(heir, "lib/", "./", 1))
	s.expect(file, "access-control:4")
	s.replace(base, "_;", ownerCheck)
	s.eventually(file)
	// Closing without saving brings back what the disk holds.
	s.must(s.Close(s.ctx, base))
	s.eventually(file, "access-control:4")
}

func TestChangesOnDiskApplyWithoutARestart(t *testing.T) {
	s := start(t)
	s.write("foundry.toml", "[profile.default]\n")
	file := s.open("src/Heir.sol", heir)
	s.expect(file, "not-analysed:2")
	s.write("vendor/Base.sol", openBase)
	s.write("remappings.txt", "lib/=vendor/\n")
	s.eventually(file, "access-control:4")
	s.write("solward.toml", "[rules]\naccess-contrl = \"off\"\n")
	s.eventually(s.uri("solward.toml"), "not-analysed:2")
	s.write("solward.toml", "[rules]\naccess-control = \"off\"\n")
	s.eventually(file)
	s.eventually(s.uri("solward.toml"))
	s.must(os.Remove(filepath.Join(s.root, "solward.toml")))
	s.eventually(file, "access-control:4")
	s.write("vendor/Base.sol", strings.Replace(openBase, "_;", ownerCheck, 1))
	s.eventually(file)
}

func TestInstallingAPackageResolvesItsImport(t *testing.T) {
	s := start(t)
	file := s.open("Heir.sol", strings.Replace(heir, "lib/", "@scope/package/", 1))
	s.expect(file, "not-analysed:2")
	s.write("node_modules/@scope/package/Base.sol", openBase)
	s.eventually(file, "access-control:4")
}

func TestFilesAnywhere(t *testing.T) {
	s := start(t)
	for _, location := range []uri.URI{"untitled:Untitled-1", uri.File(filepath.Join(t.TempDir(), "Outside.sol"))} {
		s.must(s.Open(s.ctx, location, vault))
		if related := s.expect(location, "reentrancy:9")[0].RelatedInformation[0]; related.Location.URI != location {
			t.Errorf("the path leads to %s", related.Location.URI)
		}
		s.must(s.Close(s.ctx, location))
		s.eventually(location)
	}
}

func TestAFolderBehindASymbolicLink(t *testing.T) {
	s := connect(t, lsp.Options{})
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(s.root, link); err != nil {
		t.Skip(err)
	}
	s.root = link
	s.initialize(nil)
	s.write("Base.sol", openBase)
	file := s.open("Heir.sol", strings.Replace(heir, "lib/", "./", 1))
	s.expect(file, "access-control:4")
	s.replace(s.open("Base.sol", openBase), "_;", ownerCheck)
	s.eventually(file)
}

func TestColumnsFollowTheNegotiatedEncoding(t *testing.T) {
	const comment = "/* é😀 */"
	text := "\ufeff" + strings.ReplaceAll(strings.Replace(vault, "        (bool", comment+"(bool", 1), "\n", "\r\n")
	columns := map[protocol.PositionEncodingKind]uint32{}
	for _, encoding := range []protocol.PositionEncodingKind{"utf-8", "utf-16", "utf-32"} {
		s := connect(t, lsp.Options{}).initialize(func(params *protocol.InitializeParams) {
			params.Capabilities.General = &protocol.GeneralClientCapabilities{PositionEncodings: []protocol.PositionEncodingKind{"ebcdic", encoding}}
		})
		columns[encoding] = s.expect(s.open("Vault.sol", text), "reentrancy:9")[0].Range.Start.Character
	}
	if columns["utf-8"]-columns["utf-32"] != 4 || columns["utf-16"]-columns["utf-32"] != 1 {
		t.Errorf("got %v", columns)
	}
}

func TestTheWorkspaceCheckFollowsTheFiles(t *testing.T) {
	s := start(t)
	other := t.TempDir()
	second := uri.File(filepath.Join(other, "Second.sol"))
	s.must(os.WriteFile(second.FsPath(), []byte(vault), 0o644))
	folders := []protocol.WorkspaceFolder{{URI: uri.File(other)}}
	s.must(s.DidChangeWorkspaceFolders(s.ctx, &protocol.DidChangeWorkspaceFoldersParams{Event: protocol.WorkspaceFoldersChangeEvent{Added: folders}}))
	s.write("Vault.sol", vault)
	s.checkWorkspace()
	s.eventually(s.uri("Vault.sol"), "reentrancy:9")
	s.eventually(second, "reentrancy:9")
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		wantParts(t, strings.Join(append(heard.Progress, heard.Messages...), "\n"), `"begin"`, "2 of 2 files", `"end"`, "2 findings in 2 files")
		return true
	}))

	// An open buffer overrules the check, and closing it unsaved brings the check's result back.
	file := s.open("Vault.sol", vault)
	s.replace(file, flawed, mended)
	s.expect(file)
	s.must(s.Close(s.ctx, file))
	s.eventually(file, "reentrancy:9")

	// So does closing it after the edit is undone.
	s.must(s.Open(s.ctx, file, vault))
	s.expect(file, "reentrancy:9")
	s.replace(file, flawed, mended)
	s.expect(file)
	s.replace(file, mended, flawed)
	s.must(s.Close(s.ctx, file))
	s.eventually(file, "reentrancy:9")

	// A file that changes on disk just before it is opened shows nothing of its old text.
	s.expect(s.open("Vault.sol", "\n\n"+vault), "reentrancy:11")
	s.must(s.Close(s.ctx, file))

	s.write("Vault.sol", "\n"+vault)
	s.eventually(file, "reentrancy:10")
	s.must(s.DidChangeWorkspaceFolders(s.ctx, &protocol.DidChangeWorkspaceFoldersParams{Event: protocol.WorkspaceFoldersChangeEvent{Removed: folders}}))
	s.eventually(second)
}

func TestTheLensLeadsToTheOpcodes(t *testing.T) {
	s := connect(t, lsp.Options{}).initialize(func(params *protocol.InitializeParams) { params.InitializationOptions = nil })
	file := s.open("Vault.sol", vault)
	s.expect(file, "reentrancy:9")
	lenses := s.lenses(file)
	if len(lenses) != 1 || lenses[0].Range.Start != s.At(file, "withdraw").Position {
		t.Fatalf("got %+v", lenses)
	}
	_, err := s.ExecuteCommand(s.ctx, &protocol.ExecuteCommandParams{Command: lenses[0].Command.Command, Arguments: lenses[0].Command.Arguments})
	s.must(err)
	var shown string
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool { shown = heard.Shown[0].FsPath(); return true }))
	listing, err := os.ReadFile(shown)
	s.must(err)
	wantParts(t, string(listing), "; Vault.withdraw: ", " CALL ", " SSTORE ", "\n11: balances[msg.sender] = 0;\n    0")

	s.must(s.Shutdown(s.ctx))
	s.must(s.Exit(s.ctx))
	s.must(<-s.served)
	if _, err := os.Stat(shown); err == nil {
		t.Error("the listing was left behind")
	}
}
